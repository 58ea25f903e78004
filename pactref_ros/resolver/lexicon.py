"""Turns words into tokens that mean the same in every language, from its `[grounding]` table."""

from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import msgspec
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from pactref_ros.errors import UserError
from pactref_ros.language.files import section
from pactref_ros.language.words import fold
from pactref_ros.resolver.concepts import COLOUR_FITS, DIRECTIONS, SHAPE_FITS

_MARKERS = (
    "thing", "target", "reference", "other", "same", "not", "of", "preposition", "with", "and",
    "is", "which", "take", "put", "next", "filler",
)  # fmt: skip
_CONCEPTS: dict[str, Collection[str] | None] = {
    "colour": COLOUR_FITS,
    "shade": ("light", "dark"),
    "shape": SHAPE_FITS,
    "letter": SHAPE_FITS,
    "place": (*DIRECTIONS, "middle"),
    "extreme": DIRECTIONS,
    "ordinal": tuple("123456789"),
    "region": ("corner", "edge", "area"),
    "relation": (*DIRECTIONS, "near", "between"),
    "back_relation": (*DIRECTIONS, "near"),
    "determiner": None,
    "pronoun": None,
    "marker": _MARKERS,
}
_IN_COMPOUNDS = {"colour", "shade", "shape", "thing", "region", "target", "reference"}
_INFLECTED = _IN_COMPOUNDS | {"place", "extreme", "ordinal", "other", "same"}
_LOOKS = ("colour", "shape")
_BEFORE_NOUN = {"determiner", "colour", "shade", "other", "same", "extreme", "ordinal"}
_NOT_AFTER_NOUN = {"determiner", "colour", "shade", "take", "put", "next"}
_SHORTEST_STEM = 4
_LONGEST_WORD = 40  # letters; anything longer is not analysed


class Token(NamedTuple):
    kind: str  # a table of the language file, one of its markers, or "word" for any other word
    value: str  # the concept; for a "word", its stem
    at: int  # index of its first word
    end: int


_Meaning = tuple[str, str]
_Table = dict[str, str]
_Grounding = msgspec.defstruct(
    "_Grounding",
    [("endings", str, ""), ("suffixes", str, ""), *((kind, _Table, {}) for kind in _CONCEPTS)],
    forbid_unknown_fields=True,
)


class Lexicon:
    def __init__(self, lang: str) -> None:
        tables = msgspec.structs.asdict(section(lang, "grounding", _Grounding))
        self._endings = sorted(fold(tables.pop("endings")).split(), key=len)
        self._suffixes = fold(tables.pop("suffixes")).split()
        self._sure: dict[str, _Meaning] = {}
        self._in_phrase: dict[str, _Meaning] = {}
        self._longest_from: dict[str, int] = {}
        for kind, table in tables.items():
            for concept, entries in table.items():
                known = _CONCEPTS[kind]
                if known is not None and concept not in known:
                    raise UserError(
                        f"language {lang}, [grounding.{kind}]: {concept!r} is not one of "
                        + ", ".join(known)
                    )
                for entry in fold(entries).split():
                    self._enter(entry, kind, concept)
        self._looks = [w for w, (kind, _) in self._sure.items() if kind in _LOOKS and len(w) > 2]
        self._analyse = lru_cache(maxsize=1 << 14)(self._meanings)
        self.nearest = lru_cache(maxsize=1 << 14)(self._nearest)

    def tokens(self, words: Sequence[str], labels: Collection[str] = ()) -> list[Token]:
        """`labels` are the scene's own, and come before any meaning in the lexicon."""
        folded = [fold(word) for word in words]
        tokens: list[Token] = []
        at = 0
        while at < len(folded):
            word, end = folded[at], at + 1
            for size in range(self._longest_from.get(word, 1), 1, -1):
                if at + size <= len(folded) and "_".join(folded[at : at + size]) in self._sure:
                    word, end = "_".join(folded[at : at + size]), at + size
                    break
            meanings = (("label", word),) if word in labels else self._analyse(word)
            if word in self._in_phrase and self._is_noun(tokens, folded[end : end + 1]):
                meanings = (self._in_phrase[word],)
            for kind, value in meanings:
                tokens.append(Token(kind, value, at, end))
            at = end
        return tokens

    def stem(self, word: str) -> str:
        for ending in reversed(self._endings):
            if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_STEM:
                return word[: -len(ending)]
        return word

    def _enter(self, entry: str, kind: str, concept: str) -> None:
        meaning = {"marker": concept, "letter": "shape"}.get(kind, kind), concept
        if entry.endswith("?"):
            self._in_phrase[entry[:-1]] = meaning
            return
        self._sure.setdefault(entry, meaning)
        first, *rest = entry.split("_")
        if rest:
            self._longest_from[first] = max(self._longest_from.get(first, 1), len(rest) + 1)

    def _is_noun(self, before: list[Token], after: list[str]) -> bool:
        """Tells the letter in "the blue you" from the pronoun in "can you"."""
        if not before:
            return not after
        if before[-1].kind not in _BEFORE_NOUN:
            return False
        if before[-1].kind == "determiner" or not after:
            return True
        return self._analyse(after[0])[0][0] not in _NOT_AFTER_NOUN

    def _meanings(self, word: str) -> tuple[_Meaning, ...]:
        if word in self._sure:
            return (self._sure[word],)
        if len(word) > _LONGEST_WORD:
            return (("word", word),)
        if meaning := self._inflected(word):
            return (meaning,)
        return self._compound(word) or (("word", self.stem(word)),)

    def _inflected(self, word: str) -> _Meaning | None:
        for ending in ("", *self._endings):
            if not word.endswith(ending):
                continue
            base = word.removesuffix(ending)
            if len(base) < 3 and len(ending) > 1:
                continue
            for suffix in ("", *self._suffixes):
                if base.endswith(suffix) and (len(suffix) != 1 or len(base) > 3):
                    meaning = self._sure.get(base.removesuffix(suffix))
                    if meaning and meaning[0] in _INFLECTED:
                        return meaning
        return None

    def _compound(self, word: str) -> tuple[_Meaning, ...]:
        """Known parts, as in "hellblau". With an unknown part, the whole stays a word as well."""
        partly: tuple[_Meaning, ...] = ()
        for cut in range(len(word) - 3, 0, -1):
            head, tail = self._inflected(word[:cut]), self._inflected(word[cut:])
            head = head if head and head[0] in _IN_COMPOUNDS else None
            if head and tail and tail[0] in _IN_COMPOUNDS and (cut > 2 or tail[0] == "thing"):
                return head, tail
            if head and cut > 3 and not tail and head[0] in ("colour", "shade", "shape"):
                rest = self._compound(word[cut:])
                if rest and rest[-1][0] != "word":
                    return head, *rest
                partly = partly or (head,)
            elif tail and tail[0] in _LOOKS and cut > 2 and len(word) - cut > 3:
                partly = partly or (tail,)
        return (*partly, ("word", self.stem(word))) if partly else ()

    def _nearest(self, stem: str) -> _Meaning | None:
        """The one colour or shape that a word misses by a letter, or by two if it is long."""
        if not 3 <= len(stem) <= _LONGEST_WORD:
            return None
        found = process.extract(
            stem, self._looks, scorer=Levenshtein.distance, score_cutoff=1 + (len(stem) > 6)
        )
        meanings = {self._sure[word] for word, distance, _ in found if distance == found[0][1]}
        return meanings.pop() if len(meanings) == 1 else None


@cache
def lexicon(lang: str) -> Lexicon:
    return Lexicon(lang)
