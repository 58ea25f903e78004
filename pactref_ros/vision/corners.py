"""Proposes pieces from single corners, once the width of a cell is known.

A right angle fixes a grid. Every pentomino that covers a cell at that corner is scored on the
grid, so a piece is found even where it merges with a neighbour, a shadow or a finger.
"""

import cv2
import numpy as np

from pactref_ros.vision.fitting import Fits
from pactref_ros.vision.picture import Picture, dot, length, sample
from pactref_ros.vision.shapes import ON_GRID

_MOST_CORNERS = 400
_EDGE = 2.5  # change of colour a pixel that is half way to a certain edge
_PLAUSIBLE = 0.5  # of a perfect score on the grid


def _placements() -> tuple[np.ndarray, ...]:
    """Every pentomino that covers the cell (0, 0), and which cells and sides each one uses."""
    shapes, quarters, covered = [], [], []
    for cells, (shape, quarter) in ON_GRID.items():
        for x, y in sorted(cells):
            shapes.append(shape)
            quarters.append(quarter)
            covered.append([complex(i - x, j - y) for i, j in cells])
    grid = np.unique(covered)
    sides = np.unique(grid[:, None] + np.array([0.5, -0.5, 0.5j, -0.5j]))
    uses = (np.array(covered)[:, :, None] == grid).sum(axis=1)
    touching = uses @ (np.abs(grid[:, None] - sides) == 0.5)
    outer, inner = touching == 1, touching == 2
    votes = outer / outer.sum(axis=1, keepdims=True) - inner / 16
    return (
        np.array(shapes),
        np.array(quarters, np.float32),
        np.mean(covered, axis=1),
        grid.astype(np.complex64),
        sides.astype(np.complex64),
        uses.T.astype(np.float32),
        votes.T.astype(np.float32),
    )


_SHAPES, _QUARTERS, _CENTROIDS, _GRID, _SIDES, _USES, _VOTES = _placements()
_SIDE_SPOTS = _SIDES + np.where(_SIDES.real % 1, 1j, 1) * np.array([[-0.2], [0.2]])
_QUADRANTS = np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j]) / 2
_PATCH = (np.arange(-6, 7) + 1j * np.arange(-6, 7)[:, None]).ravel()
_PATCH = _PATCH[np.abs(_PATCH) <= 6.5]


def propose(picture: Picture, cell: float, free: np.ndarray, wanted: np.ndarray) -> Fits:
    """Placements on the pixels where `free` is 1, from corners where `wanted` is too."""
    corner, axis = _corners(picture, free & wanted)
    origin = (corner[:, None] + cell * axis[:, None] * _QUADRANTS).ravel()
    axis = cell * axis.repeat(4)
    keep = sample(free, origin.real, origin.imag) > 0
    origin, axis = origin[keep].astype(np.complex64), axis[keep].astype(np.complex64)
    if not len(origin):
        return Fits.guessed()
    score = _scores(picture, origin, axis, free)
    best = np.argpartition(-score, 2, axis=1)[:, :2]
    seed, rank = np.nonzero(np.take_along_axis(score, best, axis=1) > _PLAUSIBLE)
    order = np.argsort(-score[seed, best[seed, rank]])
    seed, placement = seed[order], best[seed, rank][order]
    centre = origin[seed] + axis[seed] * _CENTROIDS[placement]
    spot = np.rint(centre.real / (0.4 * cell)) + 1j * np.rint(centre.imag / (0.4 * cell))
    _, first = np.unique(spot * 12 + _SHAPES[placement], return_index=True)
    a, placement, centre = axis[seed[first]], placement[first], centre[first]
    rotation = np.stack([a.real, -a.imag, a.imag, a.real], axis=1).reshape(-1, 2, 2)
    centres = np.stack([centre.real, centre.imag], axis=1)
    return Fits.guessed(_SHAPES[placement], rotation @ _QUARTERS[placement], centres)


def _scores(picture: Picture, origin: np.ndarray, axis: np.ndarray, free: np.ndarray) -> np.ndarray:
    """For each grid and placement: edges around it, none within, and one colour throughout."""
    cells = origin[:, None] + axis[:, None] * _GRID
    colours = sample(cv2.blur(picture.sharp, (5, 5)), cells.real, cells.imag)
    unlike = length(colours - colours[:, _GRID == 0]) ** 2
    unfit = unlike / (unlike + 25**2) + (sample(free, cells.real, cells.imag) == 0)
    spots = origin[:, None] + axis[:, None] * _SIDE_SPOTS[:, None].astype(np.complex64)
    nearby = cv2.dilate(picture.edges, np.ones((3, 3), np.uint8))
    edge = sample(nearby, spots.real, spots.imag).min(axis=0) ** 2
    return (edge / (edge + (1.5 * _EDGE) ** 2)) @ _VOTES - 0.25 * unfit @ _USES


def _corners(picture: Picture, free: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where edges meet at right angles, and the direction of one of them, as complex numbers."""
    dx, dy = picture.slopes
    xx, yy = dot(dx, dx), dot(dy, dy)
    scale = 1 / (xx + yy + _EDGE**2)
    # Twice the angle of each pixel's edge, so that perpendicular edges cancel in a sum.
    cos, sin = (xx - yy) * scale, 2 * dot(dx, dy) * scale
    doubled = cv2.merge([cos, sin])
    line = cv2.magnitude(*cv2.split(cv2.blur(doubled, (9, 9))))
    cross = cv2.blur(cv2.merge([cos * cos - sin * sin, 2 * cos * sin]), (9, 9))
    response = cv2.blur(cv2.magnitude(*cv2.split(cross)) - line, (3, 3))
    peaks = (response >= cv2.dilate(response, np.ones((7, 7), np.uint8))) & (response > 0.04)
    y, x = np.divmod(np.flatnonzero(peaks & (free > 0)), free.shape[1])
    rough = (x + 1j * y)[np.argsort(-response[y, x])[:_MOST_CORNERS]]
    patch = rough[:, None] + _PATCH
    edge = sample(doubled, patch.real, patch.imag).view(np.complex64)[..., 0]
    axis = np.exp(0.25j * np.angle((edge * edge).sum(axis=1)))
    # Each of the two edges lies at the mean of its own pixels.
    alignment = (edge * axis.conj()[:, None] ** 2).real
    local = _PATCH * axis.conj()[:, None]
    across, along = np.maximum(alignment, 0) ** 2 + 1e-6, np.minimum(alignment, 0) ** 2 + 1e-6
    shift = np.average(local.real, 1, across) + 1j * np.average(local.imag, 1, along)
    return rough + shift * axis, axis
