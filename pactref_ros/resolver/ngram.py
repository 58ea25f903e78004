"""N-gram language models with Lidstone (add-k) smoothing, which learn one expression at a time."""

import math
from collections.abc import Iterable, Mapping, Sequence

Gram = tuple[str, ...]

_START, _END = "<s>", "</s>"
_NOTHING = 1e-9  # what rounding leaves of a count that was taken back


def ngrams(words: Sequence[str], order: int) -> list[Gram]:
    """One for each word, and one for the end of the expression."""
    padded = (_START,) * (order - 1) + (*words, _END)
    return [padded[i : i + order] for i in range(len(words) + 1)]


class Lidstone:
    """p(w | h) = (count(h w) + k) / (count(h) + k V), where V is the number of types seen."""

    def __init__(self, k: float, counts: Mapping[Gram, float] | None = None) -> None:
        self.k = k
        self.counts: dict[Gram, float] = {}
        self._histories: dict[Gram, float] = {}
        self._types: dict[Gram, float] = {}
        for gram, count in (counts or {}).items():
            self._count(gram, count)

    def add(self, grams: Iterable[Gram], weight: float = 1.0) -> None:
        """A negative weight takes an earlier `add` back."""
        for gram in grams:
            self._count(gram, weight)

    def log_probabilities(self, grams: Iterable[Gram]) -> list[float]:
        """Of each n-gram's last word, given the words before it."""
        k, counts, histories = self.k, self.counts, self._histories
        unseen = k * max(len(self._types), 1)
        return [
            math.log((counts.get(gram, 0) + k) / (histories.get(gram[:-1], 0) + unseen))
            for gram in grams
        ]

    def _count(self, gram: Gram, weight: float) -> None:
        for table, key in (
            (self.counts, gram),
            (self._histories, gram[:-1]),
            (self._types, gram[-1:]),
        ):
            table[key] = count = table.get(key, 0) + weight
            if count < _NOTHING:
                del table[key]
