"""Snaps five squares to a picture's edges, and says how well they explain it.

Everything works on a batch of placements at once, because NumPy's cost is mostly per call.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np

from pactref_ros.vision.picture import length
from pactref_ros.vision.shapes import GEOMETRY, Shape

# Each side of each cell on the outline is probed across, at three places. Lengths are in cells.
_ALONG = np.array([-0.27, 0.0, 0.27], np.float32)
_STEP = 0.08
_ACROSS = np.arange(-5, 6, dtype=np.float32) * _STEP
_OFFSETS = _ACROSS[1:-1, None, None]
_PROBES = 36
BAR = list(GEOMETRY).index("I")
_SETTLED = 0.06  # a step after which another would change nothing
_FAINT = 3.0  # a change of colour that is as likely noise as an edge
_SIDE_WEIGHTS = np.array([0.7 / 12 + 0.15] * 2 + [0.7 / 12] * 10)  # from the weakest up
_COVERED = 0.78  # the most that a piece scores with one of its inner cells covered
# How firmly a step of fitting is held back: shift, scale and turn hardly, stretch and shear much.
_DAMPING = np.diag([0.3, 0.3, 2.0, 0.5, 25.0, 25.0]).astype(np.float32)

Colours = Callable[[np.ndarray, np.ndarray], np.ndarray]  # at pixels x and y


class Fits(NamedTuple):
    """Placements of shapes in a picture, one in each row."""

    shape: np.ndarray  # (n,) number in GEOMETRY
    matrix: np.ndarray  # (n, 2, 2) from cells to pixels
    centre: np.ndarray  # (n, 2)
    sides: np.ndarray  # (n, 12) 0-1: how clearly an edge runs along each side
    leaks: np.ndarray  # (n, 12) whether the same colour goes on beyond each side
    plain: np.ndarray  # (n,) 0-1: how much of the inside has one colour

    @classmethod
    def guessed(cls, shape: object = (), matrix: object = (), centre: object = ()) -> "Fits":
        numbers = np.array(shape, int)
        return cls(
            numbers,
            np.array(matrix, np.float32).reshape(-1, 2, 2),
            np.array(centre, np.float32).reshape(-1, 2),
            np.zeros((len(numbers), 12), np.float32),
            np.zeros((len(numbers), 12), bool),
            np.zeros(len(numbers), np.float32),
        )

    @classmethod
    def joined(cls, batches: Sequence["Fits"]) -> "Fits":
        return cls(*(np.concatenate(column) for column in zip(*batches, strict=True)))

    def take(self, rows: np.ndarray | list[int]) -> "Fits":
        return Fits(*(column[rows] for column in self))

    def moved(self, shift: Sequence[float]) -> "Fits":
        return self._replace(centre=self.centre + np.array(shift, np.float32))

    @property
    def number(self) -> int:
        return len(self.shape)

    @property
    def cell(self) -> np.ndarray:
        """The width of a cell in pixels."""
        m = self.matrix
        return np.sqrt(np.abs(m[:, 0, 0] * m[:, 1, 1] - m[:, 0, 1] * m[:, 1, 0]))

    @property
    def score(self) -> np.ndarray:
        """0-1: how well five squares explain the pixels."""
        # A bar's two ends alone tell it from a stretch of rail.
        ends = np.where(self.shape == BAR, self.sides[:, _BAR_ENDS].min(axis=1), 1)
        return np.sort(self.sides, axis=1) @ _SIDE_WEIGHTS * self.plain * (0.7 + 0.3 * ends)

    def place(self, points: np.ndarray) -> np.ndarray:
        """Pixels of points that are given for each shape, as (12, k, 2)."""
        return points[self.shape] @ self.matrix.transpose(0, 2, 1) + self.centre[:, None]

    def mask(self, size: tuple[int, int], shrink: int = 1) -> np.ndarray:
        """1 on the placements, in an image of this size whose pixels are `shrink` times as wide."""
        mask = np.zeros(size[::-1], np.uint8)
        for outline in ((self.place(_OUTLINES) + 0.5) / shrink).astype(np.int32):
            cv2.fillPoly(mask, [outline], (1,))
        return mask


def _sides(shape: Shape) -> list[tuple[int, tuple[int, int]]]:
    """Twelve for every shape. The P has ten, so the two at its notch count twice."""
    inmost = sorted(shape.sides, key=lambda s: np.hypot(*(shape.cells[s[0]] + np.array(s[1]) / 2)))
    return shape.sides + inmost[: 12 - len(shape.sides)]


def _joints(cells: np.ndarray) -> list[np.ndarray]:
    """Three points across each of four joints between cells."""
    pairs = [(a, b) for a, b in combinations(cells, 2) if np.hypot(*(a - b)) < 1.1]
    return [a + share * (b - a) for a, b in pairs[:4] for share in (0.43, 0.5, 0.57)]


CELLS = np.array([shape.cells for shape in GEOMETRY.values()], np.float32)
_OUTLINES = np.array(
    [np.pad(s.outline, ((0, 12 - len(s.outline)), (0, 0)), "edge") for s in GEOMETRY.values()]
)
_JOINTS = np.array([_joints(cells) for cells in CELLS], np.float32)
_OWNERS = np.array([[cell for cell, _ in _sides(shape)] for shape in GEOMETRY.values()])
_OUTWARD = np.array([[way for _, way in _sides(shape)] for shape in GEOMETRY.values()], np.float32)
_BAR_ENDS = np.flatnonzero(_OUTWARD[BAR, :, 1])
# Cells without which the other four would fall apart, and so show that it is there.
_INNER = np.array([np.bincount(owners, minlength=5) <= 2 for owners in _OWNERS])
_INNER[list(GEOMETRY).index("P")] = False
MIDDLES = np.take_along_axis(CELLS, _OWNERS[..., None], axis=1) + _OUTWARD / 2
BESIDE = MIDDLES + 0.45 * _OUTWARD  # a point outside each side
_TANGENTS = _OUTWARD[..., ::-1] * np.array([-1, 1], np.float32)
_POINTS = (MIDDLES[:, :, None] + _TANGENTS[:, :, None] * _ALONG[:, None]).reshape(12, _PROBES, 2)
_NORMALS = _OUTWARD.repeat(3, axis=1)
_SPOTS = np.array([(x, y) for x in _ALONG for y in _ALONG])
INSIDE = (CELLS[:, :, None] + _SPOTS).reshape(12, 45, 2)
CORE = (CELLS[:, :, None] + _SPOTS / 2).reshape(12, 45, 2)  # clear of edges and side faces
# The shift that best explains how far each side is out, allowing for all being out alike.
_SHIFTS = np.linalg.pinv(np.insert(_OUTWARD, 2, 1, axis=2))[:, :2]
# How each of a step's six parameters moves each probe along its normal.
_GENERATORS = np.array(
    [[[1, 0], [0, 1]], [[0, -1], [1, 0]], [[1, 0], [0, -1]], [[0, 1], [1, 0]]], np.float32
)
_JACOBIANS = np.concatenate(
    [_NORMALS, np.einsum("spi,gij,spj->spg", _NORMALS, _GENERATORS, _POINTS)], axis=2
)


def refine(colours: Colours, fits: Fits, steps: int = 2) -> Fits:
    """Move each placement onto the nearest edges, and score it there."""
    if not fits.number:
        return fits
    for _ in range(steps):
        inside = colours(*fits.place(INSIDE).transpose(2, 0, 1))
        cells = np.sort(inside.reshape(-1, 5, 9, 3), axis=2)[:, :, 4]
        distance = _probe(colours, fits, cells)
        offset, rise = _edge(distance)
        grain = length(inside.reshape(-1, 5, 9, 3) - cells[:, :, None]).reshape(-1, 45)
        noise = _FAINT + np.sort(grain, axis=1)[:, 22:23]
        clarity = rise**2 / (rise**2 + noise**2)
        fits, miss = _step(fits, offset, clarity)
        if np.abs(offset - miss).max() < _SETTLED:
            break
    fits = _onto_top(fits, distance, offset, noise)
    support = clarity / (1 + (miss / 0.17) ** 4)
    sides = support.reshape(-1, 12, 3).mean(axis=2) * _square(fits)[:, None]
    beyond = distance[-2].reshape(-1, 12, 3)
    alike = np.clip(0.3 * np.sort(distance[-2], axis=1)[:, 27], 5, 12)
    leaks = (beyond < alike[:, None, None]).sum(axis=2) >= 2
    contrast = np.sort(rise, axis=1)[:, _PROBES // 2, None]
    allowed = contrast * np.where(leaks.any(axis=1, keepdims=True), 0.5, 0.7)
    even = _evenness(inside, cells, contrast) * _unruled(colours, fits, cells, allowed)
    return _scored(colours, fits._replace(sides=sides, leaks=leaks), cells, even)


def _probe(colours: Colours, fits: Fits, cells: np.ndarray) -> np.ndarray:
    """How far the colour is from its cell's, as (step outward, placement, probe)."""
    points = fits.place(_POINTS)
    normals = _NORMALS[fits.shape] @ fits.matrix.transpose(0, 2, 1)
    x, y = (points[..., k] + _ACROSS[:, None, None] * normals[..., k] for k in (0, 1))
    own = cells[np.arange(fits.number)[:, None], _OWNERS[fits.shape].repeat(3, axis=1)]
    return length(colours(x, y) - own)


