"""What training needs to know of a recogniser's errors: counts to mend them by, and examples."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from pathlib import Path
from random import Random

import numpy as np

from pactref_ros.corpus.types import Dialogue
from pactref_ros.language.grammar import Sentence
from pactref_ros.language.lexicon import lexicon_of
from pactref_ros.language.mishearing import (
    EDGE,
    MOST_CONFUSED,
    Usage,
    WordCounts,
    closeness,
    kind_of,
)
from pactref_ros.language.words import fold

_FEWEST_WORDS = 5000  # with less, whatever a new partner says looks misheard
_MOST_WORDS = 3000  # different ones
_SOURCES = 3
_FAINTEST_SOURCE = 0.02  # times it is misheard as a word, for each time that word is said
_LIFT_PRIOR = 2  # pairs
_PLAIN_LIFTS = (0.7, 1.4)  # these say too little to be stored
_MISHEARD = 0.15  # the share of words
_CONFUSABLE = 8  # words that one may be taken for


def mishear(sentences: Sequence[Sentence], random: Random) -> list[Sentence]:
    """A copy in which some words have become others that are spelt much like them."""
    known = sorted({word.text for sentence in sentences for word in sentence})
    nearest = np.argsort(-closeness(known, known), kind="stable")[:, :_CONFUSABLE].tolist()
    rivals = {word: [known[n] for n in row] for word, row in zip(known, nearest, strict=True)}
    return [
        [
            word._replace(text=random.choice(rivals[word.text]))
            if random.random() < _MISHEARD
            else word
            for word in sentence
        ]
        for sentence in sentences
    ]


def count_words(dialogues: Iterable[Dialogue], lang: str) -> WordCounts:
    said = [
        [word.text for word in turn.words if word.tag == "fluent"]
        for dialogue in dialogues
        for turn in dialogue.turns
    ]
    spellings = Counter(word for words in said for word in words)
    if spellings.total() < _FEWEST_WORDS:
        return WordCounts()
    pairs = Counter(p for words in said if words for p in pairwise([EDGE, *map(fold, words), EDGE]))
    words = _usages(spellings, pairs)
    repeated: dict[str, dict[str, int]] = defaultdict(dict)
    for (first, second), count in pairs.items():
        if count > 1 and first in words and second in words:
            repeated[first][second] = count
    return WordCounts(Path(lang).stem, words, dict(repeated), _lifts(pairs, lang))


def _usages(spellings: Counter[str], pairs: Counter[tuple[str, str]]) -> dict[str, Usage]:
    commonest = {fold(word): word for word, _ in reversed(spellings.most_common())}
    uses: Counter[str] = Counter()
    for (word, _), count in pairs.items():
        uses[word] += count
    usages = {EDGE: Usage(EDGE, uses.pop(EDGE), 1.0, {})}
    words = [word for word, _ in uses.most_common(_MOST_WORDS)]
    close = closeness(words, words)
    crowding = close.sum(axis=1) + np.finfo(float).tiny
    confused = np.minimum(close / crowding[:, None], MOST_CONFUSED)  # by word said, and word heard
    misheard = confused.T * [uses[word] for word in words]
    for n, word in enumerate(words):
        sources = {
            words[m]: _rounded(confused[m, n])
            for m in np.argsort(-misheard[n], kind="stable")[:_SOURCES]
            if misheard[n, m] > _FAINTEST_SOURCE * uses[word]
        }
        usages[word] = Usage(commonest[word], uses[word], _rounded(crowding[n]), sources)
    return usages


def _lifts(pairs: Counter[tuple[str, str]], lang: str) -> dict[str, dict[str, float]]:
    lexicon = lexicon_of(lang)
    together: Counter[tuple[str, str]] = Counter()
    alone: Counter[str] = Counter()
    for pair, count in pairs.items():
        first, second = (kind_of(word, lexicon) for word in pair)
        together[first, second] += count
        alone[first] += count
    total, (low, high) = alone.total(), _PLAIN_LIFTS
    lifts: dict[str, dict[str, float]] = defaultdict(dict)
    for first, second in product(alone, repeat=2):
        expected = alone[first] * alone[second] / total
        lift = (together[first, second] + _LIFT_PRIOR) / (expected + _LIFT_PRIOR)
        if not low < lift < high:
            lifts[first][second] = _rounded(lift)
    return dict(lifts)


def _rounded(number: float) -> float:
    return float(f"{number:.2g}")
