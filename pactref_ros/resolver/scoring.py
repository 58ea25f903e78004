"""Gathers every kind of evidence about one mention, and weighs it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from pactref_ros.records import Scene
from pactref_ros.resolver import discourse, experience, space
from pactref_ros.resolver.concepts import ACCEPTABLE
from pactref_ros.resolver.description import Description, Term
from pactref_ros.resolver.discourse import Entry
from pactref_ros.resolver.experience import Experience, Grounding
from pactref_ros.resolver.pacts import Pacts
from pactref_ros.resolver.table import Layout, Looks, Mask, Vector, look_of
from pactref_ros.resolver.weights import FEATURES, ROW

LOOKS = slice(ROW[experience.FEATURES[0]], ROW[experience.FEATURES[-1]] + 1)
SPACE = slice(ROW[space.FEATURES[0]], ROW[space.FEATURES[-1]] + 1)
_HISTORY = ROW["not the other"]  # the rows before it come from pacts and discourse

_HISTORY_WHEN_LOCATED = 0.15  # who says where a piece lies does not rely on its name
_GROUNDINGS_KEPT = 2000


@dataclass(slots=True)
class Scored:
    features: Vector  # FEATURES by pieces
    contexts: Vector
    weights: Vector  # of each feature, in these contexts
    groundings: list[Grounding]
    supports: list[dict[int, float]]  # each term's pacts, by piece
    fit: Vector  # 0-1: how well the words fit each piece, taken literally or as agreed
    located_fit: Vector  # the same, with the words of place

    def probabilities(self, allowed: Mask | None = None) -> Vector:
        odds = self.weights @ self.features
        if allowed is not None:
            odds = np.where(allowed, odds, -np.inf)
        odds = np.exp(odds - odds.max())
        return odds / odds.sum()


class Scorer:
    """Holds the scene and the pacts. It does no work for a scene until words need it."""

    def __init__(self, knowledge: Experience, weights: Vector) -> None:
        self._experience = knowledge
        self._weights = weights
        self.pacts = Pacts()
        self._scene = Scene(())
        self._seen: list[tuple[object, ...]] = []
        self._looks = Looks(())
        self._stale = False
        self._layout: Layout | None = None
        self._groundings: dict[Term, Grounding] = {}

    def see(self, scene: Scene) -> None:
        if scene is not self._scene:
            self._scene, self._stale, self._layout = scene, True, None

    @property
    def looks(self) -> Looks:
        if self._stale:
            self._stale = False
            seen = list(map(look_of, self._scene.pieces))
            if seen != self._seen:
                looks = Looks(self._scene.pieces)
                if looks.replaces(self._looks):
                    self.pacts = Pacts()
                self._seen, self._looks, self._groundings = seen, looks, {}
        return self._looks

    def score(self, now: Entry, earlier: Sequence[Entry], lead: frozenset[str]) -> Scored:
        """`lead` holds the kinds of the words that came before the mention in its utterance."""
        said, looks = now.said, self.looks
        n = len(looks.ids)
        groundings = [self._grounded(term) for term in said.terms]
        history, supports = self.pacts.evidence(said, groundings, now.speaker, looks)
        history += discourse.evidence(earlier, now, bool(lead), looks)
        features = np.zeros((len(FEATURES), n))
        features.ravel()[: len(history)] = history
        for grounding in groundings:
            features[LOOKS] += grounding.rows
        fit = _fit(said, groundings, supports, n)
        for excluded in said.excluded:
            features[ROW["negated"]] += self._denoted(excluded, now, earlier)
            fit = fit * (1.001 - features[ROW["negated"]]).clip(0.001, 1)
        features[ROW["all fits"]] = fit
        if "other" in said.marks:
            fit = self._other(said, earlier, features, fit)
        located_fit = fit
        if said.is_located() and self._positions().any_known:
            landmarks = [
                [self._landmark(landmark, now, earlier) for landmark in relation.landmarks]
                for relation in said.relations
            ]
            features[SPACE], located_fit = space.evidence(self._positions(), said, fit, landmarks)
            features[:_HISTORY] *= _HISTORY_WHEN_LOCATED
        contexts = _contexts(now, lead, groundings, supports, looks)
        return Scored(
            features, contexts, self._weights @ contexts, groundings, supports, fit, located_fit
        )

    def _grounded(self, term: Term) -> Grounding:
        if term not in self._groundings:
            if len(self._groundings) > _GROUNDINGS_KEPT:
                self._groundings.clear()
            self._groundings[term] = self._experience.ground(term, self._looks)
        return self._groundings[term]

    def _positions(self) -> Layout:
        if self._layout is None:
            self._layout = Layout(self._scene)
        return self._layout

    def _aside(self, said: Description, now: Entry, earlier: Sequence[Entry]) -> Scored:
        """A phrase within the mention. With words of its own, it does not lean on the discourse."""
        entry = Entry(said, {}, now.time, now.speaker, landmark=False)
        return self.score(entry, () if said.terms else earlier, frozenset())

    def _landmark(self, said: Description, now: Entry, earlier: Sequence[Entry]) -> Vector:
        return self._aside(said, now, earlier).probabilities()

    def _denoted(self, said: Description, now: Entry, earlier: Sequence[Entry]) -> Vector:
        """0-1 for each piece: "not the red one" is about every red piece, "not that" about one."""
        scored = self._aside(said, now, earlier)
        if said.terms or said.is_located():
            if scored.fit.max() < ACCEPTABLE or (
                scored.located_fit.min() == scored.located_fit.max() and not said.values("colour")
            ):
                return np.zeros(len(scored.fit))
            return (scored.located_fit / scored.located_fit.max()) ** 2
        shown = earlier[-1].shown if earlier else None
        return np.array([name == shown for name in self._looks.ids], float)

    def _other(
        self, said: Description, earlier: Sequence[Entry], features: Vector, fit: Vector
    ) -> Vector:
        """ "The other one" is like what was last described, and is not the piece that was shown."""
        index = self._looks.index
        if not said.terms:
            last = next((entry.said for entry in reversed(earlier) if entry.said.terms), said)
            groundings = [self._grounded(term) for term in last.terms if term[0] != "label"]
            for grounding in groundings:
                features[LOOKS] += grounding.rows
                fit = fit if grounding.fit is None else fit * grounding.fit
        for entry in reversed(earlier):
            shown = index.get(entry.shown or "")
            if shown is not None and (not said.terms or fit[shown] >= ACCEPTABLE * fit.max()):
                fit = fit.copy()
                fit[shown] = 1e-6
                features[ROW["not the other"], shown] = 1.0
                if not said.terms:
                    features[ROW["negated"], shown] = 2.0
                break
        return fit if said.terms else fit / fit.max()


def _fit(
    said: Description, groundings: list[Grounding], supports: list[dict[int, float]], n: int
) -> Vector:
    """The best colour word times the best shape word; a word fits a piece that it has named."""
    by_kind: dict[str, Vector] = {}
    for (kind, _), grounding, support in zip(said.terms, groundings, supports, strict=True):
        if grounding.fit is not None:
            fit = grounding.fit
        elif support and not grounding.familiar:
            fit = np.full(n, 0.1)
        else:
            continue
        agreed = [i for i, strength in support.items() if strength > 1 and fit[i] < ACCEPTABLE]
        if agreed:
            fit = fit.copy()
            fit[agreed] = 1.0 if grounding.fit is None else ACCEPTABLE
        by_kind[kind] = np.maximum(by_kind[kind], fit) if kind in by_kind else fit
    return reduce(np.multiply, by_kind.values()) if by_kind else np.ones(n)


def _contexts(
    now: Entry,
    lead: frozenset[str],
    groundings: list[Grounding],
    supports: list[dict[int, float]],
    looks: Looks,
) -> Vector:
    said = now.said
    other = "other" in said.marks
    vague = (
        not other and all(grounding.fit is None for grounding in groundings) and not any(supports)
    )
    coined = vague and bool(groundings)
    return np.array([
        1.0, looks.noisy, vague and not coined, vague and not coined and not said.noun,
        now.landmark, "take" in lead, "next" in lead, "put" in lead, bool(lead), other, coined,
    ], float)  # fmt: skip
