"""How much it says that a mention echoes a piece's earlier names.

By default a rare word's echo is strong evidence, and a common one's is weak. İnan and Alikhani
(2022) instead weigh whole earlier expressions, by their Algorithm 1.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal

from pactref_ros.language.formation import vocabulary
from pactref_ros.language.novelty import NOT_NOVEL, Novelty, history_weights
from pactref_ros.language.words import fold
from pactref_ros.resolver.description import Description, Term
from pactref_ros.resolver.lexicon import lexicon
from pactref_ros.resolver.pacts import Naming, Pacts
from pactref_ros.resolver.table import Looks

Weighting = Literal["rarity", "paper"]

# The first stands in for the pacts' "rare word's owner" under the paper's weighting.
FEATURES = ("weighted history", "nameless")

_EVERYDAY = 2e-4  # share of running words


class Echoes:
    def __init__(self, lang: str, weighting: Weighting) -> None:
        self._vocabulary = vocabulary(lang)
        self._algorithm = Novelty(lang) if weighting == "paper" else None
        self._is_listed = lexicon(lang).is_listed
        self.by_rarity = weighting == "rarity"
        self.is_novel = lru_cache(maxsize=1 << 10)(self._is_novel)

    def weights(self, words: Sequence[str], history: Sequence[Naming], pacts: Pacts) -> list[float]:
        """Of one piece's earlier expressions. As in the paper, only novel `words` change them."""
        algorithm = self._algorithm
        if algorithm is None or algorithm.coefficient(" ".join(words)) >= NOT_NOVEL:
            return [naming.weight for naming in history]
        dialogue = [
            " ".join(naming.said.words) for some in pacts.history.values() for naming in some
        ]
        shares = history_weights(
            [algorithm.coefficient(" ".join(naming.said.words), dialogue) for naming in history]
        )
        return [
            len(history) * share * naming.weight
            for share, naming in zip(shares, history, strict=True)
        ]

    def shares(
        self,
        said: Description,
        supports: Sequence[Mapping[int, float]],
        pacts: Pacts,
        looks: Looks,
    ) -> list[float]:
        """For each piece: how much of its weighted history holds each term, summed."""
        row = [0.0] * len(looks.ids)
        for i in {i for support in supports for i in support}:
            history = pacts.history.get(looks.ids[i], ())
            for naming, weight in zip(
                history, self.weights(said.words, history, pacts), strict=True
            ):
                row[i] += weight * len(said.terms.keys() & naming.said.terms) / len(history)
        return row

    def _is_novel(self, term: Term, spoken: str, rarity: float) -> bool:
        """A word that is new to training or to the language, or a colour or shape in a new form."""
        (kind, value), word = term, fold(spoken)
        if kind != "word":
            is_plain = kind == "label" or " " in value + word or self._is_listed(word)
            return not is_plain
        frequency = self._vocabulary.frequency(word)
        return frequency < _EVERYDAY if rarity == 1 else rarity > 0.5 and not frequency
