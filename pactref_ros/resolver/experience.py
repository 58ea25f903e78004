"""What words say about shapes and colours, counted over other people's descriptions.

A colour word is grounded in colour alone and any other word in shape alone. In one box of pieces
the two go together, and a model that mixed them would fail on the next box.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field

import numpy as np

from pactref_ros.records import COLOURS, SHAPES
from pactref_ros.resolver.concepts import (
    ACCEPTABLE,
    COLOUR_FITS,
    SHAPE_FITS,
    TYPICAL_RGB,
    colour_fits,
)
from pactref_ros.resolver.description import Description, Term
from pactref_ros.resolver.table import Looks, Vector

FEATURES = (
    "colour fits", "colour learned", "tint", "lightness", "shape fits", "shape learned",
    "word learned", "near miss",
)  # fmt: skip
(_COLOUR, _COLOUR_LEARNED, _TINT, _LIGHTNESS, _SHAPE, _SHAPE_LEARNED, _WORD, _NEAR) = range(8)

_MISFIT = 0.01  # how well a word fits a label that it has nothing to do with
_UNKNOWN = 0.1  # and a piece that has no label, or one without experience
_PRIOR_USES = 8.0  # the lexicon weighs as much as this many uses for each label
_OTHER_DETECTOR = 0.15  # weight of counts from clear scenes in noisy ones, and the reverse
_UNSEEN_USES = 0.3
_WORD_SHRINKAGE = 3.0  # uses of a word that are taken to be spread evenly
_COMMON_USES = 10.0  # a word that others used this often is half as rare as a new one
_PER_LETTER = 0.15  # how much less likely a mishearing is for each further wrong letter
_SHORTEST_MISS = 4  # letters
_TINT_USES = 8.0  # fewer uses of a colour term say nothing about its tints

Tally = dict[str, float]


@dataclass
class Counts:
    """Plain sums, so that the counts of several dialogues add up."""

    # "clear" or "noisy", then a term as "colour:blue" or a total as "colour", then the label.
    uses: dict[str, dict[str, Tally]] = field(default_factory=lambda: {"clear": {}, "noisy": {}})
    # By colour term, in noisy scenes: the sum of the outer products of (1, *tint).
    tints: dict[str, list[list[float]]] = field(default_factory=dict)
    # By language and label, for objects that are no pentominoes: see wording.py.
    wording: dict[str, Tally] = field(default_factory=dict)

    def __post_init__(self) -> None:
        square = all(np.shape(moments) == (4, 4) for moments in self.tints.values())
        if self.uses.keys() != {"clear", "noisy"} or not square:
            raise ValueError("its counts are incomplete")

    def count(self, said: Description, looks: Looks, piece: int, lang: str) -> None:
        uses = self.uses["noisy" if looks.noisy else "clear"]
        _add(uses.setdefault("word", {}), looks.shapes[piece])
        for kind, value in said.terms:
            if kind in ("colour", "shade") and looks.noisy and np.isfinite(looks.rgb[piece]).all():
                tint = np.append(1.0, looks.tints[piece])
                for name in {value, value.split()[-1]}:
                    self._add_tints(name, np.outer(tint, tint))
            if kind == "colour":
                for name in {value, value.split()[-1]}:
                    _add(uses.setdefault(f"colour:{name}", {}), looks.colours[piece])
                _add(uses.setdefault(kind, {}), looks.colours[piece])
            elif kind == "shape":
                _add(uses.setdefault(f"shape:{value}", {}), looks.shapes[piece])
                _add(uses.setdefault(kind, {}), looks.shapes[piece])
            elif kind == "word":
                _add(uses.setdefault(f"{lang}:{value}", {}), looks.shapes[piece])

    @classmethod
    def total(cls, parts: Iterable["Counts"]) -> "Counts":
        total = cls()
        for part in parts:
            for detector, uses in part.uses.items():
                for key, tally in uses.items():
                    _add(total.uses[detector].setdefault(key, {}), tally)
            for label, tally in part.wording.items():
                _add(total.wording.setdefault(label, {}), tally)
            for name, moments in part.tints.items():
                total._add_tints(name, np.array(moments))
        return total

    def rounded(self) -> "Counts":
        """Without the digits and crumbs that would only fill the file."""
        return Counts(
            {
                detector: {
                    key: {label: round(n, 2) for label, n in tally.items() if n >= 0.02}
                    for key, tally in uses.items()
                }
                for detector, uses in self.uses.items()
            },
            {name: np.round(moments, 6).tolist() for name, moments in self.tints.items()},
            {
                label: {key: round(n, 2) for key, n in tally.items()}
                for label, tally in self.wording.items()
            },
        )

    def _add_tints(self, name: str, moments: Vector) -> None:
        self.tints[name] = (moments + self.tints.get(name, 0.0)).tolist()


@dataclass(frozen=True, slots=True)
class Grounding:
    """What one term says about each piece of a scene."""

    rows: Vector  # FEATURES by pieces
    fit: Vector | None  # 0-1 by the lexicon alone; None for a word that it does not know
    expected: list[float]  # probability that a description of the piece holds the term
    rarity: float = 0.0  # up to 1, for a word that neither the lexicon nor experience knows
    unusualness: float = 0.0  # up to 1, for a colour or shape that nobody in training spoke of


class Experience:
    def __init__(
        self, counts: Counts, lang: str, nearest: Callable[[str], Sequence[tuple[Term, int]]]
    ) -> None:
        self._counts = counts
        self._lang = lang
        self._nearest = nearest
        self._by_label: dict[tuple[Term, bool], tuple[Tally, float]] = {}
        self._densities = {
            name: _density(np.array(moments))
            for name, moments in counts.tints.items()
            if moments[0][0] >= _TINT_USES
        }

    def ground(self, term: Term, looks: Looks, beside: Set[str]) -> Grounding:
        """`beside`: the kinds of the other terms. Beside a colour, no word is a misheard one."""
        kind, value = term
        rows = np.zeros((len(FEATURES), len(looks.ids)))
        if kind == "shade":
            rows[_LIGHTNESS] = _lightness(looks, value)
            if looks.noisy:
                rows[_TINT] = self._tint(value, looks)
            return Grounding(rows, None, [0.05] * len(looks.ids))
        if kind == "word":
            return self._ground_word(term, looks, rows, beside)
        if kind == "label":
            # "The other one" repeats an earlier description, whose piece may have gone.
            fit = looks.own_labels.get(value, np.zeros(len(looks.ids))).clip(_MISFIT, 1)
            rows[_SHAPE] = rows[_SHAPE_LEARNED] = np.log(fit)
            return Grounding(rows, fit, (fit / 2).tolist())
        if not any(looks.colours if kind == "colour" else looks.shapes):
            return Grounding(rows, None, [_UNSEEN_USES / 1000] * len(looks.ids), 1.0)  # a mere name
        fit = _fit(term, looks)
        expected = self._expected(term, looks)
        first = _COLOUR if kind == "colour" else _SHAPE
        rows[first], rows[first + 1] = np.log(fit), np.log(expected)
        if kind == "colour":
            *shade, base = value.split()
            if shade:
                rows[_LIGHTNESS] = _lightness(looks, shade[0], fit)
            if looks.noisy:
                rows[_TINT] = self._tint(value if value in self._densities else base, looks)
        return Grounding(rows, fit, expected.tolist(), unusualness=self._rarity(f"{kind}:{value}"))

    def _rarity(self, key: str) -> float:
        uses = sum(sum(by_key.get(key, {}).values()) for by_key in self._counts.uses.values())
        lang, _, stem = key.partition(":")
        uses += self._counts.wording.get(f"{lang}:", {}).get(stem, 0.0)
        return 1 / (1 + uses / _COMMON_USES)

    def _ground_word(self, term: Term, looks: Looks, rows: Vector, beside: Set[str]) -> Grounding:
        stem, fit = term[1], None
        rarity = self._rarity(f"{self._lang}:{stem}")
        if self._counts.wording and not looks.has_known_labels:  # wording.py speaks for these
            return Grounding(rows, None, [_UNSEEN_USES / 1000] * len(looks.ids), rarity)
        expected = self._expected(term, looks)
        rows[_WORD] = np.log(expected)
        if near := [miss for miss in self._nearest(stem) if miss[0][0] not in beside]:
            fits = [_fit(meant, looks) * _PER_LETTER ** (missed - 1) for meant, missed in near]
            rows[_NEAR] = np.log(_UNKNOWN / 2 + np.max(fits, 0))
            # Short words are a letter away from many names that people may coin.
            if len(stem) >= _SHORTEST_MISS and np.max(fits) > 2 * _PER_LETTER:
                fit = np.maximum(np.max(fits, 0), ACCEPTABLE)
        return Grounding(rows, fit, expected.tolist(), rarity)

    def _expected(self, term: Term, looks: Looks) -> Vector:
        key = term, looks.noisy
        if key in self._by_label:
            by_label, otherwise = self._by_label[key]
        else:
            by_label, otherwise = self._probabilities(*key)
            if by_label:
                self._by_label[key] = by_label, otherwise
        return _averaged(
            looks.colours if term[0] == "colour" else looks.shapes, by_label, otherwise
        )

    def _probabilities(self, term: Term, noisy: bool) -> tuple[Tally, float]:
        """P(term | label), and the same for a piece of which nothing is known."""
        kind, value = term
        totals = self._tally(kind, noisy)
        uses = self._tally(f"{self._lang if kind == 'word' else kind}:{value}", noisy)
        if kind == "word":
            used = sum(uses.values())
            overall = (used + _UNSEEN_USES) / (sum(totals.values()) + 1000)
            if not used:
                return {}, overall
            pseudo = _WORD_SHRINKAGE / len(SHAPES) / overall
            return {
                label: (uses.get(label, 0.0) + pseudo * overall) / (total + pseudo)
                for label, total in totals.items()
            }, overall
        fits = colour_fits(value) if kind == "colour" else SHAPE_FITS[value]
        share = 0.1 if " " in value else 0.5  # of a label's descriptions, for a term that fits
        by_label = {
            label: (uses.get(label, 0.0) + _PRIOR_USES * share * fits.get(label, _MISFIT))
            / (totals.get(label, 0.0) + _PRIOR_USES)
            for label in {*(COLOURS if kind == "colour" else SHAPES), *totals}
        }
        return by_label, _UNKNOWN * max(by_label.values())

    def _tally(self, key: str, noisy: bool) -> Tally:
        own, other = ("noisy", "clear") if noisy else ("clear", "noisy")
        tally = dict(self._counts.uses[own].get(key, {}))
        _add(tally, self._counts.uses[other].get(key, {}), _OTHER_DETECTOR)
        return tally

    def _tint(self, name: str, looks: Looks) -> Vector | float:
        """Log-probability of the term among all colour terms, given each piece's `rgb`."""
        if name not in self._densities:
            return 0.0
        plain = [
            density
            for key, density in self._densities.items()
            if key in COLOUR_FITS and " " not in key
        ]
        if not plain:
            return 0.0
        everything = sum(density(looks.tints) for density in plain)
        return np.nan_to_num(
            np.log(0.01 + self._densities[name](looks.tints) / everything), nan=-2.0
        )


