"""Intervals and significance tests for accuracies."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import binomtest

_RESAMPLES = 4000


def mcnemar(first: Sequence[bool], second: Sequence[bool]) -> float:
    """The exact two-sided p that two systems are right equally often on the same items."""
    wins = sum(a and not b for a, b in zip(first, second, strict=True))
    losses = sum(b and not a for a, b in zip(first, second, strict=True))
    return float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0


def p_text(p: float) -> str:
    stars = "*" * sum(p <= level for level in (0.05, 0.01, 0.001))
    return f"< 0.001 {stars}" if p < 0.001 else f"{p:.3f} {stars}".rstrip()


def interval_text(low: float, high: float) -> str:
    return f"{100 * low:.1f} to {100 * high:.1f}"


def interval(counts: Sequence[tuple[int, int]], *, pooled: bool) -> tuple[float, float]:
    """95%, from each dialogue's (right, all).

    A pair's errors go together, so dialogues are resampled first and then their references.
    Wilson's interval is the least width: a bootstrap has none where nothing went wrong.
    """
    right, total = np.array(counts).T
    wilson = binomtest(int(right.sum()), int(total.sum())).proportion_ci(method="wilson")
    if len(counts) == 1:
        return float(wilson.low), float(wilson.high)
    chance = np.random.default_rng(0)
    drawn = chance.integers(len(counts), size=(_RESAMPLES, len(counts)))
    sizes = total[drawn]
    hits = chance.binomial(sizes, (right / total)[drawn])
    accuracies = hits.sum(axis=1) / sizes.sum(axis=1) if pooled else (hits / sizes).mean(axis=1)
    low, high = np.percentile(accuracies, [2.5, 97.5])
    return float(min(low, wilson.low)), float(max(high, wilson.high))
