"""Decides which of many placements are pieces."""

import numpy as np

from pactref_ros.vision.fitting import BAR, BESIDE, CELLS, MIDDLES, Fits
from pactref_ros.vision.shapes import GEOMETRY

SURE = 0.8  # a score that nothing but a piece reaches
ENOUGH = 0.55  # for a placement of the right size, whose colour ends at its outline
# The more corners a shape has, the less likely it is to turn up by chance.
_UNMISTAKABLE = np.array([0.0125 * max(len(s.outline) - 6, 0) for s in GEOMETRY.values()])
_THIN = [list(GEOMETRY).index(letter) for letter in "ILV"]  # the outlines that side faces have
_CLASH = 0.5  # cells
_MOST_OPEN = 7  # sides without an edge, where pieces of one colour meet
_MOST_TRIALS = 300


def select(fits: Fits) -> Fits:
    """Placements that do not overlap, and out of which no colour runs but into another piece.

    The gap between pieces can have a pentomino's outline too, but it opens onto the table.
    """
    score = fits.score
    closed = stand_alone(fits)
    chosen = _without_flanks(apart(fits.take(closed)))
    mended = fits._replace(sides=np.where(fits.leaks, np.maximum(fits.sides, SURE), fits.sides))
    seamless = fits.leaks & (fits.sides < 0.2)
    leaking = ~closed & (mended.score > SURE - 0.1) & (seamless.sum(axis=1) <= _MOST_OPEN)
    rest = mended.take(np.flatnonzero(leaking)[np.argsort(-score[leaking])])
    rest = rest.take(overlaps(rest, chosen).max(axis=1, initial=0) < _CLASH)
    if not rest.number:
        return chosen
    unexplained = rest.leaks & ~borders(rest, chosen).any(axis=2)
    return Fits.joined([chosen, rest.take(_Tiling(rest, unexplained).solve())])


def stand_alone(fits: Fits) -> np.ndarray:
    """Which are pieces whatever lies beside them. Where colour runs on, a seam must show."""
    seam = np.where(fits.leaks, fits.sides, 1).min(axis=1)
    doubt = 0.1 + 0.2 * (1 - seam) + 0.08 * (fits.shape == BAR)
    return fits.score > ENOUGH - _UNMISTAKABLE[fits.shape] + doubt * fits.leaks.any(axis=1)


def apart(fits: Fits) -> Fits:
    """The best, then the best that does not overlap it, and so on."""
    fits = fits.take(np.argsort(-fits.score))
    clashes = overlaps(fits, fits) > _CLASH
    kept, blocked = [], np.zeros(fits.number, bool)
    for row in range(fits.number):
        if not blocked[row]:
            kept.append(row)
            blocked |= clashes[row]
    return fits.take(kept)


def overlaps(first: Fits, second: Fits) -> np.ndarray:
    """For each pair, about how many cells they share."""
    reach = np.abs(_complex(first.centre)[:, None] - _complex(second.centre)) / first.cell[:, None]
    rows, columns = np.nonzero(reach < 5)
    one, other = _complex(first.place(CELLS))[rows], _complex(second.place(CELLS))[columns]
    gaps = np.abs(one[:, :, None] - other[:, None]).reshape(-1, 25) / first.cell[rows, None]
    shared = np.zeros(reach.shape, np.float32)
    shared[rows, columns] = np.clip(1.3 - 1.6 * gaps, 0, 1).sum(axis=1)
    return shared


def _without_flanks(fits: Fits) -> Fits:
    """An unclear shape that clings to just one piece is that piece's side face, or its shadow."""
    score = fits.score
    unclear = np.flatnonzero(score < ENOUGH + 0.1)
    if not len(unclear):
        return fits
    shared = borders(fits.take(unclear), fits).sum(axis=1) * (score > score[unclear, None])
    flanks = unclear[(shared.max(axis=1) >= 3) & ((shared > 0).sum(axis=1) == 1)]
    return fits.take(np.delete(np.arange(fits.number), flanks))


def side_faces(fits: Fits, away: np.ndarray) -> np.ndarray:
    """Which hang on the camera's side of just one piece, in a steep view along `away`."""
    if not away.any():
        return np.zeros(fits.number, bool)
    shared = borders(fits, fits)
    far = (fits.place(BESIDE) - fits.place(MIDDLES)) @ away > 0.1 * fits.cell[:, None]
    neighbours = (shared.sum(axis=1) >= 2).sum(axis=1)
    return (
        np.isin(fits.shape, _THIN)
        & (neighbours == 1)
        & ((shared.max(axis=2, initial=0) & far).sum(axis=1) >= 4)
    )


class _Tiling:
    """Finds groups of placements that close each other's open sides, best first."""

    def __init__(self, fits: Fits, open_sides: np.ndarray):
        self._open = open_sides
        self._clashes = overlaps(fits, fits) > _CLASH
        self._borders = borders(fits, fits)
        self._trials = 0

    def solve(self) -> list[int]:
        chosen: list[int] = []
        for row in range(len(self._open)):
            if not self._clashes[row, chosen].any():
                self._trials = 0
                chosen = self._complete([*chosen, row]) or chosen
        return chosen

    def _complete(self, group: list[int]) -> list[int] | None:
        touching = self._borders[group]
        still_open = self._open[group] & ~touching[:, :, group].any(axis=2)
        if not still_open.any():
            return group
        closers = touching[still_open] & ~self._clashes[group].any(axis=0)
        for row in np.flatnonzero(closers[closers.sum(axis=1).argmin()]).tolist():
            self._trials += 1
            if self._trials <= _MOST_TRIALS and (whole := self._complete([*group, row])):
                return whole
        return None


def borders(first: Fits, second: Fits) -> np.ndarray:
    """Whether each side of each first placement has each second placement next to it."""
    beside, cells = _complex(first.place(BESIDE)), _complex(second.place(CELLS))
    gaps = np.abs(beside[None, :, :, None] - cells.T[:, None, None]).min(axis=0)
    return gaps < 0.7 * second.cell


def _complex(points: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(points, np.float32).view(np.complex64)[..., 0]
