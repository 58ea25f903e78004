"""Turns words into tokens that mean the same in every language, from its `[grounding]` table."""

from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import msgspec
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from pactref_ros.errors import UserError
from pactref_ros.language.files import section
from pactref_ros.language.formation import vocabulary
from pactref_ros.language.words import fold
from pactref_ros.resolver.concepts import COLOUR_FITS, DIRECTIONS, SHAPE_FITS
from pactref_ros.resolver.table import LAST_WORD

_MARKERS = (
    "thing", "target", "reference", "other", "same", "not", "of", "preposition", "with", "and",
    "or", "is", "which", "take", "put", "next", "passing", "like", "filler", "nameable", "nearest",
    "farthest", "further",
)  # fmt: skip
# These are tokens of a broader kind, and only their value tells them apart.
_KIND_OF = {"like": "filler", "further": "filler", "nameable": "thing"}
_CONCEPTS: dict[str, Collection[str] | None] = {
    "colour": COLOUR_FITS,
    "shade": ("light", "dark"),
    "shape": SHAPE_FITS,
    "letter": SHAPE_FITS,
    "place": (*DIRECTIONS, "middle"),
    "extreme": DIRECTIONS,
    "ordinal": tuple("123456789"),
    "region": ("middle", "corner", "edge", "area"),
    "relation": (*DIRECTIONS, "near", "far", "between"),
    "back_relation": (*DIRECTIONS, "near"),
    "determiner": None,
    "pronoun": None,
    "marker": _MARKERS,
}
_AFFIXES = ("endings", "letter_endings", "suffixes")
_IN_COMPOUNDS = {"colour", "shade", "shape", "thing", "region", "target", "reference"}
_INFLECTED = _IN_COMPOUNDS | {"place", "extreme", "ordinal", "other", "same", "passing"}
_LOOKS = ("colour", "shape")
_BEFORE_NOUN = {"determiner", "colour", "shade", "other", "same", "extreme", "ordinal"}
_NOT_AFTER_NOUN = {"determiner", "colour", "shade", "take", "put", "next"}
_SHORTEST_STEM = 4
_LONGEST_LABEL = 4  # words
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
    [*((name, str, "") for name in _AFFIXES), *((kind, _Table, {}) for kind in _CONCEPTS)],
    forbid_unknown_fields=True,
)


class Lexicon:
    def __init__(self, lang: str) -> None:
        tables = msgspec.structs.asdict(section(lang, "grounding", _Grounding))
        self._endings = sorted(fold(tables.pop("endings")).split(), key=len)
        self._letter_endings = ["", *fold(tables.pop("letter_endings")).split()]
        self._suffixes = fold(tables.pop("suffixes")).split()
        self._vocabulary = vocabulary(lang)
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
        self._looks = {
            form: meaning
            for word, meaning in self._sure.items()
            for form in (word, self.stem(word), *(word + ending for ending in self._endings[:1]))
            if meaning[0] in _LOOKS and len(word) > 2
        }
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
            meanings = self._analyse(word)
            if labels and (label := _label_at(folded, at, labels, meanings[0][0] == "word")):
                meanings, end = (("label", label[0]),), at + label[1]
            if word in self._in_phrase and self._is_noun(tokens, folded[end : end + 1]):
                meanings = (self._in_phrase[word],)
            for kind, value in meanings:
                tokens.append(Token(kind, value, at, end))
            at = end
        return tokens

    def is_listed(self, word: str) -> bool:
        """Whether a folded word is an entry, with at most an ending."""
        bases = (word.removesuffix(ending) for ending in ("", *self._endings))
        return word in self._in_phrase or any(base in self._sure for base in bases)

    def stem(self, word: str) -> str:
        for ending in reversed(self._endings):
            if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_STEM:
                return word[: -len(ending)]
        return word

    def _enter(self, entry: str, kind: str, concept: str) -> None:
        marker = _KIND_OF.get(concept, concept)
        meaning = {"marker": marker, "letter": "shape"}.get(kind, kind), concept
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
        return self._compound(word) or self._coined(word) or (("word", self.stem(word)),)

    def _coined(self, word: str) -> tuple[_Meaning, ...]:
        """A coinage also says what its parts say, and "Nupsiding" just what "Nupsi" says."""
        if self._vocabulary.frequency(word):
            return ()
        for cut in range(3, len(word) - _SHORTEST_STEM + 1):
            if (tail := self._inflected(word[cut:])) and tail[0] == "thing":
                return (self._inflected(word[:cut]) or ("word", self.stem(word[:cut])), tail)
        formation = self._vocabulary.formation(word)
        parts = [p for p in formation.parts if not self.is_listed(p)] if formation else []
        return tuple(("word", self.stem(part)) for part in (word, *parts))

    def _inflected(self, word: str) -> _Meaning | None:
        for ending in ("", *self._endings):
            if not word.endswith(ending):
                continue
            base = word.removesuffix(ending)
            for suffix in ("", *self._suffixes):
                meaning = (
                    self._sure.get(base.removesuffix(suffix)) if base.endswith(suffix) else None
                )
                if meaning is None or meaning[0] not in _INFLECTED:
                    continue
                # A letter takes few endings, or every other short word would be one.
                if (
                    not _is_letter(meaning)
                    or len(suffix) > 4
                    or (not suffix and ending in self._letter_endings)
                ):
                    return meaning
        return None

    def _compound(self, word: str) -> tuple[_Meaning, ...]:
        """Its parts, if the lexicon has them all, as in "hellblau" or "Treppending"."""
        for cut in range(len(word) - 3, 0, -1):
            head = self._inflected(word[:cut])
            if head is None or head[0] not in _IN_COMPOUNDS:
                continue
            tail = self._inflected(word[cut:])
            if _is_letter(head):
                if tail and tail[0] == "thing" and len(word) - cut >= _SHORTEST_STEM:
                    return head, tail
            elif tail and tail[0] in _IN_COMPOUNDS and not _is_letter(tail):
                return head, tail
            elif rest := self._compound(word[cut:]):
                return head, *rest
        return ()

    def _nearest(self, stem: str) -> tuple[tuple[_Meaning, int], ...]:
        """The colours and shapes that a word misses by a letter or two, and by how many.

        One that it starts or ends with counts as missed by one.
        """
        if not 3 <= len(stem) <= _LONGEST_WORD:
            return ()
        cutoff = 1 + (len(stem) > 3)
        found = process.extract(
            stem, list(self._looks), scorer=Levenshtein.distance, score_cutoff=cutoff, limit=8
        )
        missed = {self._looks[word]: int(distance) for word, distance, _ in reversed(found)}
        for size in range(_SHORTEST_STEM, len(stem) - 1):
            missed |= {self._looks[p]: 1 for p in (stem[:size], stem[-size:]) if p in self._looks}
        return tuple(missed.items())


def _label_at(
    words: Sequence[str], at: int, labels: Collection[str], is_free: bool
) -> tuple[str, int] | None:
    """The label that starts here, and its length. `is_free`: the lexicon lacks the first word."""
    for size in range(min(_LONGEST_LABEL, len(words) - at), 0, -1):
        if (joined := "".join(words[at : at + size])) in labels:
            return joined, size
    return (LAST_WORD + words[at], 1) if is_free and LAST_WORD + words[at] in labels else None


def _is_letter(meaning: _Meaning) -> bool:
    return meaning[0] == "shape" and len(meaning[1]) == 1


@cache
def lexicon(lang: str) -> Lexicon:
    return Lexicon(lang)
