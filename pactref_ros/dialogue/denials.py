"""Finds clauses that say that a piece is not the one meant: "the cross is wrong".

Such a clause has a negation, a piece, and otherwise only words for talk about what was meant, in
any order. The `[denials]` table of a language file lists them.
"""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile
from typing import Literal, NamedTuple

import msgspec

from pactref_ros.language.files import section
from pactref_ros.language.lexicon import ARTICLES, TELLING, UNKNOWN, bits, lexicon_of
from pactref_ros.language.words import fold, fold_phrase, tokenize
from pactref_ros.records import Utterance

_WINDOW = 48  # the last words of a monologue
_LONGEST_PARTIAL = 9  # words; a longer one waits for its final, so that a new word costs no more
_PLACE = bits("place")
_LOOKS = bits("colour", "letter", "shape")
_NOUN = bits("letter", "shape", "piece")
_IN_PHRASE = TELLING | UNKNOWN | _PLACE | bits("quality", "part")
_LINKS = _PLACE | bits("preposition", "fused")
_PERSON = bits("person", "contraction")
_GLUE = _PERSON | bits("auxiliary", "adverb", "social", "pronoun")
_DEFINITE = bits("determiner")
_COLOUR = bits("colour")
_SOCIAL = bits("social")
_ACTION = bits("action")
_OPENERS = _ACTION | bits("conjunction", "subordinator")
_PIECES = ("piece", "that")


class _Form(msgspec.Struct, forbid_unknown_fields=True):
    negations: str = ""
    wrong: str = ""
    meaning: str = ""
    copulas: str = ""
    pointing: str = ""
    aspects: str = ""
    idioms: list[str] = []
    negation_may_follow: bool = False


class Denial(NamedTuple):
    piece: str  # the words for it; empty for "that one"
    rest: str
    excludes: bool = False  # a plain "not the cross", which also describes the piece that is meant
    trails: bool = False  # the negation comes after the piece
    otherwise: "Denial | None" = None  # "das U nicht das Kreuz" can be heard both ways


class _Chunk(NamedTuple):
    kind: Literal["piece", "that", "not", "wrong", "glue", "other"]
    start: int
    end: int


