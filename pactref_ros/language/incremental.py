"""Relabels only the end of a word sequence that has grown, shrunk or been revised."""

from collections import deque
from collections.abc import Callable, Sequence
from itertools import compress, count
from operator import ne
from typing import Generic, TypeVar

T = TypeVar("T")

_RECENT = 16  # words at the end of a partial, where most revisions are
_SEQUENCES = 4  # a request, its place and the recogniser's alternatives take turns


class Incremental(Generic[T]):
    """Gives what `label` gives on the whole sequence, at a cost set by what has changed.

    `label` takes words and an index, and labels the words from that index on.
    A word's label may depend on at most `behind` words before it and `ahead` words after it.
    """

    def __init__(
        self, label: Callable[[list[str], int], list[T]], *, behind: int, ahead: int
    ) -> None:
        self._label = label
        self._behind = behind
        self._ahead = ahead
        self._known: deque[tuple[list[str], list[T]]] = deque([([], [])], _SEQUENCES)

    def __call__(self, sequence: Sequence[str]) -> list[T]:
        words = list(sequence)
        shared, nearest = max(
            (shared_start(words, known), n) for n, (known, _) in enumerate(self._known)
        )
        known, labels = self._known[nearest]
        if shared + _RECENT >= len(known):
            del self._known[nearest]  # these words take its place
        if not shared == len(known) == len(words):
            first = max(0, shared - self._ahead)
            start = max(0, first - self._behind)
            labels = labels[:first] + self._label(words[start:], first - start)
        self._known.append((words, labels))
        return labels


def shared_start(one: list[T], other: list[T]) -> int:
    """The length of the common prefix."""
    end = min(len(one), len(other))
    start = max(0, end - _RECENT)
    if one[:start] != other[:start]:
        start = 0
    return next(compress(count(start), map(ne, one[start:end], other[start:end])), end)
