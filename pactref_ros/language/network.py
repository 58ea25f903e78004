"""A small neural network over a few words and some numbers. Both taggers are one of these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pactref_ros.language.lexicon import Lexicon

Flags = NDArray[np.bool_]
Floats = NDArray[np.float32]
Ints = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Network:
    """A word is the sum of its features' embeddings. One hidden layer leads to probabilities.

    The weights' first axis runs over a few members, whose logits are averaged.
    """

    features: NDArray[np.str_]
    embeddings: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def predictor(self, lexicon: Lexicon) -> Callable[[Sequence[str], Ints, Floats], Floats]:
        """Takes folded words, slots and numbers, and gives probabilities for each row of those.

        The slots are indices into the words, or -1 for no word.
        """
        rows = {feature: row for row, feature in enumerate(self.features.tolist())}
        members, _, dimensions = self.embeddings.shape
        nothing = np.zeros((members, dimensions), np.float32)

        @lru_cache(maxsize=1 << 14)
        def embed(word: str) -> Floats:
            known = [rows[feature] for feature in lexicon.features(word) if feature in rows]
            vectors: Floats = self.embeddings[:, known].sum(axis=1)
            return vectors

        def predict(words: Sequence[str], slots: Ints, numbers: Floats) -> Floats:
            vectors = np.array([*map(embed, words), nothing]).swapaxes(0, 1).take(slots, axis=1)
            width = slots.shape[1] * dimensions
            sums = vectors.reshape(members, len(slots), width) @ self.hidden[:, :width]
            sums += numbers @ self.hidden[:, width:] + self.hidden_bias
            logits = np.maximum(sums, 0) @ self.output + self.output_bias
            return logistic(logits.sum(axis=0) / members)

        return predict


def logistic(logits: Floats) -> Floats:
    return (1 + np.tanh(logits / 2)) / 2
