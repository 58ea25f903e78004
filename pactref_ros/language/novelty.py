"""İnan and Alikhani's (2022) Algorithm 1. The higher the coefficient, the less novel the words."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from math import prod
from pathlib import Path

from pactref_ros.language.formation import vocabulary
from pactref_ros.language.frequencies import NgramCounts
from pactref_ros.language.innovations import Innovation, innovation_finder
from pactref_ros.language.words import fold, fold_phrase

NOT_NOVEL = 1e14  # the paper's size of Google Books
UNSEEN = 1.0  # as in its Table 4; the printed algorithm would call an unseen segment least novel


class Novelty:
    def __init__(self, lang: str, ngrams: Path | None = None) -> None:
        """`ngrams` holds Google Books counts, in place of those that the language file names."""
        self._vocabulary = vocabulary(lang)
        self._finder = innovation_finder(lang)
        if ngrams is None and (named := self._vocabulary.rules.ngrams):
            ngrams = Path(lang).parent / Path(named).expanduser()
        self._ngrams = ngrams and _counts(ngrams)

    def segment(self, text: str) -> Innovation | None:
        """Its most novel one, where a text has several."""
        return min(self._finder.find(text), key=self.external, default=None)

    def external(self, segment: Innovation) -> float:
        """c_E. Without counts, the words are taken to meet by chance."""
        if self._ngrams:
            return max(UNSEEN, self._ngrams.count(segment.words, segment.tags))
        ratio = prod(self._vocabulary.frequency(fold(word)) for word in segment.words)
        return max(UNSEEN, ratio * NOT_NOVEL)

    def coefficient(self, text: str, dialogue: Iterable[str] = ()) -> float:
        """c = c_E + c_L, where c_L counts the segment in the dialogue's earlier texts."""
        segment = self.segment(text)
        if segment is None:
            return NOT_NOVEL
        return self.external(segment) + sum(occurrences(segment, earlier) for earlier in dialogue)


_folded = lru_cache(maxsize=1 << 10)(fold_phrase)


def occurrences(segment: Innovation, text: str) -> int:
    sought, words = tuple(map(fold, segment.words)), _folded(text)
    if sought[0] not in words:
        return 0
    return sum(words[i : i + len(sought)] == sought for i in range(len(words)))


def history_weights(coefficients: Sequence[float]) -> list[float]:
    """For one referent's earlier expressions: they sum to 1, and the least novel weighs most."""
    total = sum(coefficients)
    return [coefficient / total for coefficient in coefficients]


@cache
def _counts(source: Path) -> NgramCounts:
    return NgramCounts(source)