def _edge(distance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where along each probe the colour changes most steeply, and by how much."""
    rise = np.maximum(distance[2:] - distance[:-2], 0)
    # Of two edges prefer the inner: beyond it may lie a side face, a shadow or a neighbour.
    appeal = rise / (distance[:-2] + 7) * (1 - 4 * _OFFSETS**2)
    appeal[1:] *= rise[1:] >= rise[:-1]
    appeal[:-1] *= rise[:-1] >= rise[1:]
    peak = appeal.argmax(axis=0)
    near = rise * (np.abs(np.arange(len(rise))[:, None, None] - peak) <= 1)
    weight = near * near + 1e-9
    # A blurred edge spreads its rise over the neighbouring steps.
    height = np.maximum(near.max(axis=0), 0.6 * near.sum(axis=0))
    return (weight * _OFFSETS).sum(axis=0) / weight.sum(axis=0), height


def _step(fits: Fits, offset: np.ndarray, weight: np.ndarray) -> tuple[Fits, np.ndarray]:
    """Robust least squares for the motion that puts the probes on their edges, and what is left."""
    jacobian = _JACOBIANS[fits.shape]
    miss = offset / 2
    for _ in range(2):
        weighted = jacobian.transpose(0, 2, 1) * (weight / (1 + (miss / 0.1) ** 2))[:, None]
        step = np.linalg.solve(weighted @ jacobian + _DAMPING, weighted @ offset[..., None])
        miss = offset - (jacobian @ step)[..., 0]
    change = (step[:, 2:, 0] @ _GENERATORS.reshape(4, 4)).reshape(-1, 2, 2)
    centre = fits.centre + (fits.matrix @ step[:, :2])[..., 0]
    return fits._replace(matrix=fits.matrix + fits.matrix @ change, centre=centre), miss


def _onto_top(fits: Fits, distance: np.ndarray, offset: np.ndarray, noise: np.ndarray) -> Fits:
    """Shift away from side faces: there the top's own colour ends short of the steepest edge."""
    own = 1 / (1 + (distance / (3 + 1.5 * noise)) ** 4)
    short = offset - (_ACROSS[0] + _STEP * (own.sum(axis=0) - 0.5))
    short = np.sort(short.clip(0, 0.3).reshape(-1, 12, 3), axis=2)[..., 1]
    shift = _SHIFTS[fits.shape] @ short[..., None]
    return fits._replace(centre=fits.centre - (fits.matrix @ shift)[..., 0])


def _square(fits: Fits) -> np.ndarray:
    """1 where the cells are square, and less the more they had to be stretched or sheared."""
    stretch = (fits.matrix**2).sum(axis=(1, 2)) / (2 * fits.cell**2 + 1e-6) - 1
    return np.exp(-4 * np.maximum(stretch, 0))


def _evenness(inside: np.ndarray, cells: np.ndarray, contrast: np.ndarray) -> np.ndarray:
    """0-1 for each cell. Colours inside may differ only by much less than across the outline."""
    colour = np.sort(cells, axis=1)[:, 2:3]
    tolerance = np.clip(0.9 * contrast, 4, 40)
    spots = 1 / (1 + (length(inside - colour) / tolerance) ** 4)
    return spots.reshape(-1, 5, 9).sum(axis=2) / 9


def _unruled(colours: Colours, fits: Fits, cells: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """0-1: low where lines part the cells as clearly as they surround them, as on squared paper."""
    joints = colours(*fits.place(_JOINTS).transpose(2, 0, 1))
    lines = length(joints - np.sort(cells, axis=1)[:, 2:3]).reshape(-1, 4, 3).max(axis=2)
    return 1 / (1 + (np.sort(lines, axis=1)[:, 1:2] / (allowed + 1)) ** 6)


def _scored(colours: Colours, fits: Fits, cells: np.ndarray, even: np.ndarray) -> Fits:
    """As it stands or, where that is better, with a finger or a magnet on its most uneven cell."""
    worst, least, total = even.argmin(axis=1), even.min(axis=1), even.sum(axis=1)
    whole = fits._replace(plain=total / 5 * np.minimum(0.75 + 0.3 * least, 1))
    suspect = _INNER[fits.shape, worst] & (least < 0.6)
    if not suspect.any():
        return whole
    # A cell with the colour of what lies all around is not covered: it is not there.
    cover = cells[np.arange(fits.number), worst, None]
    suspect &= (length(colours(*fits.place(BESIDE).transpose(2, 0, 1)) - cover) < 6).sum(axis=1) < 6
    hidden = _OWNERS[fits.shape] == worst[:, None]
    sides = np.where(hidden, np.sort(fits.sides, axis=1)[:, 6:7], fits.sides)
    covered = fits._replace(sides=sides, plain=_COVERED * (total - least) / 4)
    better = suspect & (covered.score > whole.score) & ~fits.leaks.any(axis=1)
    whole.sides[better], whole.plain[better] = covered.sides[better], covered.plain[better]
    return whole
