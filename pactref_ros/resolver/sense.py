"""What a description's words say about each piece before any pact, discourse or position."""

from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np

from pactref_ros.resolver import experience
from pactref_ros.resolver.description import Term
from pactref_ros.resolver.experience import Grounding
from pactref_ros.resolver.table import Vector
from pactref_ros.resolver.weights import FEATURES, ROW

LOOKS = slice(ROW[experience.FEATURES[0]], ROW[experience.FEATURES[-1]] + 1)
CLEAR_LEAD = 0.35  # a piece fits alone if no other fits more than this well, relative to it

_COINED = 0.75  # rarity; others have used the word three times at most
_AGREED = 0.5  # how well a word fits a piece that it has named, whatever it means to others


class Sense:
    """It holds for as long as the pieces look the same."""

    def __init__(
        self, terms: Sequence[Term], groundings: list[Grounding], weights: Vector, n: int
    ) -> None:
        self._kinds = [kind for kind, _ in terms]
        self._n = n
        self.groundings = groundings
        self.grounded = any(grounding.fit is not None for grounding in groundings)
        self.unheard_of = bool(groundings) and all(
            g.rarity == 1 and g.fit is None for g in groundings
        )
        self.all_rare = bool(groundings) and all(g.rarity > _COINED for g in groundings)
        self.coined = self.all_rare and not self.grounded and any(len(v) > 2 for _, v in terms)
        self.fit = self._combined(grounding.fit for grounding in groundings)
        self.best_fit = float(self.fit.max())
        self.rarity = max((grounding.rarity for grounding in groundings), default=0.0)
        self.features = np.zeros((len(FEATURES), n))
        self.pulls: list[list[float]] = []  # of each term, against the average piece
        for grounding in groundings:
            self.features[LOOKS] += grounding.rows
            pull = weights[LOOKS] @ grounding.rows
            self.pulls.append((pull - pull.sum() / n).tolist())
        self.shaded = np.exp(2 * self.features[ROW["lightness"]])
        literal = self.fit * self.shaded
        rivals = literal > CLEAR_LEAD * literal.max()
        self.features[ROW["all fits"]] = self.fit
        self.only = int(literal.argmax()) if self.grounded and rivals.sum() == 1 else None
        if self.only is not None:
            self.features[ROW["only fit"], self.only] = 1.0

    def is_contested(self, supports: Sequence[dict[int, float]]) -> bool:
        """Whether pacts make the words fit another piece than the only one that they describe."""
        return any(
            i != self.only
            and all(
                i in support or grounding.fit is None or grounding.fit[i] >= 0.9
                for grounding, support in zip(self.groundings, supports, strict=True)
            )
            for each in supports
            for i in each
        )

    def agreed_fit(self, supports: Sequence[dict[int, float]]) -> Vector:
        """`fit`, where a word also fits each piece that the partner has called so."""
        if not any(supports):
            return self.fit
        fits = []
        for kind, grounding, support in zip(self._kinds, self.groundings, supports, strict=True):
            fit = grounding.fit
            if agreed := [i for i, strength in support.items() if strength > 1]:
                if grounding.rarity > 0.3 and (fit is None or kind == "word"):
                    fit = np.full(self._n, 0.15)  # a name, whichever other word it nearly spells
                    fit[agreed] = 1.0
                elif fit is not None:
                    fit = fit.copy()
                    fit[agreed] = np.maximum(fit[agreed], max(_AGREED, grounding.rarity))
            fits.append(fit)
        return self._combined(fits)

    def _combined(self, fits: Iterable[Vector | None]) -> Vector:
        """The best colour word, times the best shape word, times the best other word."""
        by_kind: dict[str, Vector] = {}
        for kind, fit in zip(self._kinds, fits, strict=True):
            if fit is not None:
                by_kind[kind] = np.maximum(by_kind[kind], fit) if kind in by_kind else fit
        return reduce(np.multiply, by_kind.values()) if by_kind else np.ones(self._n)
