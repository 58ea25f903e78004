"""A scene as arrays: what each piece looks like, and where it lies."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from pactref_ros.language.words import fold_phrase
from pactref_ros.records import COLOURS, Piece, Scene, likeliest
from pactref_ros.resolver.concepts import TYPICAL_RGB

Vector = NDArray[np.float64]
Mask = NDArray[np.bool_]

LAST_WORD = "~"  # marks the last word of a longer label

_RGB_SPREAD = 45.0  # how far a piece's colour may lie from the typical one, in 8-bit steps
_NOISY = 0.04  # mean probability that is not on the best label, above which a detector is noisy
_SMALLEST_SPAN = 0.6  # of the table; pieces that lie closer together do not stretch to fill it


class Looks:
    """Shapes and colours. They outlast positions, so that what words say of them can be kept."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.ids = [piece.id for piece in pieces]
        self.index = {name: i for i, name in enumerate(self.ids)}
        self.hidden = {piece.id for piece in pieces if not piece.visible}
        self.shapes = [piece.shapes() for piece in pieces]
        self.colours = [piece.colours() or _colours_of(piece.rgb) for piece in pieces]
        self.best_shapes = [likeliest(shapes) for shapes in self.shapes]
        self.best_colours = [likeliest(colours) for colours in self.colours]
        self.rgb = np.array([piece.rgb or (np.nan,) * 3 for piece in pieces], float).reshape(-1, 3)
        doubts = [1 - max(labels.values()) for labels in (*self.shapes, *self.colours) if labels]
        self.noisy = bool(doubts) and sum(doubts) / len(doubts) > _NOISY

    @cached_property
    def own_labels(self) -> dict[str, Vector]:
        """Labels such as "coffee mug", which only their own words can name, or the last one."""
        found: dict[str, Vector] = {}
        for i, labels in (*enumerate(self.shapes), *enumerate(self.colours)):
            for label, p in labels.items():
                for key in label_keys(label):
                    found.setdefault(key, np.zeros(len(self.ids)))[i] += p
        return found

    @cached_property
    def has_known_labels(self) -> bool:
        """Some piece has a colour, or a shape that is no label of the detector's own."""
        return any(self.colours) or not all(label_keys(s) for some in self.shapes for s in some)

    def replaces(self, earlier: "Looks") -> bool:
        """Most ids now stand for other pieces: a new table, or a tracker that started again."""
        changed = [
            self.best_shapes[self.index[name]] not in (shape, None)
            for name, shape in zip(earlier.ids, earlier.best_shapes, strict=True)
            if shape and name in self.index
        ]
        return sum(changed) > max(1, len(changed) / 2)

    @cached_property
    def tints(self) -> Vector:
        """Lightness and two axes of hue, about 0-1 apart; NaN without `rgb`."""
        red, green, blue = np.sqrt(self.rgb / 255).T
        return np.stack(
            [0.3 * red + 0.6 * green + 0.1 * blue, red - green, (red + green) / 2 - blue], 1
        )


class Layout:
    """Positions. A piece that has none is NaN, and so words of place say nothing about it."""

    def __init__(self, scene: Scene) -> None:
        points = np.array([(piece.x, piece.y) for piece in scene.pieces], float).reshape(-1, 2)
        self.known = np.isfinite(points).all(1)
        self.any_known = bool(self.known.any())
        self.points = np.where(self.known[:, None], np.clip(points, -10, 10), np.nan)
        self._aspect = min(max(scene.aspect or 1.0, 0.1), 10.0)

    @cached_property
    def centred(self) -> Vector:
        """From -1 to 1 across the part of the table that is in use; 0 where unknown."""
        low, high = self.points[self.known].min(0), self.points[self.known].max(0)
        missing = np.maximum(_SMALLEST_SPAN - (high - low), 0)
        middle = (low + high) / 2
        middle = np.clip(0.5, middle - missing / 2, middle + missing / 2)
        return np.where(self.known[:, None], (self.points - middle) * 2 / (high - low + missing), 0)

    @cached_property
    def offsets(self) -> tuple[Vector, Vector, Vector]:
        """x, y and distance from each piece (column) to each (row), in typical gaps."""
        x, y = self.points[:, 0] * self._aspect, self.points[:, 1]
        dx, dy = x[:, None] - x, y[:, None] - y
        distance = np.sqrt(dx * dx + dy * dy)
        distance[np.isnan(distance)] = np.inf
        np.fill_diagonal(distance, np.inf)
        nearest = np.sort(distance.min(1)[self.known])
        gap = float(np.clip(nearest[len(nearest) // 2], 0.02, 1.0))
        return np.nan_to_num(dx / gap), np.nan_to_num(dy / gap), np.maximum(distance / gap, 1e-6)


@lru_cache(maxsize=1 << 12)
def label_keys(label: str) -> tuple[str, ...]:
    """None for a letter or a colour that the lexicon knows."""
    words = fold_phrase(label)
    if len(label) <= 2 or label in COLOURS or not words:
        return ()
    has_head = len(words) > 1 and words[-1].isalpha()
    return "".join(words), *([LAST_WORD + words[-1]] if has_head else [])


def look_of(piece: Piece) -> tuple[object, ...]:
    return piece.id, piece.shape, piece.colour, piece.rgb, piece.visible


def _colours_of(rgb: tuple[float, float, float] | None) -> dict[str, float]:
    if rgb is None:
        return {}
    distances = ((np.array([TYPICAL_RGB[name] for name in COLOURS]) - rgb) ** 2).sum(1)
    weights = np.exp((distances.min() - distances) / (2 * _RGB_SPREAD**2))
    return dict(zip(COLOURS, (weights / weights.sum()).tolist(), strict=True))
