"""Finds the expressions in fluent speech that refer to pieces."""

import re
from collections.abc import Callable, Sequence, Set
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from pactref_ros.language import requests
from pactref_ros.language.incremental import Incremental
from pactref_ros.language.lexicon import TELLING, UNKNOWN, Lexicon, bits
from pactref_ros.language.network import Flags, Floats, Ints, Network
from pactref_ros.language.requests import CONTEXT, PHRASE
from pactref_ros.language.words import fold

_THRESHOLD = 0.5
_EVERYDAY = 1e-5  # of running words: "excellent" is above it, and "cactus" below
_WINDOW = np.arange(-4, 5)  # the words that the network sees
_AROUND = np.arange(-CONTEXT, CONTEXT + 1)  # of these it only learns which topics they touch
_TOPICS = np.array(
    [TELLING, bits("action"), bits("place", "part"), bits("noun", "verb", "adjective")]
)
_SHAPE = bits("shape")
_OFF_TOPIC = bits("noun")
_ACTION = bits("action")
_BEFORE_NOUN = bits("determiner", "indefinite", "colour", "quality")
_NEVER_INSIDE = bits("preposition", "conjunction", "auxiliary", "stop")
_HEADS = UNKNOWN | bits("pronoun", "quality", "colour", "letter")
_TRAITS = bits("colour", "quality", "letter")
_NOUNS = bits("piece", "shape")
_NAMEABLE = UNKNOWN | bits("shape", "part", "noun", "adjective", "verb")
_SHORTEST_NICKNAME = 3  # letters; anything shorter is likelier a broken word
_BLOCK = 64  # words
_OUTSIDE, _BEGINS, _CONTINUES = b"obc"
_MENTION = re.compile(b"bc*")


class Span(NamedTuple):
    """A slice of the words."""

    start: int
    end: int


