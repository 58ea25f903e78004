"""Takes one utterance apart: a reply, the pieces that it mentions, and a place to put one."""

import dataclasses
from collections.abc import Set
from dataclasses import dataclass

from msgspec.structs import replace

from pactref_ros.dialogue.placement import Instruction, Place, Placements
from pactref_ros.dialogue.trial import best_piece
from pactref_ros.language.replies import Replies
from pactref_ros.records import Utterance
from pactref_ros.resolver.interface import Reading, Resolver

_IN_THE_RUNNING = 0.1  # the least probability of a piece that a question was about


@dataclass(frozen=True)
class Parts:
    reply: str | None
    request: Utterance  # without the reply and the place
    instruction: Instruction | None = None
    bare_place: Instruction | None = None  # the request, if it may be nothing but a place
    halts: bool = False
    moves_on: bool = False  # the request is a new sentence after the reply

    def as_place(self) -> "Parts":
        return dataclasses.replace(
            self, request=_saying(self.request, ""), instruction=self.bare_place
        )

    def as_mention(self) -> "Parts":
        if self.bare_place and self.bare_place.landmark:
            return self
        return dataclasses.replace(self, request=replace(self.request, mention=True))


class Interpreter:
    def __init__(self, resolver: Resolver, lang: str) -> None:
        self._resolver = resolver
        self._replies = Replies(lang)
        self._placements = Placements(lang)

    def split(self, utterance: Utterance) -> Parts:
        if utterance.mention:
            return Parts(None, utterance)
        reply, rest = self._replies.split(utterance.text)
        halts = reply == "stop"
        if halts and self._replies.refuses(utterance.text):
            reply = "no"
        said = self._placements.instruction(rest)
        if said and said.needs_piece and not self.read(_saying(utterance, said.piece)):
            said = None
        untouched = reply is None and said is None and rest
        return Parts(
            reply,
            utterance if untouched else _saying(utterance, said.piece if said else rest),
            said,
            None if said else self._placements.bare_place(rest),
            halts,
            self._replies.moves_on(rest),
        )

    def read_answer(
        self, request: Utterance, earlier: Reading, ruled_out: Set[str]
    ) -> tuple[Reading, ...]:
        """After "the cross", of two, "the right one" is a cross, not the rightmost piece."""
        readings = self.read(request, ruled_out)
        target = target_of(readings)
        rivals = {piece for piece, p in earlier.scores.items() if p >= _IN_THE_RUNNING}
        if target is None or len(rivals) < 2 or earlier.nothing_fits or rivals <= ruled_out:
            return readings
        if target.action == "take" and target.evidence.get("naming", True):
            return readings
        among = self.read(request, {*ruled_out, *(target.scores.keys() - rivals)})
        return readings if any(reading.nothing_fits for reading in among) else among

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


def _saying(utterance: Utterance, text: str) -> Utterance:
    return replace(utterance, text=text, words=(), alternatives=())
