"""Takes one utterance apart: a reply, a request, a place, a prohibition, a denial, a name."""

import dataclasses
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from msgspec.structs import replace

from pactref_ros.dialogue.denials import Denial, Denials, may_deny
from pactref_ros.dialogue.frames import Frames, Prohibited
from pactref_ros.dialogue.hints import Hints
from pactref_ros.dialogue.placement import Instruction, Place, Placements
from pactref_ros.dialogue.trial import Choice, best_piece
from pactref_ros.language import contrasts
from pactref_ros.language.lexicon import lexicon_of
from pactref_ros.language.replies import Replies
from pactref_ros.language.words import tokenize
from pactref_ros.records import Utterance, Word
from pactref_ros.resolver.interface import Reading, Resolver

_IN_THE_RUNNING = 0.1  # the least probability of a piece that some words may be about
_REPAIR_REACH = 24  # words


@dataclass(frozen=True)
class Parts:
    reply: str | None
    request: Utterance  # without the other parts
    instruction: Instruction | None = None
    bare_place: Instruction | None = None  # the request, if it may be nothing but a place
    halts: bool = False
    resumes: bool = False
    moves_on: bool = False  # the request is a new sentence after the reply
    forbidden: tuple[Reading, ...] | None = None  # what a prohibition mentions of this table
    name: Reading | None = None  # what the piece is to be called from now on
    denial: Denial | None = None  # still part of the request
    ambiguous: bool = False  # the words can be heard as asking for either of two pieces

    @property
    def barred(self) -> frozenset[str]:
        """The pieces that a prohibition plainly describes."""
        plain = (r for r in self.forbidden or () if r.action == "take" and r.evidence.get("naming"))
        return frozenset(filter(None, map(best_piece, plain)))

    def may_forbid(self, piece: str) -> bool:
        """Half a prohibition has to be clear about it."""
        return any(
            reading.scores.get(piece, 0.0) >= _IN_THE_RUNNING
            and (self.request.final or reading.action == "take")
            for reading in self.forbidden or ()
        )

    def saying(self, text: str) -> "Parts":
        return dataclasses.replace(self, request=_saying(self.request, text))

    def as_place(self) -> "Parts":
        return dataclasses.replace(self.saying(""), instruction=self.bare_place)

    def as_mention(self) -> "Parts":
        if self.bare_place and self.bare_place.landmark:
            return self
        return dataclasses.replace(self, request=replace(self.request, mention=True))


