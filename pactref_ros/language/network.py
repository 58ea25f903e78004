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
    """A word is the sum of its features' embeddings. One hidden layer leads to probabilities."""

    features: NDArray[np.str_]
    embeddings: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def embedder(self, lexicon: Lexicon) -> Callable[[Sequence[str]], Floats]:
        """Maps folded words to a row each, and adds a last row of zeros that stands for no word."""
        rows = {feature: row for row, feature in enumerate(self.features.tolist())}
        nothing = np.zeros(self.embeddings.shape[1], np.float32)

        @lru_cache(maxsize=1 << 14)
        def embed(word: str) -> Floats:
            known = [rows[feature] for feature in lexicon.features(word) if feature in rows]
            vector: Floats = self.embeddings[known].sum(axis=0)
            return vector

        return lambda words: np.array([*map(embed, words), nothing])

    def activations(self, inputs: Floats) -> Floats:
        return np.maximum(inputs @ self.hidden + self.hidden_bias, 0)

    def probabilities(self, activations: Floats) -> Floats:
        logits: Floats = activations @ self.output + self.output_bias
        return (1 + np.tanh(logits / 2)) / 2

    def predict(self, vectors: Floats, slots: Ints, numbers: Floats) -> Floats:
        """A row for each row of `slots`, which picks words from `vectors` (-1: no word)."""
        words = vectors[slots].reshape(len(slots), slots.shape[1] * vectors.shape[1])
        return self.probabilities(self.activations(np.concatenate([words, numbers], axis=1)))
