"""Scores a replay's choices as they come, in constant memory."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from pactref_ros.bags.contents import Truth
from pactref_ros.dialogue.ledger import MEMORY
from pactref_ros.dialogue.report import TrialRow
from pactref_ros.records import Resolution


@dataclass
class _Entry:
    truth: Truth | None = None
    chosen: Resolution | None = None
    recorded: Resolution | None = None


class Score:
    """What counts for an utterance is its first final resolution, made before any feedback."""

    def __init__(self, on_choice: Callable[[Resolution], object] = lambda _: None) -> None:
        self.choices = 0
        self._on_choice = on_choice
        self._open: dict[str, _Entry] = {}
        self._counts: Counter[str] = Counter()

    def label(self, label: Truth | TrialRow | Resolution) -> None:
        """A corpus's answer, or what the partner confirmed or the robot chose in a recording."""
        entry = self._entry(label.utterance or "")
        if isinstance(label, Truth):
            entry.truth = label
        elif isinstance(label, Resolution):
            entry.recorded = entry.recorded or (label if label.final else None)
        elif label.target:
            entry.truth = Truth(label.utterance, (label.confirmed,)) if label.confirmed else None

    def choice(self, resolution: Resolution) -> None:
        entry = self._entry(resolution.utterance or "")
        if resolution.final and entry.chosen is None:
            entry.chosen = resolution
            self.choices += 1
            self._on_choice(resolution)

    def has_choice(self, utterance: str) -> bool:
        return utterance in self._open and self._open[utterance].chosen is not None

    def summary(self) -> dict[str, int | float | None]:
        while self._open:
            self._close_oldest()
        n = self._counts
        figures: dict[str, int | float | None] = {
            "utterances": self.choices,
            "references": n["references"],
            "correct": n["correct"],
            "accuracy": n["correct"] / n["references"] if n["references"] else None,
            "unanswered": n["unanswered"],
        }
        if n["whole"]:
            figures["f1"] = 2 * n["correct"] / ((n["references"] + n["found"]) or 1)
        if n["recorded"]:
            figures["same_as_recorded"] = n["same"] / n["recorded"]
        return figures

    def _entry(self, utterance: str) -> _Entry:
        if utterance not in self._open and len(self._open) >= 2 * MEMORY:
            self._close_oldest()
        return self._open.setdefault(utterance, _Entry())

    def _close_oldest(self) -> None:
        entry = self._open.pop(next(iter(self._open)))
        truth, chosen = entry.truth, entry.chosen
        if entry.recorded:
            self._counts.update(
                recorded=1, same=bool(chosen and chosen.piece == entry.recorded.piece)
            )
        if truth is None:
            return
        found = set()
        if chosen:
            found = (
                {mention.piece for mention in chosen.mentions} if truth.whole else {chosen.piece}
            )
        self._counts.update(
            references=len(set(truth.pieces)),
            correct=len(found & set(truth.pieces)),
            found=len(found - {None}),
            unanswered=chosen is None,
            whole=truth.whole,
        )
