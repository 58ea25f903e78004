"""Finds the pieces in one flat picture: propose placements, refine them, and select."""

from functools import partial

import numpy as np

from pactref_ros.vision import corners, regions
from pactref_ros.vision.fitting import CELLS, Fits, refine
from pactref_ros.vision.picture import CELL, Picture, sample
from pactref_ros.vision.selection import SURE, select

_SIZE_RANGE = 1.25  # the pieces of one set look alike in size, to within this factor
_REGION_CELLS = CELL / 1.3, CELL * 1.3  # a little wider, because a region is only a guess
_BY_SILHOUETTE = 0.62  # what a perfect outline scores without an even colour inside


def search(picture: Picture, known: Fits, wanted: np.ndarray) -> tuple[Fits, Fits]:
    """The pieces in a picture scaled to CELL, and every placement that was weighed.

    `known` are already scored. New pieces are looked for where `wanted` is 1.
    """
    areas = [*regions.even_areas(picture.edges), *regions.tinted_areas(picture)]
    free = _free(picture, known)
    whole = regions.propose([(mask & free, rim) for mask, rim in areas], *_REGION_CELLS)
    whole = _within(whole, wanted, cells=1)
    fits = Fits.joined([known, of_size(refine(picture.at, whole))])
    free = _free(picture, fits)
    guesses = corners.propose(picture, CELL, free, wanted)
    fits = Fits.joined([fits, of_size(refine(picture.at, guesses, steps=3))])
    patterned = _within(whole, _free(picture, fits), cells=5)
    if patterned.number:
        patterned = of_size(refine(partial(sample, picture.silhouette), patterned))
        fits = Fits.joined([fits, patterned._replace(plain=_BY_SILHOUETTE * patterned.plain)])
    return select(fits), fits


def of_size(fits: Fits) -> Fits:
    return fits.take((fits.cell > CELL / _SIZE_RANGE) & (fits.cell < CELL * _SIZE_RANGE))


def _free(picture: Picture, fits: Fits) -> np.ndarray:
    return 1 - fits.take(fits.score > SURE).mask(picture.size)


def _within(fits: Fits, mask: np.ndarray, cells: int) -> Fits:
    return fits.take(sample(mask, *fits.place(CELLS).transpose(2, 0, 1)).sum(axis=1) >= cells)
