"""Finds how large a cell is, and where they are unknown the table's proportions too."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pactref_ros.vision import regions
from pactref_ros.vision.fitting import BAR, Fits, refine
from pactref_ros.vision.picture import CELL, Picture, exposure
from pactref_ros.vision.search import ENOUGH, apart
from pactref_ros.vision.view import View

_FIRST_LOOK = 100_000  # pixels
_LARGEST_LOOK = 2_200_000
_SMALLEST_CELL = 6.0  # pixels
_LEVELS = (1.5, 3.0, 6.0, 11.0)
_ALIKE = 0.12  # logarithm of the ratio of two cells of one set
_SOME, _PLENTY = 0.5, 2.5  # evidence, in perfect pieces
_ASPECT_STEP = 1.18


class Scale(NamedTuple):
    view: View
    width: float  # of the table, in a flat picture in which a cell is CELL wide
    evidence: float
    pieces: Fits  # those that showed it, with the table's width as the unit of length


def find_scale(image: np.ndarray, view: View, *, free_aspect: bool = False) -> Scale | None:
    """None where nothing looks like a piece. It looks closer until enough pieces agree."""
    native = view.native_width**2 / view.aspect
    pixels, looks = min(_FIRST_LOOK, 2 * native), []
    while True:
        looks.append((_best_aspect if free_aspect else _look)(image, view, pixels))
        best = max(looks, key=lambda look: look.evidence)
        if best.evidence > _PLENTY or pixels > min(native, _LARGEST_LOOK) * 0.9:
            return best if best.evidence > _SOME else None
        # Large pieces show better from afar, where their grain does not.
        if best.evidence > _SOME and best.width**2 / view.aspect < pixels / 2:
            return best
        pixels = min(3.2 * pixels, 1.5 * native)


def _best_aspect(image: np.ndarray, view: View, pixels: float) -> Scale:
    """Only the right proportions make the cells square."""

    def best_of(base: View, steps: list[float]) -> Scale:
        views = [replace(base, aspect=base.aspect * _ASPECT_STEP**step) for step in steps]
        return max((_look(image, v, pixels) for v in views), key=lambda look: look.evidence)

    rough = best_of(view, sorted(range(-5, 5), key=abs))
    return best_of(rough.view, [0, -1 / 3, 1 / 3])


def _look(image: np.ndarray, view: View, pixels: float) -> Scale:
    width = math.sqrt(pixels * view.aspect)
    flat = view.flatten(image, width)
    picture = Picture(flat, exposure(flat))
    guesses = regions.propose(picture.edges, _LEVELS, _SMALLEST_CELL, min(picture.size) / 2)
    fits = refine(picture, guesses)
    fits = fits.take(fits.score > ENOUGH)
    if not fits.number:
        return Scale(view, width, 0.0, fits)
    alike = np.abs(np.log(fits.cell / fits.cell[:, None])) < _ALIKE
    fits = apart(
        fits.take(
            np.abs(np.log(fits.cell / fits.cell[(alike @ _worth(fits)).argmax()])) < 2 * _ALIKE
        )
    )
    unit = fits._replace(matrix=fits.matrix / width, centre=(fits.centre + 0.5) / width)
    return Scale(view, width * CELL / float(np.median(fits.cell)), float(_worth(fits).sum()), unit)


def _worth(fits: Fits) -> np.ndarray:
    """A bar says less than any other shape: many things are bars."""
    return (fits.score - ENOUGH) / (1 - ENOUGH) * np.where(fits.shape == BAR, 0.6, 1)