class MentionFinder:
    """Remembers the last words it saw, to spare work. The result never depends on them."""

    def __init__(
        self, network: Network, lexicon: Lexicon, frequency: Callable[[str], float] | None = None
    ) -> None:
        """`frequency` gives a folded word's share of all running words."""
        self._network = network.predictor(lexicon)
        self._frequency = frequency
        self._lexicon = lexicon
        self._some_shape = fold(next(iter(lexicon.form.classes.get("shape", "").split()), ""))
        self._use(frozenset())

    def find(self, words: Sequence[str], names: Set[str] = frozenset()) -> list[Span]:
        """`words` are tokenized and fluent. `names` are the partner's own, folded."""
        if names != self._names:
            self._use(frozenset(names))
        labels = bytes(self._labels(words))
        cut = labels.rfind(_OUTSIDE, 0, len(labels) // _BLOCK * _BLOCK) + 1
        return [*_settled_spans(labels[:cut]), *_spans(labels, cut)]

    def _use(self, names: frozenset[str]) -> None:
        self._names = names
        reach = 2 * CONTEXT + PHRASE + 1
        self._labels = Incremental(self._label, behind=reach, ahead=reach)

    def _label(self, heard: list[str], first: int) -> list[int]:
        words = list(map(fold, heard))
        classes = list(map(self._lexicon.classes, words))
        certain = self._names_in(words, classes) | self._requested(words, classes)
        kinds = np.array(classes, np.int64)
        within, opening = self._network(words, *windows(kinds, np.arange(len(words)))).T
        inside = ((within > _THRESHOLD) & _may_be_inside(kinds)).tolist()
        begins = (opening > within / 2).tolist()
        for n in self._small_talk(words, classes):
            certain.discard(n)
            inside[n], classes[n] = False, _OFF_TOPIC
        _complete_phrases(classes, certain, inside, begins)
        labels = [_OUTSIDE] * (len(words) + 1)
        for n in reversed(list(compress(range(first, len(words)), inside[first:]))):
            if n and inside[n - 1] and not begins[n]:
                labels[n] = _CONTINUES
            elif labels[n + 1] == _CONTINUES or not requests.is_mere_article(classes, n):
                sure = not certain.isdisjoint(range(n, n + PHRASE))
                if sure or requests.is_about_the_puzzle(classes, inside, n):
                    labels[n] = _BEGINS
        return labels[first:-1]

    def _names_in(self, words: list[str], classes: list[int]) -> set[int]:
        """The partner's names. They are disguised in place, as the name of some shape."""
        found = set()
        for n, word in enumerate(words):
            if word in self._names and (
                requests.closes_definite_phrase(classes, n)
                or (not classes[n] & ~_NAMEABLE and requests.is_used_as_name(classes, n))
            ):
                # The network knows no partner's names, but it knows how a shape's name is used.
                words[n], classes[n] = self._some_shape or word, _SHAPE
                found.add(n)
        return found

    def _requested(self, words: list[str], classes: list[int]) -> set[int]:
        """Words that refer, whatever the network says."""
        return {
            n
            for n, kind in enumerate(classes)
            if kind & _HEADS
            and (
                (requests.is_nickname(classes, n) and not self._is_broken(words[n], classes, n))
                or requests.is_handled_pronoun(classes, n)
                or requests.is_elliptic(classes, n)
            )
        }

    def _small_talk(self, words: list[str], classes: list[int]) -> set[int]:
        """Words that do not refer, whatever the network says."""
        found = self._lexicon.in_idioms(words)
        for n, word in enumerate(words):
            if word in self._lexicon.homophones and requests.cannot_be_letter(classes, n):
                found.add(n)
            exclaimed = classes[n] == UNKNOWN and requests.is_exclamation(classes, n)
            if exclaimed and self._frequency and self._frequency(word) > _EVERYDAY:
                found.add(n)
        return found

    def _is_broken(self, word: str, classes: list[int], n: int) -> bool:
        if len(word) < _SHORTEST_NICKNAME:
            return True
        bare = requests.phrase_start(classes, n) == n
        return bare and (word in self._lexicon.beginnings or self._lexicon.is_near_miss(word))


def _complete_phrases(
    classes: list[int], certain: set[int], inside: list[bool], begins: list[bool]
) -> None:
    """A nickname brings its article along, and an adjective its noun."""
    for n, kind in enumerate(classes):
        if n in certain or (kind == UNKNOWN and inside[n]):
            start = requests.phrase_start(classes, n)
            begins[start] |= start < n or not inside[n]
            begins[start + 1 : n + 1] = [False] * (n - start)
            inside[start : n + 1] = [True] * (n + 1 - start)
        elif kind & _NOUNS and not inside[n] and n and inside[n - 1] and classes[n - 1] & _TRAITS:
            inside[n], begins[n] = True, False


def _spans(labels: bytes, start: int = 0) -> tuple[Span, ...]:
    return tuple(Span(*match.span()) for match in _MENTION.finditer(labels, start))


_settled_spans = lru_cache(maxsize=8)(_spans)  # a long partial begins as the one before it did


def _may_be_inside(classes: Ints) -> Flags:
    """No grammatical word that joins phrases, and a verb only where it can be a noun."""
    possible: Flags = classes & ~_NEVER_INSIDE != 0
    possible[1:] &= (classes[1:] != _ACTION) | (classes[:-1] & _BEFORE_NOUN != 0)
    return possible


def windows(classes: Ints, places: Ints) -> tuple[Ints, Floats]:
    """The network's input for each word. A jump in `places` separates utterances."""
    around = np.arange(len(places))[:, None] + _AROUND
    held = around % max(len(places), 1)
    near = (held == around) & (np.abs(places[held] - places[:, None]) <= CONTEXT)
    sides = np.bitwise_or.reduceat(classes[held] * near, [0, CONTEXT + 1], axis=1)
    numbers = (sides[:, :, None] & _TOPICS != 0).reshape(len(places), 2 * len(_TOPICS))
    return np.where(near, held, -1)[:, CONTEXT + _WINDOW], numbers.astype(np.float32)
