"""Finds the pieces in one flat picture: propose, refine, and keep the best that do not overlap."""

import cv2
import numpy as np

from pactref_ros.vision import corners, regions
from pactref_ros.vision.fitting import CELLS, Fits, refine
from pactref_ros.vision.picture import CELL, Picture, sample
from pactref_ros.vision.shapes import GEOMETRY

SURE = 0.8  # a score that nothing but a piece reaches
ENOUGH = 0.6  # for a piece of the same size as the others
_LEVELS = (1.5, 3.0, 6.0)
_SIZE_RANGE = 1.25  # the pieces of one set look alike in size, to within this factor
_OUTLINES = [shape.outline for shape in GEOMETRY.values()]


def search(picture: Picture, known: Fits, wanted: np.ndarray) -> tuple[Fits, Fits]:
    """The pieces in a picture scaled to CELL, and every placement that was weighed.

    `known` are already scored. New pieces are looked for where `wanted` is 1.
    """
    guesses = regions.propose(picture.smooth_edges, _LEVELS, CELL / 1.3, CELL * 1.3)
    free = _without(wanted, known.take(known.score > SURE))
    guesses = guesses.take(sample(free, *guesses.place(CELLS).transpose(2, 0, 1)).sum(axis=1) > 0)
    fits = Fits.joined([known, of_size(refine(picture, guesses))])
    free = _without(np.ones_like(wanted), fits.take(fits.score > SURE))
    guesses = corners.propose(picture, CELL, free, wanted)
    fits = Fits.joined([fits, of_size(refine(picture, guesses, steps=3))])
    return apart(fits.take(fits.score > ENOUGH)), fits


def of_size(fits: Fits) -> Fits:
    return fits.take((fits.cell > CELL / _SIZE_RANGE) & (fits.cell < CELL * _SIZE_RANGE))


def overlaps(first: Fits, second: Fits) -> np.ndarray:
    """For each pair, about how many cells they share."""
    one, other = (f.place(CELLS).astype(np.float32).view(np.complex64) for f in (first, second))
    gaps = np.abs(one.reshape(-1, 1, 5, 1) - other.reshape(1, -1, 1, 5))
    return np.clip(1.3 - 1.6 * gaps / first.cell[:, None, None, None], 0, 1).sum(axis=(2, 3))


def apart(fits: Fits) -> Fits:
    """The best, then the best that does not overlap it, and so on."""
    fits = fits.take(np.argsort(-fits.score))
    clashes = overlaps(fits, fits) > 0.5
    kept, blocked = [], np.zeros(fits.number, bool)
    for row in range(fits.number):
        if not blocked[row]:
            kept.append(row)
            blocked |= clashes[row]
    return fits.take(kept)


def outlines(fits: Fits) -> list[np.ndarray]:
    rows = zip(fits.shape, fits.matrix, fits.centre, strict=True)
    return [_OUTLINES[shape] @ matrix.T + centre for shape, matrix, centre in rows]


def _without(mask: np.ndarray, fits: Fits) -> np.ndarray:
    mask = mask.copy()
    for outline in outlines(fits):
        cv2.fillPoly(mask, [np.rint(outline).astype(np.int32)], (0,))
    return mask
