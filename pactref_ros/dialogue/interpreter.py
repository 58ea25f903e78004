"""Takes one utterance apart: a reply, the pieces that it mentions, and a place to put one."""

import dataclasses
import math
from collections.abc import Set
from dataclasses import dataclass

from msgspec.structs import replace

from pactref_ros.dialogue.placement import Instruction, Place, Placements
from pactref_ros.dialogue.trial import best_piece
from pactref_ros.language.replies import Replies
from pactref_ros.records import Utterance
from pactref_ros.resolver.interface import Reading, Resolver

_CHANGE_OF_MIND = 0.03  # weight of a piece that the repaired words did not fit
_CLEAR = 0.9


@dataclass(frozen=True)
class Parts:
    reply: str | None
    request: Utterance  # without the reply and the place
    instruction: Instruction | None = None


class Interpreter:
    def __init__(self, resolver: Resolver, lang: str) -> None:
        self._resolver = resolver
        self._replies = Replies(lang)
        self._placements = Placements(lang)

    def split(self, utterance: Utterance, expects_place: bool) -> Parts:
        if utterance.mention:
            return Parts(None, utterance)
        reply, rest = self._replies.split(utterance.text)
        instruction = self._placements.instruction(rest)
        if instruction is None and (reply == "yes" or (reply is None and expects_place)):
            instruction = self._placements.bare_place(rest)
        if reply is None and instruction is None and rest:
            return Parts(None, utterance)
        text = instruction.piece if instruction else rest
        return Parts(reply, replace(utterance, text=text, words=(), alternatives=()), instruction)

    def read(self, request: Utterance, ruled_out: Set[str] = frozenset()) -> tuple[Reading, ...]:
        return self._resolver.read(request, ruled_out) if request.text.strip() else ()

    def place(self, parts: Parts) -> tuple[Place | None, tuple[Reading, ...]]:
        """Where the piece should go, and the mentions among the words that say so."""
        said = parts.instruction
        if said is None:
            return None, ()
        words = replace(parts.request, text=said.landmark, before=said.before_landmark)
        readings = self.read(words)
        landmark = target_of(readings)
        piece = best_piece(landmark) if landmark and not landmark.nothing_fits else None
        # Beside a landmark that is not there, "left" must not come to mean the table's left.
        understood = piece is not None or (said.direction is not None and landmark is None)
        return (
            Place(said.direction, piece) if understood else None,
            tuple(dataclasses.replace(reading, target=False) for reading in readings),
        )


def target_of(readings: tuple[Reading, ...]) -> Reading | None:
    return next((reading for reading in readings if reading.target), None)


def narrowed(reading: Reading, earlier: Reading) -> Reading:
    """After "the L", "no, the blue one" is the blue piece that looks most like an L."""
    if not reading.target or reading.action != "ask" or reading.nothing_fits:
        return reading
    prior = {piece: earlier.scores.get(piece, 0.0) + _CHANGE_OF_MIND for piece in reading.scores}
    total = sum(p * prior[piece] for piece, p in reading.scores.items())
    if not total:
        return reading
    scores = {piece: p * prior[piece] / total for piece, p in reading.scores.items()}
    parts = dict(reading.evidence.get("parts", {}))
    discourse = parts.get("discourse", {})
    middle = sum(map(math.log, prior.values())) / len(prior)
    parts["discourse"] = {p: discourse.get(p, 0.0) + math.log(w) - middle for p, w in prior.items()}
    return dataclasses.replace(
        reading,
        scores=scores,
        action="take" if max(scores.values()) >= _CLEAR else "ask",
        evidence={**reading.evidence, "parts": parts},
    )