def _add(tally: Tally, more: Mapping[str, float], weight: float = 1.0) -> None:
    for label, count in more.items():
        tally[label] = tally.get(label, 0.0) + weight * count


def _averaged(labels: list[Tally], by_label: Mapping[str, float], otherwise: float) -> Vector:
    return np.array([
        sum(p * by_label.get(label, otherwise) for label, p in piece.items()) or otherwise
        for piece in labels
    ])  # fmt: skip


def _fit(term: Term, looks: Looks) -> Vector:
    kind, value = term
    if kind == "colour":
        return _averaged(
            looks.colours, dict.fromkeys(COLOURS, _MISFIT) | colour_fits(value), _UNKNOWN
        )
    return _averaged(looks.shapes, dict.fromkeys(SHAPES, _MISFIT) | SHAPE_FITS[value], _UNKNOWN)


def _lightness(looks: Looks, shade: str, fit: Vector | None = None) -> Vector:
    """0 for the lightest or darkest piece that fits, down to -1 for those clearly less so."""
    typical = [TYPICAL_RGB.get(name or "", (np.nan,) * 3) for name in looks.best_colours]
    rgb = np.where(np.isnan(looks.rgb), typical, looks.rgb)
    level = rgb @ (0.3, 0.6, 0.1) / (255 if shade == "light" else -255)
    known = ~np.isnan(level) & (True if fit is None else fit >= 0.3 * fit.max())
    if not known.any():
        return np.zeros(len(level))
    return np.nan_to_num(-np.tanh(np.maximum(level[known].max() - level, 0) / 0.2), nan=-0.5)


def _density(moments: Vector) -> Callable[[Vector], Vector]:
    """A heavy-tailed bell around a term's tints, scaled by its uses."""
    uses = moments[0, 0]
    mean = moments[0, 1:] / uses
    covariance = moments[1:, 1:] / uses - np.outer(mean, mean) + 3e-4 * np.eye(3)
    whitening = np.linalg.cholesky(np.linalg.inv(0.5 * covariance))
    height = uses / math.sqrt(np.linalg.det(covariance))
    return lambda tints: height * (1 + (((tints - mean) @ whitening) ** 2).sum(1) / 4) ** -3.5
