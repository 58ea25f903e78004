"""Finds the expressions in fluent speech that refer to pieces."""

from collections.abc import Sequence, Set
from itertools import compress
from typing import NamedTuple

import numpy as np

from pactref_ros.language.incremental import Incremental
from pactref_ros.language.lexicon import UNKNOWN, Lexicon, bits
from pactref_ros.language.network import Floats, Ints, Network
from pactref_ros.language.words import fold

WINDOW = np.arange(-4, 5)
THRESHOLD = 0.45
_CONTEXT = 8  # words on each side that show whether the talk is about the puzzle

_TELLING = bits("colour", "piece", "shape", "letter")
_PUZZLE_TALK = _TELLING | bits("action", "place", "part")
_NEUTRAL = bits("conjunction", "adverb", "social", "negation", "preposition", "fused")
_ARTICLES = bits("determiner", "indefinite")
_NAMEABLE = UNKNOWN | bits("shape", "part", "noun", "adjective", "verb")
_OUTSIDE, _BEGINS, _CONTINUES = range(3)


class Span(NamedTuple):
    """A slice of the words."""

    start: int
    end: int


class MentionFinder:
    """Remembers the last words it saw, to spare work. The result never depends on them."""

    def __init__(self, network: Network, lexicon: Lexicon) -> None:
        self._network = network
        self._lexicon = lexicon
        self._embed = network.embedder(lexicon)
        self._some_shape = [
            fold(word) for word in lexicon.form.classes.get("shape", "").split()[:1]
        ]
        self._use(frozenset())

    def find(self, words: Sequence[str], names: Set[str] = frozenset()) -> list[Span]:
        """`words` are tokenized and fluent. `names` are the partner's own, folded."""
        if names != self._names:
            self._use(frozenset(names))
        labels = bytes(self._labels(words))
        spans = []
        start = labels.find(_BEGINS)
        while start >= 0:
            end = start + 1
            while end < len(labels) and labels[end] == _CONTINUES:
                end += 1
            spans.append(Span(start, end))
            start = labels.find(_BEGINS, end)
        return spans

    def _use(self, names: frozenset[str]) -> None:
        self._names = names
        reach = 2 * _CONTEXT + 1
        self._labels = Incremental(self._label, behind=reach, ahead=reach)

    def _label(self, heard: list[str]) -> list[int]:
        words = list(map(fold, heard))
        named = [
            n
            for n, word in enumerate(words)
            if word in self._names and not self._lexicon.classes(word) & ~_NAMEABLE
        ]
        # The network knows no partner's names, but it knows how the name of a shape is used.
        for n in named:
            words[n : n + 1] = self._some_shape or words[n : n + 1]
        classes = list(map(self._lexicon.classes, words))
        slots, numbers = windows(np.array(classes, np.int64), np.arange(len(words)))
        chances = self._network.predict(self._embed(words), slots, numbers)
        inside = (chances[:, 0] > THRESHOLD).tolist()
        begins = (chances[:, 1] > 0.5 * chances[:, 0]).tolist()
        for n in named:
            if not inside[n]:
                inside[n] = True
                if n and classes[n - 1] & _ARTICLES:
                    inside[n - 1], begins[n - 1], begins[n] = True, True, False
        labels = [_OUTSIDE] * len(words)
        for n in compress(range(len(words)), inside):
            if n and inside[n - 1] and not begins[n]:
                labels[n] = _CONTINUES
            elif _about_a_piece(classes, inside, n):
                labels[n] = _BEGINS
        return labels


def windows(classes: Ints, places: Ints) -> tuple[Ints, Floats]:
    """The network's input for each word. A jump in `places` separates utterances."""
    around = np.arange(len(places))[:, None] + np.arange(-_CONTEXT, _CONTEXT + 1)
    held = np.clip(around, 0, len(places) - 1)
    slots = np.where(
        (held == around) & (np.abs(places[held] - places[:, None]) <= _CONTEXT), held, -1
    )
    nearby = np.append(classes, 0)[slots]
    sides = np.array(
        [np.bitwise_or.reduce(side, axis=1) for side in np.hsplit(nearby, [_CONTEXT + 1])]
    )
    kinds = np.array(
        [_TELLING, bits("action"), bits("place", "part"), bits("noun", "verb", "adjective")]
    )
    numbers = (sides.T[:, :, None] & kinds != 0).reshape(len(places), 2 * len(kinds))
    return slots[:, _CONTEXT + WINDOW], numbers.astype(np.float32)


def _about_a_piece(classes: list[int], inside: list[bool], start: int) -> bool:
    """A pronoun or an unknown noun needs talk of the puzzle around it, or has to stand alone."""
    around = range(max(0, start - _CONTEXT), min(len(classes), start + _CONTEXT + 1))
    return any(
        classes[n] & _PUZZLE_TALK and (inside[n] or not classes[n] & bits("person", "question"))
        for n in around
    ) or all(inside[n] or classes[n] & _NEUTRAL for n in around)
