"""Tells how likely a recogniser is to be mishearing, and guesses which words were said.

This is a noisy channel. Word pairs say what people at this table tend to say, and a word is
taken for another the more often the fewer letters they differ by.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import log
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from pactref_ros.language.formation import vocabulary
from pactref_ros.language.lexicon import ARTICLES, UNKNOWN, Lexicon, bits, lexicon_of

EDGE = ""  # stands before and after an utterance
MOST_CONFUSED = 0.3  # the largest share of a word's mishearings that one other word gets

_PER_LETTER = 3.0  # nats by which each differing letter makes a confusion less likely
_NOISY = 0.2  # the share of words that a struggling recogniser gets wrong
_QUIET = 0.04  # the share of a new speaker's words that look misheard, though they are not
_MISSED = 0.04  # nats a word, for the confusions that a word's few `sources` leave out
_RIVALS = 12  # words that a heard one may stand for
_FAINTEST_RIVAL = 1e-3  # beside the strongest
_RAREST = 1e-4  # the probability of a word that nobody has said before
_OUTSIDE = 0.15  # the weight of the language at large
_DISCOUNT = 0.85  # uses taken from each pair, for the pairs that were never seen
_PRIOR_USES = 15
_TEMPER = 0.9  # pairs overstate what is known
_KEPT = bits("negation", "stop")  # never guessed, and never guessed away

_Vector = NDArray[np.float64]


class Usage(msgspec.Struct, frozen=True, array_like=True):
    spelling: str
    uses: int
    crowding: float  # the sum of its `closeness` to all other words
    sources: dict[str, float]  # words that are often misheard as it: the share of their errors


class WordCounts(msgspec.Struct, frozen=True):
    """By folded word. Without any words, nothing is ever doubted."""

    lang: str = ""
    words: dict[str, Usage] = {}
    pairs: dict[str, dict[str, int]] = {}  # those that were said more than once
    lifts: dict[str, dict[str, float]] = {}  # how much oftener than by chance two kinds follow


def closeness(words: Sequence[str], others: Sequence[str]) -> _Vector:
    """How easily each word is taken for each other one; 0 for itself."""
    distances = cdist(words, others, scorer=Levenshtein.distance, dtype=np.int32)
    return np.where(distances > 0, np.exp(-_PER_LETTER * distances), 0.0)


def kind_of(word: str, lexicon: Lexicon) -> str:
    """Its classes, and its last letter where that is an ending, so that agreement counts."""
    if word == EDGE:
        return EDGE
    ending = word[-1] if len(word) > 2 and word[-1] in lexicon.form.endings else ""
    return f"{lexicon.classes(word):x} {ending}"


class _Rivals(NamedTuple):
    """What may have been said, the heard word first."""

    words: list[str]
    heard_so: _Vector  # the probability that each comes out as the heard word
    usual: list[float]  # the probability of each, whatever came before
    kinds: list[str]


class Channel:
    def __init__(self, counts: WordCounts, lang: str) -> None:
        self._lang = lang
        self._counts = counts if counts.lang == Path(lang).stem else WordCounts()
        self._followers = lru_cache(maxsize=1 << 12)(self._followers_of)
        self._rivals = lru_cache(maxsize=1 << 12)(self._rivals_of)
        self._links = lru_cache(maxsize=1 << 10)(self._links_of)
        self.guess = lru_cache(maxsize=1 << 10)(self._guess)

    def suspicion(self, before: str, word: str, after: str) -> float:
        """Log-odds, from a folded word between two others, that the recogniser is struggling.

        Rougher than a guess, and far cheaper: every final utterance pays for it.
        """
        usage = self._counts.words.get(word)
        if usage is None:
            return 0.0
        after_anything = self._uses(after) / self._total + _RAREST

        def fit(said: str) -> float:
            leading = self._follows(before, said, self._uses(said) / self._total + _RAREST)
            return leading * self._follows(said, after, after_anything)

        odds = sum(share * fit(source) for source, share in usage.sources.items()) / fit(word)
        return log((1 - _NOISY + _NOISY * odds) / (1 - _QUIET + _QUIET * odds)) + _MISSED

    def _guess(self, before: str, word: str, after: str) -> str:
        """What was said, if likely not the folded word; else empty. Its neighbours may err too."""
        classes = self._lexicon.classes
        coined = word not in self._counts.words and classes(word) == UNKNOWN
        if classes(word) & _KEPT or (coined and classes(before) & ARTICLES):
            return ""
        left, middle, right = map(self._rivals, (before, word, after))
        odds = (left.heard_so * left.usual) @ self._links(before, word) * middle.heard_so
        best = int(np.argmax(odds * (self._links(word, after) @ right.heard_so)))
        return self._counts.words[middle.words[best]].spelling if best else ""

    def _rivals_of(self, word: str) -> _Rivals:
        heard_so = {word: 1 - _NOISY}
        if word != EDGE:
            known, standing, crowding = self._guessable
            shares = np.minimum(closeness([word], known)[0] / crowding, MOST_CONFUSED)
            weights = shares * standing
            strong = np.flatnonzero(weights >= _FAINTEST_RIVAL * weights.max())
            likeliest = strong[np.argsort(-weights[strong], kind="stable")[:_RIVALS]]
            heard_so |= {known[n]: _NOISY * shares[n] for n in likeliest if shares[n]}
        words = list(heard_so)
        kinds = [kind_of(rival, self._lexicon) for rival in words]
        return _Rivals(words, np.array([*heard_so.values()]), list(map(self._usual, words)), kinds)

    def _links_of(self, first: str, second: str) -> _Vector:
        """The probability of each rival of the second word, after each rival of the first."""
        left, right = self._rivals(first), self._rivals(second)
        following = list(zip(right.words, right.kinds, right.usual, strict=True))
        rows = []
        for word, kind in zip(left.words, left.kinds, strict=True):
            lifts = self._counts.lifts.get(kind, {})
            rows.append([self._follows(word, w, p * lifts.get(k, 1.0)) for w, k, p in following])
        return np.array(rows) ** _TEMPER

    def _follows(self, first: str, second: str, expected: float) -> float:
        """The probability of the second word after the first, smoothed toward `expected`."""
        seen, spare = self._followers(first)
        return seen.get(second, 0.0) + spare * expected

    def _followers_of(self, word: str) -> tuple[dict[str, float], float]:
        uses = self._uses(word) + _PRIOR_USES
        seen = {w: (n - _DISCOUNT) / uses for w, n in self._counts.pairs.get(word, {}).items()}
        return seen, 1 - sum(seen.values())

    def _usual(self, word: str) -> float:
        here = max(self._uses(word) - 0.5, 0) / self._total
        return (1 - _OUTSIDE) * here + _OUTSIDE * vocabulary(self._lang).frequency(word) + _RAREST

    def _uses(self, word: str) -> int:
        usage = self._counts.words.get(word)
        return usage.uses if usage else 0

    @cached_property
    def _lexicon(self) -> Lexicon:
        return lexicon_of(self._lang)

    @cached_property
    def _total(self) -> int:
        return sum(usage.uses for usage in self._counts.words.values())

    @cached_property
    def _guessable(self) -> tuple[list[str], _Vector, _Vector]:
        """Words, their standing and their crowding. Context may favour a rarer word."""
        known = {
            word: usage
            for word, usage in self._counts.words.items()
            if word != EDGE and not self._lexicon.classes(word) & _KEPT
        }
        uses, crowding = np.array([(usage.uses, usage.crowding) for usage in known.values()]).T
        return list(known), uses**0.7, crowding