class Interpreter:
    def __init__(self, resolver: Resolver, lang: str) -> None:
        self._resolver = resolver
        self._replies = Replies(lang)
        self._placements = Placements(lang)
        self._frames = Frames(lang)
        self._lexicon = lexicon_of(lang)
        self.denials, self.hints = Denials(lang), Hints(lang)

    def split(self, utterance: Utterance) -> Parts:
        if utterance.mention:
            return Parts(None, utterance)
        parts = self._split(utterance)
        if parts.request is utterance or not utterance.alternatives:
            return parts
        alternatives = tuple(
            replace(other, text=self._split(_saying(utterance, other.text)).request.text)
            for other in utterance.alternatives
        )
        return dataclasses.replace(parts, request=replace(parts.request, alternatives=alternatives))

    def without(self, parts: Parts, denial: Denial, standing: Choice | None) -> Parts:
        words = _saying(parts.request, denial.piece)
        read = self.read_answer(words, standing.reading, set()) if standing else self.read(words)
        denied = tuple(_aside(reading) for reading in read if not reading.nothing_fits)
        return dataclasses.replace(parts.saying(denial.rest), forbidden=denied, bare_place=None)

    def with_noun(self, request: Utterance, refused: Choice | None) -> Utterance:
        """Makes "the red cross, no, the blue one" ask for the blue cross, if there is one.

        `refused` is the choice that a no at the start of the utterance answers.
        """
        given_up, repair = _last_repair(request.words[-_REPAIR_REACH:])
        if not (given_up or refused):
            return request
        words = tokenize(request.text)
        recent = range(len(words))[:-_REPAIR_REACH:-1]
        start = next((i for i in recent if words[i : i + 2] == repair), None)
        if start is None:
            given_up, start = tokenize(refused.reading.text if refused else ""), 0
        fuller = contrasts.with_noun(given_up, words[start:], self._lexicon) if given_up else None
        if fuller is None:
            return request
        completed = _saying(request, " ".join(words[:start] + fuller))
        readings = self.read(completed, refused.refusal if refused else frozenset())
        return completed if readings and not any(r.nothing_fits for r in readings) else request

    def digresses(self, parts: Parts, target: Reading | None) -> bool:
        """Whether a yes belongs to other talk. Any mention but a lone pronoun shows otherwise."""
        if target and (len(target.text.split()) > 1 or target.evidence.get("naming", True)):
            return False
        return self._replies.digresses(parts.request.text)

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
        words = replace(_saying(parts.request, said.landmark), before=said.before_landmark)
        readings = self.read(words)
        landmark = target_of(readings)
        piece = best_piece(landmark) if landmark and not landmark.nothing_fits else None
        # Beside a landmark that is not there, "left" must not come to mean the table's left.
        understood = piece is not None or (said.direction is not None and landmark is None)
        return (
            Place(said.direction, piece) if understood else None,
            tuple(map(_aside, readings)),
        )

    def _split(self, utterance: Utterance) -> Parts:
        reply, rest = self._replies.split(utterance.text)
        halts = reply == "stop"
        if halts and self._replies.refuses(utterance.text):
            reply = "no"
        forbidden = None
        prohibited = self._frames.prohibited(utterance.text) if rest or reply == "no" else None
        # "Leave it" is a reply, and "leave it alone" only begins like one.
        if prohibited and not (reply == "cancel" and prohibited.is_pronoun):
            rest = self._replies.split(prohibited.rest).rest
            forbidden = tuple(self._forbidden(utterance, prohibited))
        name = None
        if named := self._frames.named(rest):
            rest = named.rest
            name = target_of(self.read(replace(_saying(utterance, named.name), mention=True)))
        said = self._instruction(utterance, rest)
        untouched = rest and not (reply or said or prohibited or named)
        request = said.piece if said else rest
        is_deniable = not prohibited and may_deny(utterance)
        return Parts(
            reply,
            utterance if untouched else _saying(utterance, request),
            said,
            None if said else self._placements.bare_place(rest),
            halts,
            reply == "go" and not request,
            self._replies.moves_on(rest),
            forbidden,
            name,
            self.denials.find(request, utterance.text) if is_deniable else None,
        )

    def _instruction(self, utterance: Utterance, text: str) -> Instruction | None:
        said = self._placements.instruction(text)
        if said is None or not (said.needs_piece or said.may_describe):
            return said
        target = target_of(self.read(_saying(utterance, said.piece)))
        is_clear = target and target.action == "take" and target.evidence.get("naming", True)
        return said if (is_clear if said.may_describe else target) else None

    def _forbidden(self, utterance: Utterance, said: Prohibited) -> Iterator[Reading]:
        for text in said.pieces:
            words = replace(_saying(utterance, text), mention=said.is_pronoun)
            yield from (_aside(r) for r in self.read(words) if not r.nothing_fits)


def target_of(readings: tuple[Reading, ...]) -> Reading | None:
    return next((reading for reading in readings if reading.target), None)


def _aside(reading: Reading) -> Reading:
    return dataclasses.replace(reading, target=False)


def _saying(utterance: Utterance, text: str) -> Utterance:
    """Its `words` stay, for their tags and confidences."""
    return replace(utterance, text=text, alternatives=())


def _last_repair(words: Sequence[Word]) -> tuple[list[str], list[str]]:
    """The words last given up, after the fluent word before them, and the two that follow."""
    spoken = [word for word in words if word.tag != "filler"]
    end = next((i for i in range(len(spoken), 0, -1) if spoken[i - 1].tag == "repaired"), 0)
    start = next((i for i in reversed(range(end)) if spoken[i].tag != "repaired"), 0)
    texts = [word.text for word in spoken]
    return texts[start:end], texts[end : end + 2] if end else []
