"""Takes a coined word apart: "Treppending" is a compound, and "pinkish" is affixed."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Literal, NamedTuple

import msgspec

from pactref_ros.language.files import section
from pactref_ros.language.frequencies import word_frequencies
from pactref_ros.language.words import fold

_SHORTEST_PART = 3
_SHORT_PART_FREQUENCY = 1e-5  # the list's rarer three-letter words are mostly abbreviations
_LONGEST_WORD = 40


class NoveltySection(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A language without this section has no list and no tagger, so every word is equally rare."""

    frequencies: str = ""
    ngrams: str = ""
    tagger: str = ""
    nouns: str = ""
    adjectives: str = ""
    verbs: str = ""
    endings: str = ""
    prefixes: str = ""
    suffixes: str = ""
    joints: tuple[tuple[str, str], ...] = ()
    mutations: tuple[tuple[str, str], ...] = ()


class Formation(NamedTuple):
    kind: Literal["compound", "affixed"]
    parts: tuple[str, ...]  # the established words in it, folded


class Vocabulary:
    """The language's established words. The list is read when the first word is looked up."""

    def __init__(self, lang: str) -> None:
        self.rules = rules = section(lang, "novelty", NoveltySection)
        self.endings = ["", *fold(rules.endings).split()]
        self._prefixes = fold(rules.prefixes).split()
        self._suffixes = sorted(fold(rules.suffixes).split(), key=len, reverse=True)
        self._joints = [("", ""), *((fold(heard), fold(meant)) for heard, meant in rules.joints)]
        self._mutations = [(fold(heard), fold(meant)) for heard, meant in rules.mutations]
        self.formation = lru_cache(maxsize=1 << 14)(self._formation)

    def frequency(self, word: str) -> float:
        """Of a folded word; 0 below one in a million."""
        code = self.rules.frequencies
        return word_frequencies(code).get(word, 0.0) if code else 0.0

    def _formation(self, word: str) -> Formation | None:
        """None for an established word, its inflections, and a word with no known parts."""
        if len(word) > _LONGEST_WORD or not word.isalpha() or self.frequency(word):
            return None
        bare = [word.removesuffix(ending) for ending in self.endings if word.endswith(ending)]
        if any(map(self._established, bare)):
            return None
        bases = [base for form in bare for base in self._bases(form) if self._established(base)]
        splits = [split for form in bare for split in self._splits(form)]
        if bases:
            return Formation("affixed", (bases[0],))
        if splits:
            return Formation("compound", max(splits, key=self._plausibility))
        return None

    def _established(self, part: str) -> bool:
        if len(part) <= _SHORTEST_PART:
            return len(part) == _SHORTEST_PART and self.frequency(part) >= _SHORT_PART_FREQUENCY
        return self.frequency(part) > 0

    def _bases(self, word: str) -> Iterator[str]:
        for suffix in self._suffixes:
            if word.endswith(suffix):
                stem = word.removesuffix(suffix)
                plain = [stem.replace(heard, meant) for heard, meant in self._mutations]
                forms = [form for spelling in (stem, *plain) for form in self._unjoined(spelling)]
                yield max(forms, key=self._standing)
        yield from (word.removeprefix(p) for p in self._prefixes if word.startswith(p))

    def _splits(self, word: str, most: int = 3) -> Iterator[tuple[str, ...]]:
        for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
            first, rest = max(self._unjoined(word[:cut]), key=self._standing), word[cut:]
            if not self._established(first):
                continue
            if self._established(rest):
                yield first, rest
            elif most > 2:
                later = self._splits(rest, most - 1)
                yield from (
                    (first, *parts)
                    for parts in later
                    if min(map(len, (first, *parts))) > _SHORTEST_PART
                )

    def _unjoined(self, part: str) -> list[str]:
        return [
            part.removesuffix(heard) + meant
            for heard, meant in self._joints
            if part.endswith(heard)
        ]

    def _standing(self, part: str) -> float:
        """Short words are frequent, yet more often an accident of the letters."""
        return self.frequency(part) * 30 ** min(len(part), 5) if self._established(part) else 0.0

    def _plausibility(self, parts: tuple[str, ...]) -> tuple[int, float]:
        return -len(parts), min(map(self._standing, parts))


@cache
def vocabulary(lang: str) -> Vocabulary:
    return Vocabulary(lang)
