"""Everything said of an object that is no pentomino, taken as a bag of words.

The lexicon knows colours, shapes and places. Of a cup or a photograph, any word may tell: its
label learns them all in training, and a pact remembers them all.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pactref_ros.language.formation import vocabulary
from pactref_ros.language.words import fold
from pactref_ros.resolver.lexicon import lexicon
from pactref_ros.resolver.novelty import Echoes
from pactref_ros.resolver.pacts import Pacts
from pactref_ros.resolver.table import Looks, Vector, label_keys

EXPERIENCE = (
    "wording",  # naive Bayes over stems
    "wording's votes",  # the same, but a stem that few have used says little
    "wording's pairs",
    "wording's opening",
    "spelling",  # each letter n-gram votes for the labels that it was said of
    "wordiness",  # long descriptions hold any word more often
    "popular",
)
PACT = ("worded", "worded otherwise", "has a name", "again")
NOVELTY = (
    "words echo last",  # share of the mention's surprise that the piece's last name holds
    "spelling echoes",  # the same for n-grams, and any of its names
    "word shared",  # corrects for common words, which echo by chance
)
FEATURES = (*EXPERIENCE, *PACT, *NOVELTY)

Tally = dict[str, float]
ANY, AGAIN = "", "+"  # in place of a label: all descriptions, and those of a piece already named
_DESCRIPTIONS, _LETTERS = "", "#"  # in place of a key: how many there were, and their n-grams

_GRAM = 4
_OPENING = 2  # content words; the object itself tends to come first
_MOST_WORDS = 60
_FUNCTION_WORD = 1.5e-3  # share of running words
_OUTSIDE_USES = 200.0  # the language at large weighs as much as this many descriptions
_PRIOR_USES = 10.0  # and all labels together as much as this many of one label's
_AGAIN_USES = 20.0
_TRUST = 2.0  # experience weighs as much as this many of the partner's own mentions
_WORDS_A_MENTION = 10
_UNLISTED = 3e-7  # share of running words, for one that the frequency list does not have
_ANY_GRAM = 1e-4  # share of descriptions, for a pair or an n-gram
_EVEN_RARITY = 4.0  # nats; about an average word's


class Bag(NamedTuple):
    keys: tuple[str, ...]  # stems, then pairs, opening words and letter n-grams
    ends: tuple[int, int, int]  # of the first three of those
    column: dict[str, int]
    outside: Vector  # how likely any description is to hold each key


class _Bagger:
    def __init__(self, lang: str) -> None:
        self._stem = lexicon(lang).stem
        self._frequency = vocabulary(lang).frequency
        self._word = lru_cache(maxsize=1 << 14)(self._analyse)
        self.bag = lru_cache(maxsize=1 << 10)(self._bag)

    def _analyse(self, word: str) -> tuple[str, float, list[str]]:
        folded = fold(word)
        stem = self._stem(folded)
        padded = f" {stem[:40]} "
        grams = ["#" + padded[i : i + _GRAM] for i in range(max(1, len(padded) - _GRAM + 1))]
        return stem, max(self._frequency(folded), self._frequency(stem)), grams

    def _bag(self, words: tuple[str, ...]) -> Bag:
        analysed = [self._word(word) for word in words[:_MOST_WORDS]]
        stems = {stem: frequency for stem, frequency, _ in analysed}
        content = [word for word in analysed if word[1] < _FUNCTION_WORD]
        pairs = dict.fromkeys(f"{a[0]} {b[0]}" for a, b in pairwise(content))
        opening = dict.fromkeys(f"^{word[0]}" for word in content[:_OPENING])
        grams = dict.fromkeys(gram for word in content for gram in word[2])
        keys = (*stems, *pairs, *opening, *grams)
        outside = np.full(len(keys), _ANY_GRAM)
        outside[: len(stems)] = [_WORDS_A_MENTION * (share + _UNLISTED) for share in stems.values()]
        ends = len(stems), len(stems) + len(pairs), len(keys) - len(grams)
        return Bag(keys, ends, {key: i for i, key in enumerate(keys)}, outside)


@cache
def _bagger(lang: str) -> _Bagger:
    return _Bagger(lang)


def own_shapes(looks: Looks, piece: int) -> Tally:
    return {label: p for label, p in looks.shapes[piece].items() if label_keys(label)}


def count(
    tallies: dict[str, Tally], words: Sequence[str], labels: Tally, again: bool, lang: str
) -> None:
    """`again`: the piece had been described before in this dialogue."""
    bag, share = _bagger(lang).bag(tuple(words)), sum(labels.values())
    for label, p in (*labels.items(), (ANY, share), *([(AGAIN, share)] if again else [])):
        tally = tallies.setdefault(f"{Path(lang).stem}:{label}", {})
        for key in (_DESCRIPTIONS, *bag.keys[: bag.ends[0] if label == AGAIN else None]):
            tally[key] = tally.get(key, 0.0) + p
        tally[_LETTERS] = tally.get(_LETTERS, 0.0) + p * (len(bag.keys) - bag.ends[2])


class Wording:
    def __init__(self, tallies: dict[str, Tally], lang: str, echoes: Echoes) -> None:
        self._tallies = tallies
        self._prefix = f"{Path(lang).stem}:"
        self._bag = _bagger(lang).bag
        self._echoes = echoes

    def applies(self, looks: Looks) -> bool:
        """Only a model that was trained on such objects has weights for them."""
        return self._prefix + ANY in self._tallies and bool(looks.own_labels)

    def evidence(
        self, words: Sequence[str], pacts: Pacts, looks: Looks
    ) -> tuple[Vector, dict[str, Vector]]:
        """FEATURES by pieces, and each stem's share of the first of them."""
        bag = self._bag(tuple(words))
        stems, pairs, opening = bag.ends
        asked = (*bag.keys, _LETTERS, _DESCRIPTIONS)
        table = np.array([self._uses(own_shapes(looks, i), asked) for i in range(len(looks.ids))])
        uses, letters, totals = table[:, :-2], table[:, -2], table[:, -1:]
        overall = self._uses({ANY: 1.0}, asked)
        usual = (overall[:-2] + _OUTSIDE_USES * bag.outside + 0.1) / (overall[-1] + _OUTSIDE_USES)
        expected = (uses + _PRIOR_USES * usual) / (totals + _PRIOR_USES)
        ratios = np.log(expected / usual)
        surprise = -np.log(np.minimum(usual, 1.0))
        votes = (uses + 0.5) / (totals + 0.2 * totals.mean() + 1)
        votes /= votes.sum(0)
        grams = len(bag.keys) - opening

        rarity = surprise if self._echoes.by_rarity else np.full(len(surprise), _EVEN_RARITY)
        echoes, last, named = self._history(words, bag, pacts, looks)
        of_stems, of_grams = rarity[:stems], rarity[opening:]
        rows = np.array([
            ratios[:, :stems].sum(1),
            np.log(votes[:, :stems]).sum(1),
            ratios[:, stems:pairs].sum(1) / max(1, pairs - stems) ** 0.5,
            np.sqrt(expected[:, pairs:opening]) @ surprise[pairs:opening],
            votes[:, opening:].sum(1) / max(1, grams) ** 0.5,
            grams * np.log((letters + 5 * (overall[-2] + 1) / overall[-1]) / (totals[:, 0] + 5)),
            np.log(totals[:, 0] + 3),
            np.log1p(echoes[:, :stems] / (_TRUST * expected[:, :stems])).sum(1),
            -grams * np.log1p(named / _TRUST),
            named > 0,
            (named > 0) * self._again(bag, overall),
            last[:, :stems] @ of_stems / (of_stems.sum() + 1),
            np.minimum(echoes[:, opening:], 1.0) @ of_grams / (of_grams.sum() + 1),
            (echoes[:, :stems] / (echoes[:, :stems].sum(0) + 0.3)).sum(1),
        ])  # fmt: skip
        return rows, dict(zip(bag.keys[:stems], ratios.T, strict=False))

    def _uses(self, labels: Tally, keys: Sequence[str]) -> Vector:
        uses = None
        for label, p in labels.items():
            tally = self._tallies.get(self._prefix + label, {})
            found = np.fromiter(map(tally.get, keys, repeat(0.0)), float, len(keys))
            if p != 1:
                found *= p
            uses = found if uses is None else uses + found
        return np.zeros(len(keys)) if uses is None else uses

    def _history(
        self, words: Sequence[str], bag: Bag, pacts: Pacts, looks: Looks
    ) -> tuple[Vector, Vector, Vector]:
        """Uses of each key for each piece, those in its last expression, and its expressions."""
        echoes, last = np.zeros((2, len(looks.ids), len(bag.keys)))
        named = np.zeros(len(looks.ids))
        for i, piece in enumerate(looks.ids):
            if history := pacts.history.get(piece):
                weights = self._echoes.weights(words, history, pacts)
                for naming, weight in zip(history, weights, strict=True):
                    shared = bag.column.keys() & self._bag(naming.said.words).column.keys()
                    columns = [bag.column[key] for key in shared]
                    if columns:
                        echoes[i][columns] += weight
                if columns:
                    last[i][columns] = history[-1].weight
                named[i] = sum(weights)
        return echoes, last, named

    def _again(self, bag: Bag, overall: Vector) -> float:
        """Log-odds, from words like "again" and "the", that the piece has been named before."""
        stems = bag.ends[0]
        *uses, total = self._uses({AGAIN: 1.0}, (*bag.keys[:stems], _DESCRIPTIONS))
        usual = (total + 1) / (overall[-1] + 2)
        share = (np.array(uses) + _AGAIN_USES * usual) / (overall[:stems] + _AGAIN_USES)
        return float(np.log(share / (1 - share) * (1 - usual) / usual).sum())
