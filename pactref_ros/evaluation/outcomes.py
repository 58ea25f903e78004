"""What a method chose for each reference, and the accuracies that follow."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

import msgspec

from pactref_ros.evaluation.statistics import interval


class Outcome(msgspec.Struct, frozen=True):
    dialogue: str
    reference: str  # its id in the dialogue
    time: float
    speaker: str
    before: str
    text: str
    piece: str
    chosen: str | None
    probability: float  # of the chosen piece
    action: str
    mention: int  # 1 for the dialogue's first scored reference to this piece
    has_landmark: bool
    right_probability: float = 0.0
    evidence: dict[str, Any] = {}  # kept for errors only

    @property
    def right(self) -> bool:
        return self.chosen == self.piece


@dataclass
class Run:
    """One method under one protocol, on one split of one corpus."""

    corpus: str
    protocol: str
    split: str
    method: str
    pooled: bool = False  # else the accuracy is the mean over dialogues, as in the paper
    repeats: int = 1  # how many models each reference was given to
    outcomes: list[Outcome] = field(default_factory=list)

    @property
    def references(self) -> int:
        return len(self.outcomes) // self.repeats

    @property
    def rights(self) -> list[bool]:
        return [outcome.right for outcome in self.outcomes]

    @property
    def accuracy(self) -> float:
        return fmean(self.rights if self.pooled else (r / n for r, n in self.counts().values()))

    @property
    def interval(self) -> tuple[float, float]:
        """A reference that was given to several models counts once."""
        counts = [(round(r / self.repeats), n // self.repeats) for r, n in self.counts().values()]
        return interval(counts, pooled=self.pooled)

    def counts(self) -> dict[str, tuple[int, int]]:
        """(right, all) by dialogue."""
        right = Counter(outcome.dialogue for outcome in self.outcomes if outcome.right)
        total = Counter(outcome.dialogue for outcome in self.outcomes)
        return {name: (right[name], count) for name, count in total.items()}
