"""What every corpus is read into. Times are in seconds on the transcript's clock."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pactref_ros.records import Scene, Tag

Role = Literal["target", "landmark"]
Phase = Literal["building", "selection", "other"]
SpanLabel = Literal["lm", "rel"]


@dataclass(frozen=True, slots=True)
class Interval:
    """One annotation on a tier of an ELAN file or a TextGrid."""

    start: float
    end: float
    text: str

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    def overlap(self, other: "Interval") -> float:
        """Seconds in common; negative where there is a gap."""
        return min(self.end, other.end) - max(self.start, other.start)


Tiers = dict[str, list[Interval]]


@dataclass(frozen=True, slots=True)
class Token:
    """A word as a recogniser would give it: as spoken, in lower case, without hyphens."""

    text: str
    tag: Tag = "fluent"
    mention: int | None = None  # index into its turn's expressions
    label: SpanLabel | None = None  # TAKE-CV's landmark or relation: never an input


@dataclass(frozen=True, slots=True)
class Expression:
    """An annotated mention."""

    text: str  # cleaned as in the paper: standard forms, no reparanda and no fillers
    piece: str | None  # None where it is to several pieces, or to an unknown one
    role: Role = "target"
    anaphor: bool = False
    before: str = ""  # the turn's cleaned words up to here
    span: tuple[int, int] = (0, 0)  # a slice of its turn's words


@dataclass(frozen=True, slots=True)
class Turn:
    """An utterance. In TAKE and TAKE-CV, an episode's whole description is one turn."""

    speaker: str
    start: float
    end: float
    words: tuple[Token, ...]
    expressions: tuple[Expression, ...]
    scene: Scene = field(repr=False)  # turns share one object for as long as it holds
    text: str = ""  # all of it, cleaned like an expression
    phase: Phase = "building"
    game: int = 0  # changes with each puzzle or episode
    acts: tuple[str, ...] = ()

    @property
    def has_landmark(self) -> bool:
        return any(word.label for word in self.words) or any(
            expression.role == "landmark" for expression in self.expressions
        )


@dataclass(frozen=True, slots=True)
class Reference:
    """An expression that is scored, with the right answer."""

    id: str  # "<index of the turn>.<index of the expression>"
    piece: str
    expression: Expression
    turn: Turn


@dataclass(frozen=True, eq=False)
class Dialogue:
    """One pair or speaker. Its turns are in the order in which they end."""

    id: str  # such as "pentocv/r6"
    turns: tuple[Turn, ...] = field(repr=False)
    frames: Path | None = None  # the folder of the tracker's output, if there is one
    skipped: tuple[str, ...] = field(default=(), repr=False)  # one reason for each item left out

    @property
    def corpus(self) -> str:
        return self.id.partition("/")[0]

    @property
    def name(self) -> str:
        return self.id.partition("/")[2]

    def references(self, *, anaphors: bool = False) -> Iterator[Reference]:
        """The paper's expressions: to one piece, and outside the selection phases."""
        for t, turn in enumerate(self.turns):
            if turn.phase == "selection":
                continue
            for e, expression in enumerate(turn.expressions):
                if expression.piece and expression.text and (anaphors or not expression.anaphor):
                    yield Reference(f"{t}.{e}", expression.piece, expression, turn)
