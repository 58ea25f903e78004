"""Gathers every kind of evidence about one mention, and weighs it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pactref_ros.records import Scene
from pactref_ros.resolver import discourse, novelty, space, wording
from pactref_ros.resolver.concepts import ACCEPTABLE, NO_FIT
from pactref_ros.resolver.description import Description, Term
from pactref_ros.resolver.discourse import Entry, State
from pactref_ros.resolver.experience import Experience
from pactref_ros.resolver.novelty import Echoes
from pactref_ros.resolver.pacts import Pacts
from pactref_ros.resolver.sense import LOOKS, Sense
from pactref_ros.resolver.table import Layout, Looks, Mask, Vector, look_of
from pactref_ros.resolver.weights import CONTEXTS, ROW, SLIPS

SPACE = slice(ROW[space.FEATURES[0]], ROW[space.FEATURES[-1]] + 1)
WORDING = slice(ROW[wording.FEATURES[0]], None)
_DISCOURSE = ROW[discourse.FEATURES[0]]
_HISTORY = ROW[discourse.FEATURES[-1]] + 1  # the rows before this come from pacts and discourse
_SALIENCE = slice(_DISCOURSE, ROW["just refused"])
_BY_TERMS = [row for row in range(_DISCOURSE) if row != ROW["refused"]]

_HISTORY_WHEN_LOCATED = 0.15  # who says where a piece lies does not rely on its name
_HISTORY_WHEN_PLAIN = 0.3  # nor does who describes a piece so that no other fits
_MISS_WHEN_AGREED = 0.3  # a word that the partner has used as a name was hardly misheard
_RENAMING = 3.5  # log-odds for the latest holder of a coined name
_DENOTES = 0.6  # probability from which "not the mug" is about one piece
_SENSES_KEPT = 1000


@dataclass(slots=True)
class Scored:
    features: Vector  # FEATURES by pieces
    contexts: tuple[bool, ...]
    weights: Vector  # of each feature, in these contexts
    sense: Sense
    supports: list[dict[int, float]]  # each term's pacts, by piece
    narrowing: Vector | None = None  # 0-1: what places and negation leave over
    settled: Sequence[int] = ()  # the pieces whose own name this is
    by_stem: dict[str, Vector] | None = None  # what each word says for pieces' own labels

    def probabilities(self, allowed: Mask | None = None) -> Vector:
        odds = self.weights @ self.features
        if allowed is None:
            odds = np.exp(odds - odds[odds.argmax()])
            return odds * ((1 - SLIPS) / odds.sum()) + SLIPS / len(odds)
        odds = np.exp(np.where(allowed, odds - odds[allowed].max(), -np.inf))
        return (1 - SLIPS) * odds / odds.sum() + SLIPS * allowed / allowed.sum()

    def fit(self) -> Vector:
        """0-1: how well the colours, shapes and names fit each piece."""
        return self.sense.agreed_fit(self.supports)

    def literal(self) -> Vector:
        """The same for everything that was said. Only ratios between pieces have a meaning."""
        fit = self.fit() * self.sense.shaded
        return fit if self.narrowing is None else fit * self.narrowing

    def narrow(self, by: Vector) -> None:
        self.narrowing = by if self.narrowing is None else self.narrowing * by


class Scorer:
    """Holds the scene and the pacts. It does no work for a scene until words need it."""

    def __init__(
        self, experience: Experience, bags: wording.Wording, echoes: Echoes, weights: Vector
    ) -> None:
        self._wording = bags
        self.echoes = echoes
        self._experience = experience
        self._weights = weights
        self._in_context: dict[tuple[bool, ...], Vector] = {}
        self.pacts = Pacts()
        self._scene = Scene(())
        self._seen: list[tuple[object, ...]] = []
        self._looks = Looks(())
        self._stale = False
        self._layout: Layout | None = None
        self._senses: dict[tuple[Term, ...], Sense] = {}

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
                self._seen, self._looks, self._senses = seen, looks, {}
        return self._looks

    def score(
        self, now: Entry, earlier: State, lead: frozenset[str], allowed: Mask | None = None
    ) -> Scored:
        """`lead` holds the kinds of the words that came before the mention in its utterance."""
        said, looks = now.said, self.looks
        sense = self._sense(said)
        history, supports, settled, refused = self.pacts.evidence(said, sense.groundings, looks)
        history += [0.0] * (len(novelty.FEATURES) * len(looks.ids))  # filled in below
        vague = not sense.grounded and not any(supports)
        # A name that nobody has heard before is no way of going on about the same piece.
        if not (vague and sense.coined and said.article):
            history += earlier.evidence(now, bool(lead), looks)
        features = sense.features.copy()
        features.ravel()[: len(history)] = history
        if sense.only is not None and not sense.is_contested(supports):
            features[_DISCOURSE:_HISTORY] *= _HISTORY_WHEN_PLAIN
            features[ROW["sounds like"]] *= _HISTORY_WHEN_PLAIN
            features[ROW["other words"]] *= _HISTORY_WHEN_PLAIN
        elif sense.all_rare and said.article and any(supports):
            features[_SALIENCE] *= _HISTORY_WHEN_PLAIN
        vague = vague and "other" not in said.marks
        contexts = (
            True, looks.noisy, vague, vague and said.is_pronoun(), now.landmark, "take" in lead,
            "next" in lead, "put" in lead, bool(lead),
        )  # fmt: skip
        scored = Scored(features, contexts, self._weights_in(contexts), sense, supports)
        if sense.rarity and any(
            s for g, s in zip(sense.groundings, supports, strict=True) if g.rarity
        ):
            features[ROW["near miss"]] *= _MISS_WHEN_AGREED
        if sense.coined and not any(supports):
            features[ROW["nameless"]] = [piece not in self.pacts.history for piece in looks.ids]
        if not self.echoes.by_rarity:
            features[ROW["rare word's owner"]] = 0.0
            features[ROW["weighted history"]] = self.echoes.shares(
                said, supports, self.pacts, looks
            )
        by_wording = self._wording.applies(looks)
        if by_wording:
            self._by_wording(scored, said)
            settled = settled if sense.rarity > 0.5 else []
        if settled:
            self._settle(scored, settled)
        if sense.rarity == 1 and not by_wording and (rivals := self._of_other_colour(said, sense)):
            features[:_HISTORY, rivals] = 0.0
            features[ROW["refused"], rivals], refused = 1.0, True
        if refused:
            scored.narrow(1 - 0.9 * features[ROW["refused"]])
        for excluded in said.excluded:
            denoted = self._denoted(excluded, now, earlier)
            features[ROW["negated"]] += denoted
            scored.narrow(1.001 - denoted)
        if "other" in said.marks:
            self._other(scored, said, earlier)
        elif "same" in said.marks and not said.terms:
            features[ROW["the same"]] = [earlier.target.get(piece, 0.0) for piece in looks.ids]
        if said.is_located() and self._positions().any_known:
            self._locate(scored, now, earlier, allowed)
        return scored

    def _sense(self, said: Description) -> Sense:
        terms = tuple(said.terms)
        if terms not in self._senses:
            if len(self._senses) > _SENSES_KEPT:
                self._senses = {}
            weights = self._weights_in((True, self._looks.noisy) + (False,) * (len(CONTEXTS) - 2))
            kinds = {kind for kind, _ in terms}
            groundings = [self._experience.ground(term, self._looks, kinds) for term in terms]
            self._senses[terms] = Sense(terms, groundings, weights, len(self._looks.ids))
        return self._senses[terms]

    def _weights_in(self, contexts: tuple[bool, ...]) -> Vector:
        if contexts not in self._in_context:
            self._in_context[contexts] = self._weights @ contexts
        return self._in_context[contexts]

    def _positions(self) -> Layout:
        if self._layout is None:
            self._layout = Layout(self._scene)
        return self._layout

    def _settle(self, scored: Scored, settled: list[int]) -> None:
        """A settled name wins over its earlier holders, and over what its words mean to others."""
        sense = scored.sense
        if len(settled) > 1 and sense.rarity > 0.5:  # which twin has it, no recent mention can tell
            scored.features[_SALIENCE] = 0.0
        for i in settled:
            misfit = sense.fit[i] < ACCEPTABLE * sense.best_fit
            if misfit:
                odds = [sum(pulls) for pulls in zip(*sense.pulls, strict=True)]
                scored.features[ROW["settled"], i] = max(odds) - odds[i]
            if sense.rarity > 0.5:
                scored.features[ROW["settled"], i] += _RENAMING
            if sense.rarity > 0.5 or sense.fit[i] < sense.best_fit / 2:
                scored.settled = settled

    def _of_other_colour(self, said: Description, sense: Sense) -> list[int]:
        """Where no colours are detected, "the red mug" still rules that piece out as the blue."""
        colours = {
            term
            for term, grounding in zip(said.terms, sense.groundings, strict=True)
            if term[0] == "colour" and grounding.fit is None
        }
        rivals = []
        for i, piece in enumerate(self._looks.ids if colours else ()):
            history = self.pacts.history.get(piece, ())
            called = {term for past in history for term in past.said.terms if term[0] == "colour"}
            if called and called.isdisjoint(colours):
                rivals.append(i)
        return rivals

    def _by_wording(self, scored: Scored, said: Description) -> None:
        """The wording holds every term, so what pacts say of single terms would count twice."""
        placed = said.is_located() and self._positions().any_known
        if placed or not said.words or _only_excludes(said):
            said.words = tuple(said.terms.values())  # a place or a rival must not become its name
        scored.features[_BY_TERMS] = 0.0
        scored.features[WORDING], scored.by_stem = self._wording.evidence(
            said.words, self.pacts, self._looks
        )

    def _locate(self, scored: Scored, now: Entry, earlier: State, allowed: Mask | None) -> None:
        landmarks = []
        for relation in now.said.relations:
            asides = [self._aside(landmark, now, earlier) for landmark in relation.landmarks]
            present = [a for a in asides if self._looks.noisy or a.fit().max() >= NO_FIT]
            beliefs = [aside.probabilities() for aside in present]
            if not relation.landmarks and (shown := self._shown(earlier)).any():
                beliefs = [shown]
            landmarks.append(beliefs)
        layout = self._positions()
        rows, narrowing = space.evidence(layout, now.said, scored.literal(), landmarks, allowed)
        scored.features[SPACE] = rows
        scored.features[:_HISTORY] *= _HISTORY_WHEN_LOCATED
        scored.settled = []
        scored.narrow(narrowing)

    def _aside(self, said: Description, now: Entry, earlier: State) -> Scored:
        """A phrase within the mention. With words of its own, it does not lean on the discourse."""
        entry = Entry(said, {}, now.time, now.speaker, landmark=False)
        return self.score(entry, State() if said.terms else earlier, frozenset())

    def _shown(self, earlier: State) -> Vector:
        shown = earlier.entries[0].shown if earlier.entries else None
        return np.array([piece == shown for piece in self._looks.ids], float)

    def _denoted(self, said: Description, now: Entry, earlier: State) -> Vector:
        """0-1 for each piece: "not the red one" is about every red piece, "not that" about one."""
        if not said.terms and not said.is_located():
            return self._shown(earlier)
        scored = self._aside(said, now, earlier)
        literal = scored.literal()
        if scored.by_stem and not scored.sense.grounded:
            likely = scored.probabilities()
            return likely * (_only_excludes(now.said) and likely.max() > _DENOTES)
        if scored.fit().max() < ACCEPTABLE or not (scored.sense.grounded or np.ptp(literal)):
            return np.zeros(len(literal))
        return (literal / literal.max()) ** 2

    def _other(self, scored: Scored, said: Description, earlier: State) -> None:
        """Not the piece that was shown. Said alone, it is like what was last described."""
        fit = scored.fit()
        if not said.terms:
            like = self._sense(next((e.said for e in earlier.entries if e.said.terms), said))
            scored.features[LOOKS] = like.features[LOOKS]
            scored.narrow(like.fit)
        fitting = (
            i
            for entry in earlier.entries[: 1 if said.terms else 2]
            if (i := self._looks.index.get(entry.shown or "")) is not None
            and fit[i] >= ACCEPTABLE * fit.max()
        )
        shown = next(fitting, None)
        if shown is not None and (not said.terms or (fit >= ACCEPTABLE * fit[shown]).sum() > 1):
            scored.features[ROW["not the other"], shown] = 1.0 if said.terms else 3.0
            scored.narrow(np.where(np.arange(len(fit)) == shown, 1e-6, 1.0))


def _only_excludes(said: Description) -> bool:
    """As "not the mug" does. A longer text with a "not" in it still describes its piece."""
    return not said.terms and any(
        len(said.words) <= rival.end - rival.at + 2 for rival in said.excluded
    )
