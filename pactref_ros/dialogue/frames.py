"""Finds sentences that speak of a piece without asking for it: prohibitions and namings.

The `[frames]` table of a language file lists their patterns, and explains the notation.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from pactref_ros.errors import UserError
from pactref_ros.language.files import section
from pactref_ros.language.lexicon import ARTICLES, TELLING, UNKNOWN, bits, lexicon_of
from pactref_ros.language.words import fold, fold_phrase, tokenize

_WINDOW = 64  # the last words of a monologue, so that a new word never costs more
_LONGEST_NAME = 3  # words after its article
_PIECE, _PHRASE, _NAME, _COINED, _CLAUSE_END = _SLOTS = (
    "{piece}", "{phrase}", "{name}", "{coined}", ".",
)  # fmt: skip

_DEFINITE = bits("determiner")
_COLOUR = bits("colour")
_ACTION = bits("action")
_LOOKS = bits("colour", "shape", "letter")
_PLAIN = TELLING | _DEFINITE | bits("quality")
_PRONOUN = bits("pronoun")
_NEGATION = bits("negation")
_DESCRIBING = TELLING | bits("place")
_IN_NAMES = TELLING | UNKNOWN | bits("quality", "part", "noun", "adjective", "verb", "action")
_NOUNS = TELLING | UNKNOWN | bits("part", "noun")


class _Form(msgspec.Struct, forbid_unknown_fields=True):
    prohibitions: list[str] = []
    namings: list[str] = []
    exceptions: list[str] = []
    padding: str = ""
    new_clause: str = ""
    same_clause: str = ""
    lists: dict[str, str] = {}


class Prohibited(NamedTuple):
    pieces: list[str]  # the words for each
    is_pronoun: bool  # they are nothing but an "it" or a "that"
    rest: str


class Named(NamedTuple):
    name: str
    rest: str  # with the words for the piece, unless they are a pronoun


class _Element(NamedTuple):
    slot: str
    words: frozenset[str] = frozenset()
    optional: bool = False


class _Frame(NamedTuple):
    piece_first: bool
    elements: tuple[_Element, ...]  # from its first fixed word on


class _Match(NamedTuple):
    start: int
    end: int
    slots: dict[str, slice]


class Frames:
    def __init__(self, lang: str) -> None:
        form = section(lang, "frames", _Form)
        self._lexicon = lexicon_of(lang)
        self._padding = set(fold(form.padding).split())
        self._new_clause = set(fold(form.new_clause).split())
        self._same_clause = set(fold(form.same_clause).split())
        self._exceptions = list(map(fold_phrase, form.exceptions))
        self._prohibitions = _by_first_word(form.prohibitions, form.lists)
        self._namings = _by_first_word(form.namings, form.lists)

    def prohibited(self, text: str) -> Prohibited | None:
        """Splits "leave the U alone and take the cross"."""
        words, pieces = tokenize(text), []
        earlier, words = words[:-_WINDOW], words[-_WINDOW:]
        while match := self._first(self._prohibitions, words):
            pieces.append(" ".join(words[match.slots[_PIECE]]))
            del words[match.start : match.end]
        if not pieces:
            return None
        return Prohibited(
            pieces, self._is_pronoun(" ".join(pieces).split()), " ".join(earlier + words)
        )

    def named(self, text: str) -> Named | None:
        """Splits "I call the green W the cactus"."""
        words = tokenize(text)
        earlier, words = words[:-_WINDOW], words[-_WINDOW:]
        match = self._first(self._namings, words)
        if match is None or self._lexicon.in_idioms(list(map(fold, words[: match.end]))):
            return None
        piece, name = words[match.slots[_PIECE]], words[match.slots[_NAME]]
        kinds = [self._lexicon.classes(fold(word)) for word in piece]
        is_pronoun = self._is_pronoun(piece)
        # In "what do you call the red cross", the cross is no new name.
        is_cut = match.slots[_PIECE].stop == match.slots[_NAME].start and kinds[-1] & _COLOUR
        if is_cut and self._lexicon.classes(fold(name[0])) & TELLING:
            return None
        if not (is_pronoun or any(kind & (TELLING | UNKNOWN) for kind in kinds)):
            return None
        if _COINED in match.slots and not _is_plain_description(kinds):
            return None
        words[match.start : match.end] = [] if is_pronoun else piece
        return Named(" ".join(name), " ".join(earlier + words))

    def _is_pronoun(self, words: list[str]) -> bool:
        return len(words) == 1 and bool(self._lexicon.classes(fold(words[0])) & _PRONOUN)

    def _first(self, frames: dict[str, list[_Frame]], spoken: list[str]) -> _Match | None:
        words = list(map(fold, spoken))
        for at, word in enumerate(words):
            for frame in frames.get(word, ()):
                for end, slots in self._matches(frame.elements, words, at):
                    if any(
                        tuple(words[: at + 1][-len(said) :]) == said for said in self._exceptions
                    ):
                        break
                    start = at
                    while start and words[start - 1] in self._padding:
                        start -= 1
                    if not frame.piece_first:
                        return _Match(start, end, slots)
                    if (first := self._subject(words, start)) is not None:
                        return _Match(first, end, slots | {_PIECE: slice(first, start)})
        return None

    def _subject(self, words: list[str], end: int) -> int | None:
        """Where the piece before a frame begins. The object of an earlier verb is not it."""
        first = None
        for at in reversed(range(end)):
            if words[at] in self._new_clause:
                break
            is_object = at and self._lexicon.classes(words[at - 1]) & _ACTION
            opens = not at or self._lexicon.classes(words[at]) & (ARTICLES | _PRONOUN)
            if opens and not is_object:
                first = at
        return first

    def _matches(
        self, elements: Sequence[_Element], words: list[str], at: int
    ) -> Iterator[tuple[int, dict[str, slice]]]:
        """Each way to match from here, with the shortest slots first: its end, and its slots."""
        if not elements:
            yield at, {}
            return
        element, rest = elements[0], elements[1:]
        while at < len(words) and words[at] in self._padding and words[at] not in element.words:
            at += 1
        if element.slot == _CLAUSE_END:
            if at == len(words) or self._opens_clause(words, at):
                yield at, {}
        elif element.slot:
            kind = _NAME if element.slot in (_NAME, _COINED) else _PIECE
            for stop in self._slot_ends(element.slot, words, at):
                for end, slots in self._matches(rest, words, stop):
                    yield end, slots | dict.fromkeys((kind, element.slot), slice(at, stop))
        else:
            if at < len(words) and words[at] in element.words:
                yield from self._matches(rest, words, at + 1)
            if element.optional:
                yield from self._matches(rest, words, at)

    def _slot_ends(self, slot: str, words: list[str], at: int) -> Iterator[int]:
        if at == len(words):
            return
        classes = self._lexicon.classes
        if slot in (_NAME, _COINED):
            yield from self._name_ends(words, at, coined=slot == _COINED)
        elif slot == _PIECE or classes(words[at]) & ARTICLES:
            for last in range(at, len(words)):
                if self._opens_clause(words, last):
                    return
                kind = classes(words[last])
                if not kind & (_NEGATION | ARTICLES) or kind & _PRONOUN:
                    yield last + 1

    def _name_ends(self, words: list[str], at: int, coined: bool) -> Iterator[int]:
        classes = self._lexicon.classes
        has_article = bool(classes(words[at]) & ARTICLES)
        if not has_article and at + 1 < len(words) and classes(words[at]) & _DESCRIBING:
            return  # in "call the green W cactus", the W is still the piece
        if coined and not classes(words[at]) & _DEFINITE:
            return
        first = at + has_article
        for last in range(first, min(first + _LONGEST_NAME, len(words))):
            if not classes(words[last]) & _IN_NAMES:
                return
            if classes(words[last]) & (UNKNOWN if coined else _NOUNS):
                yield last + 1

    def _opens_clause(self, words: list[str], at: int) -> bool:
        """A further prohibition opens one too, and must keep its first word."""
        if words[at - 1] in self._same_clause:
            return False
        following = words[at + 1] if at + 1 < len(words) else ""
        return words[at] in self._new_clause or any(
            following in element.words
            for frame in self._prohibitions.get(words[at], ())
            for element in frame.elements[1:3]
        )


def _is_plain_description(kinds: list[int]) -> bool:
    """Unlike "the next one" or "left of the cross", after which "is the cactus" asks for it."""
    return all(kind & _PLAIN for kind in kinds) and any(kind & _LOOKS for kind in kinds)


def _by_first_word(patterns: list[str], lists: dict[str, str]) -> dict[str, list[_Frame]]:
    frames: dict[str, list[_Frame]] = {}
    for pattern in patterns:
        elements = [_element(part, lists) for part in pattern.split()]
        piece_first = pattern.startswith(_PIECE)
        if len(elements) < 2 + piece_first or not (first := elements[piece_first].words):
            raise UserError(f"the language's frame {pattern!r} needs a fixed word, and more")
        for word in first:
            frames.setdefault(word, []).append(_Frame(piece_first, tuple(elements[piece_first:])))
    return frames


def _element(part: str, lists: dict[str, str]) -> _Element:
    if part in _SLOTS:
        return _Element(part)
    choices = part.removesuffix("?")
    if choices.startswith("<") and choices.strip("<>") not in lists:
        raise UserError(f"the language's [frames] use {choices}, which is not defined")
    words = lists[choices.strip("<>")] if choices.startswith("<") else choices.replace("/", " ")
    return _Element("", frozenset(fold(words).split()), part.endswith("?"))
