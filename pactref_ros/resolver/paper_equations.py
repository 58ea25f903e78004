"""The conceptual pact model of Hough, Zarrieß, Kennington, Schlangen and Poesio (2024).

Each referent r has two language models: p_ex from other pairs' expressions, and p_pact from this
pair's so far. Probabilities are natural logarithms, in arrays whose last axis is the referents.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from pactref_ros.resolver.ngram import Lidstone, ngrams
from pactref_ros.settings import Settings

Array = NDArray[np.float64]

_WORD = re.compile(r"'?\w[\w'-]*")


class Hyperparameters(Settings, frozen=True):
    """The defaults are the optimum of the paper's Experiment 1."""

    n_ex: Annotated[int, Meta(description="Order of the experience models.", ge=1, le=9)] = 1
    k_ex: Annotated[float, Meta(description="Their add-k smoothing.", ge=1e-6, le=1e3)] = 0.9
    n_pact: Annotated[int, Meta(description="Order of the pact models.", ge=1, le=9)] = 1
    k_pact: Annotated[float, Meta(description="Their add-k smoothing.", ge=1e-6, le=1e3)] = 0.1
    lam: Annotated[float, Meta(description="Lambda: a stable pact's weight.", ge=0, le=1)] = 0.1
    stable: Annotated[int, Meta(description="Mentions until a pact is stable.", ge=1)] = 6


def bayesian_choice(p_ex: Array, p_pact: Array, lam: float, prior: Array) -> NDArray[np.intp]:
    """Equation 1: the index of the referent with the highest (p_ex + λ p_pact) p(r)."""
    with np.errstate(divide="ignore"):
        return np.argmax(np.logaddexp(p_ex, np.log(lam) + p_pact) + np.log(prior), axis=-1)


def lambda_r(o_r: Array, lam: float, stable: int) -> Array:
    """Equation 2: the pact's weight after `o_r` mentions, which rises from 0 to λ."""
    return lam - np.maximum(stable - o_r, 0) / stable * lam


def joint_score(p_ex: Array, p_pact: Array, weight: Array) -> Array:
    """Equation 3: (1 - λ_r) p_ex + λ_r p_pact, for the whole expression."""
    with np.errstate(divide="ignore"):
        return np.logaddexp(np.log1p(-weight) + p_ex, np.log(weight) + p_pact)


def z_scored_cross_entropy(score: Array, length: Array | int) -> Array:
    """Section 4.1: the negative log probability per word, relative to the other referents'."""
    entropy = -score / length
    centred = entropy - entropy.mean(axis=-1, keepdims=True)
    return centred / np.maximum(entropy.std(axis=-1, keepdims=True), 1e-9)


@lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[str, ...]:
    """As in the paper's transcripts, hyphens and apostrophes belong to their word."""
    return tuple(_WORD.findall(unicodedata.normalize("NFKC", text).lower()))


def bag_weight(words: Sequence[str]) -> float:
    """What a word counts in the pact model's bag, whose length includes the closing token."""
    return 1 / (len(words) + 1)


class Pacts:
    """p_pact and o_r for each referent. Both start empty."""

    def __init__(self, referents: int, settings: Hyperparameters) -> None:
        self._order = settings.n_pact
        self._models = [Lidstone(settings.k_pact) for _ in range(referents)]
        self.o_r = [0.0] * referents

    def p_pact(self, words: Sequence[str]) -> list[float]:
        grams = ngrams(words, self._order)
        return [sum(model.log_probabilities(grams)) for model in self._models]

    def teach(self, words: Sequence[str], referent: int, weight: float = 1.0) -> None:
        self._models[referent].add(ngrams(words, self._order), weight)
        self.o_r[referent] = max(self.o_r[referent] + weight, 0.0)
