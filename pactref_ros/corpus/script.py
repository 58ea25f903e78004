"""Turns a dialogue into the stream of records that a resolver is given, with the right answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from pactref_ros.corpus.types import Dialogue, Reference
from pactref_ros.records import Feedback, Game, Input, Scene, Utterance

FeedbackKind = Literal["expression", "utterance", "yes-no", "none"]
FEEDBACK_KINDS: tuple[FeedbackKind, ...] = ("expression", "utterance", "yes-no", "none")


@dataclass(frozen=True)
class Protocol:
    """The defaults are the paper's.

    `feedback` is the right piece after each "expression", or only after the whole "utterance";
    a bare "yes-no" after each expression; or "none".
    """

    anaphors: bool = False
    feedback: FeedbackKind = "expression"

    def reply(self, utterance: str, piece: str, time: float) -> Feedback:
        return Feedback(
            piece=piece, utterance=utterance, time=time, yes_no=self.feedback == "yes-no"
        )


PAPER = Protocol()


def answers(dialogue: Dialogue, protocol: Protocol = PAPER) -> dict[str, Reference]:
    """What each utterance of the script refers to, by its id."""
    return {ref.id: ref for ref in dialogue.references(anaphors=protocol.anaphors)}


def script(dialogue: Dialogue, protocol: Protocol = PAPER) -> Iterator[Input]:
    """One utterance for each expression, at the time when its turn ends."""
    scene: Scene | None = None
    game: int | None = None
    references = dialogue.references(anaphors=protocol.anaphors)
    for _, group in groupby(references, key=lambda reference: id(reference.turn)):
        said = list(group)
        turn = said[0].turn
        if game is not None and turn.game != game:
            yield Game(time=turn.end)
        if turn.scene is not scene:
            yield Scene(turn.scene.pieces, time=turn.end, aspect=turn.scene.aspect)
        scene, game = turn.scene, turn.game
        for reference in said:
            yield Utterance(
                text=reference.expression.text,
                id=reference.id,
                time=turn.end,
                speaker=turn.speaker,
                mention=True,
                before=reference.expression.before,
            )
            if protocol.feedback in ("expression", "yes-no"):
                yield protocol.reply(reference.id, reference.piece, turn.end)
        if protocol.feedback == "utterance":
            yield from (protocol.reply(r.id, r.piece, turn.end) for r in said)
