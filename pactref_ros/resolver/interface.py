"""What the dialogue needs from a method of reference resolution."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import Any, Protocol

from pactref_ros.records import Action, Scene, Utterance


@dataclass(frozen=True)
class Reading:
    """One mention in an utterance, and what it may refer to."""

    text: str
    scores: dict[str, float]  # probability by id, for every piece in the scene
    action: Action  # "ask": two pieces fit equally, or none does
    target: bool = True  # exactly one reading of an utterance is its target
    nothing_fits: bool = False
    # "parts": {"pact" | "experience" | "discourse" | "novelty": {piece id: share of its log-odds}}
    # "words": [{"text": ..., "weight": pull toward the best piece, "novel": bool}]
    evidence: dict[str, Any] = field(default_factory=dict)
    memo: Any = None  # the method's own notes, for learning from this reading later


class Resolver(Protocol):
    """One partner's dialogue. It never reads a clock: time comes with the records."""

    def see(self, scene: Scene) -> None:
        """The candidates from now on. Called for every camera frame, so it must be cheap."""

    def read(self, utterance: Utterance, ruled_out: Set[str] = frozenset()) -> tuple[Reading, ...]:
        """Every mention, in spoken order. It changes nothing, so it serves partials too.

        The target cannot be one of `ruled_out`: those pieces score 0.
        """

    def hear(self, readings: tuple[Reading, ...]) -> None:
        """These readings of a final utterance were published, and so enter the discourse."""

    def confirm(self, reading: Reading, piece: str) -> object:
        """The reading meant this piece. Returns the lesson, for `retract`."""

    def reject(self, reading: Reading, piece: str) -> object:
        """The reading did not mean this piece. Returns the lesson, for `retract`."""

    def retract(self, lesson: object) -> None:
        """Undo one `confirm` or `reject`."""

    def recall(self, text: str, pieces: Mapping[str, float]) -> None:
        """A stored pact, oldest first: `text` was confirmed for one of these pieces, by weight."""

    def new_game(self) -> None:
        """A new puzzle: the discourse starts afresh, and the pacts stay."""

    def name_of(self, piece: str) -> str | None:
        """What this partner calls the piece, once they have confirmed a name."""