class Denials:
    def __init__(self, lang: str) -> None:
        form = section(lang, "denials", _Form)
        self._classes = lexicon_of(lang).classes
        self._wrong, self._meaning = _set(form.wrong), _set(form.meaning)
        self._negative = _set(form.negations) | self._wrong
        self._copulas, self._pointing = _set(form.copulas), _set(form.pointing)
        self._aspects = _set(form.aspects)
        self._idioms = list(map(fold_phrase, form.idioms))
        self._may_follow = form.negation_may_follow

    def find(self, text: str, as_typed: str) -> Denial | None:
        """`as_typed` holds `text`, and may have a comma beside the negation."""
        spoken = tokenize(text)
        earlier, spoken = spoken[:-_WINDOW], spoken[-_WINDOW:]
        words = list(map(fold, spoken))
        negations = self._negations(words)
        chunks = list(self._chunks(words, negations)) if negations else []

        def denial(denied: int, negation: int) -> Denial:
            piece, (first, last) = chunks[denied], _clause(chunks, negation, denied)
            start, end = chunks[first].start, chunks[last].end
            said = spoken[piece.start : piece.end] if piece.kind == "piece" else []
            kept = (word for word in said if fold(word) not in self._negative)
            return Denial(" ".join(kept), " ".join(earlier + spoken[:start] + spoken[end:]))

        for at, chunk in enumerate(chunks):
            if negations.isdisjoint(range(chunk.start, chunk.end)):
                continue
            sides = [_beyond_glue(chunks, at, step) for step in (-1, 1)]
            # A comma cuts off what lies beyond it.
            negation = spoken[chunk.start]
            before = None if sides[0] < 0 or f", {negation}" in as_typed else sides[0]
            after = None if sides[1] == len(chunks) or f"{negation}," in as_typed else sides[1]
            denied = self._denied(words, chunks, before, at, after)
            if denied is None:
                continue
            found = denial(denied, at)
            follows = after == at + 1 and chunks[after].kind == "piece"
            if self._may_follow and before is not None and follows:
                other = at + 1 if denied == before else before
                if found.piece and self._is_topic(words, chunks[before]):
                    found = found._replace(otherwise=denial(other, at))
            is_plain = denied == at + 1 and self._stands_alone(words, chunks, at)
            return found._replace(excludes=bool(found.piece) and is_plain, trails=denied < at)
        return None

    def objects(self, text: str, mention: str) -> bool:
        """Whether the words beside a mention hold a negation, and not of how the piece lies."""
        words = [fold(word) for word in tokenize(text)[-_WINDOW:]]
        words = list(dropwhile(lambda word: self._classes(word) & _SOCIAL, words))
        negations = {words[at] for at in self._negations(words)}
        return bool(negations) and not negations <= set(fold_phrase(mention)) - self._wrong

    def points_first(self, utterance: Utterance) -> bool:
        """In "nicht das, das U" the filter has taken the first "das" for a stutter."""
        words = [word for word in utterance.words[-_WINDOW:] if word.tag != "filler"]
        return any(
            fold(negation.text) in self._negative
            and (word.tag, again.tag) == ("repaired", "fluent")
            and {word.text, again.text} <= self._pointing
            for negation, word, again in zip(words, words[1:], words[2:], strict=False)
        )

    def _negations(self, words: list[str]) -> set[int]:
        if self._negative.isdisjoint(words):
            return set()
        found = {at for at, word in enumerate(words) if word in self._negative}
        for idiom in (idiom for idiom in self._idioms if idiom[0] in words):
            for at in range(len(words)):
                if tuple(words[at : at + len(idiom)]) == idiom:
                    found.difference_update(range(at, at + len(idiom)))
        return {at for at in found if self._aspects.isdisjoint(words[max(at - 3, 0) : at + 6])}

    def _denied(
        self, words: list[str], chunks: list[_Chunk], before: int | None, at: int, after: int | None
    ) -> int | None:
        """The chunk that the negation in chunk `at` is about."""
        kind, start, end = chunks[at]
        precedes = None if before is None else chunks[before].kind
        if kind == "piece":  # "the wrong cross", "kein Kreuz"
            return at if precedes in (None, "that") or words[start] not in self._negative else None
        if kind == "wrong":
            # "You took the wrong one" is about a piece, and "the wrong bus" is not.
            is_phrase = end - start > 1 and self._classes(words[end - 1]) & _IN_PHRASE
            return before if precedes in _PIECES else at if is_phrase else None
        if after is None or self._opens_clause(words, chunks[after]):
            return before if precedes in _PIECES else None
        if chunks[after].kind not in _PIECES:
            return None
        if before is None or precedes not in _PIECES:
            is_definite = self._classes(words[chunks[after].start]) & (_DEFINITE | _LOOKS | _GLUE)
            return after if is_definite or precedes is None else None
        if not self._classes(words[chunks[after].start]) & (ARTICLES | _GLUE):
            return None  # "the cross isn't red"
        return before if self._looks_back(words, chunks, before, at, after) else after

    def _looks_back(
        self, words: list[str], chunks: list[_Chunk], before: int, at: int, after: int
    ) -> bool:
        """Whether a negation between two pieces is about the first."""
        if self._may_follow and after > at + 1:  # "das Kreuz nicht, lieber das U"
            return True
        if chunks[before].kind == "that":  # "das wollte ich nicht", unlike "das ist nicht ..."
            is_statement = before + 1 == at or words[chunks[at].start - 1] in self._copulas
            return self._may_follow and not is_statement
        verb = words[chunks[before].end]
        has_verb = verb in self._copulas or (verb in self._meaning and before + 1 < at)
        return has_verb or chunks[after].kind == "that"

    def _stands_alone(self, words: list[str], chunks: list[_Chunk], at: int) -> bool:
        """The negation has no verb of its own."""
        if self._classes(words[chunks[at].start]) & _GLUE:
            return False
        return not at or chunks[at - 1].kind in ("piece", "other")

    def _is_topic(self, words: list[str], chunk: _Chunk) -> bool:
        is_object = any(self._classes(word) & _ACTION for word in words[: chunk.start])
        return chunk.kind == "piece" and not is_object

    def _opens_clause(self, words: list[str], chunk: _Chunk) -> bool:
        return chunk.kind == "other" and bool(self._classes(words[chunk.start]) & _OPENERS)

    def _chunks(self, words: list[str], negations: set[int]) -> Iterator[_Chunk]:
        at = 0
        while at < len(words):
            word, end = words[at], self._phrase_end(words, at)
            if end > at + 1 or (end > at and self._classes(word) & _LOOKS):
                tells = any(self._tells(inner) for inner in words[at:end])
                is_wrong = not negations.isdisjoint(range(at, end))
                yield _Chunk("piece" if tells else "wrong" if is_wrong else "that", at, end)
            elif at in negations:
                yield _Chunk("wrong" if word in self._wrong else "not", at, at + 1)
            elif word in self._pointing:
                yield _Chunk("that", at, at + 1)
            else:
                is_glue = word in self._meaning or self._classes(word) & _GLUE
                yield _Chunk("glue" if is_glue else "other", at, at + 1)
            at = max(end, at + 1)

    def _phrase_end(self, words: list[str], start: int) -> int:
        """Takes in where the piece lies: "the cross at the top", "das Kreuz neben dem U"."""
        kind = self._classes(words[start])
        if not (kind & ARTICLES or (kind & _LOOKS and not kind & _PERSON)):
            return start
        end, has_noun = start + 1, bool(kind & _NOUN)
        for at in range(start + 1, len(words)):
            word, kind = words[at], self._classes(words[at])
            last = self._classes(words[at - 1])
            if kind & last & _COLOUR or (kind & _PERSON and last & _OPENERS):
                break  # "not red, yellow"; "that I need"
            if kind & _LINKS or (kind & ARTICLES and last & _LINKS):
                has_noun = False
            elif self._describes(word, has_noun):
                has_noun = has_noun or bool(kind & _NOUN)
            else:
                break
            if kind & _IN_PHRASE or word in self._wrong:
                end = at + 1
        return end

    def _describes(self, word: str, has_noun: bool) -> bool:
        """In "the blue I" the I is a letter, and in "the cross I meant" it is not."""
        kind = self._classes(word)
        if has_noun:
            return bool(kind & _NOUN) and not kind & _GLUE
        if word in self._meaning or word in self._negative or kind & _GLUE:
            return word in self._wrong or bool(kind & (_NOUN | bits("quality")))
        return bool(kind & _IN_PHRASE)

    def _tells(self, word: str) -> bool:
        """Unlike the words of "that one" and "the right piece"."""
        kind = self._classes(word)
        if word in self._meaning or word in self._negative:
            return False
        return bool(kind & _LOOKS or not kind & (ARTICLES | bits("piece")))


def may_deny(utterance: Utterance) -> bool:
    return utterance.final or utterance.text.count(" ") < _LONGEST_PARTIAL


def _beyond_glue(chunks: Sequence[_Chunk], at: int, step: int) -> int:
    at += step
    while 0 <= at < len(chunks) and chunks[at].kind == "glue":
        at += step
    return at


def _clause(chunks: Sequence[_Chunk], at: int, denied: int) -> tuple[int, int]:
    """Its first and last chunk: it reaches to the next that tells of anything else."""

    def idle(some: Sequence[_Chunk]) -> int:
        return len(list(takewhile(lambda chunk: chunk.kind not in ("piece", "other"), some)))

    first, last = sorted((at, denied))
    return first - idle(chunks[:first][::-1]), last + idle(chunks[last + 1 :])


def _set(words: str) -> set[str]:
    return set(fold(words).split())
