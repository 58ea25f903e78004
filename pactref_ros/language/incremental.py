"""Relabels only the end of a word sequence that has grown, shrunk or been revised."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")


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
        self._words: list[str] = []
        self._labels: list[T] = []

    def __call__(self, sequence: Sequence[str]) -> list[T]:
        words = list(sequence)
        if words != self._words:
            first = max(0, shared_start(words, self._words) - self._ahead)
            start = max(0, first - self._behind)
            self._labels = self._labels[:first] + self._label(words[start:], first - start)
            self._words = words
        return self._labels


def shared_start(one: list[T], other: list[T]) -> int:
    """The length of the common prefix. Revisions are mostly near the end, so that comes first."""
    end = min(len(one), len(other))
    start = max(0, end - 16)
    if one[:start] != other[:start]:
        start = 0
    return next((n for n in range(start, end) if one[n] != other[n]), end)
