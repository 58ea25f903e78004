"""Finds how large a cell is, and where they are unknown the table's proportions too."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pactref_ros.vision import regions
from pactref_ros.vision.fitting import BAR, Fits, refine
from pactref_ros.vision.picture import CELL, Picture, exposure
from pactref_ros.vision.search import search
from pactref_ros.vision.selection import ENOUGH, apart, stand_alone
from pactref_ros.vision.view import View

_FIRST_LOOK = 70_000  # pixels
_LARGEST_LOOK = 1_400_000
_SMALLEST_CELL = 6.0  # pixels
_ALIKE = 0.12  # logarithm of the ratio of two cells of one set
_SOME, _PLENTY = 0.55, 2.5  # evidence, in perfect pieces
_ASPECT_STEP = 1.18


class Scale(NamedTuple):
    view: View
    width: float  # of the table, in a flat picture in which a cell is CELL wide
    evidence: float
    pieces: Fits  # those that showed it, in that picture


def find_scale(image: np.ndarray, view: View, *, free_aspect: bool = False) -> Scale | None:
    """None where nothing looks like a piece. It looks closer until enough pieces agree."""
    native = view.native_width**2 / view.aspect
    pixels = min(_FIRST_LOOK, 2 * native)
    best = (_best_aspect if free_aspect else _look)(image, view, pixels)
    while best.evidence < _PLENTY and pixels < 0.9 * min(native, _LARGEST_LOOK):
        if best.evidence > _SOME and best.width**2 / best.view.aspect < 1.5 * pixels:
            break  # the pieces are large enough already, and only their grain would show better
        pixels = min(4.4 * pixels, 1.5 * native, _LARGEST_LOOK)
        closer = (_best_aspect if free_aspect else _look)(image, view, pixels)
        best = _better(best, closer)
    if best.evidence < _SOME:
        best = _better(best, _by_steps(image, best.view, min(native, 3 * _FIRST_LOOK)))
    return best if best.evidence > _SOME else None


def _best_aspect(image: np.ndarray, view: View, pixels: float) -> Scale:
    """Only the right proportions make the cells square."""

    def look(aspect: float) -> Scale:
        return _look(image, replace(view, aspect=aspect), pixels)

    best = _better(*(look(view.aspect * _ASPECT_STEP**k) for k in sorted(range(-5, 6), key=abs)))
    for _ in range(2):
        if best.pieces.number:
            # Fitting is slow to stretch a piece, so it shows only about two thirds of the error.
            wide, high = np.linalg.norm(best.pieces.matrix, axis=2).T
            squarer = look(best.view.aspect * float(np.median(high / wide)) ** 1.5)
            best = squarer if squarer.evidence > 0.85 * best.evidence else best
    return best


def _look(image: np.ndarray, view: View, pixels: float) -> Scale:
    """By regions that are single pieces."""
    width, picture = _picture(image, view, pixels)
    fits, scale = Fits.guessed(), Scale(view, width, 0.0, Fits.guessed())
    for areas in (regions.even_areas(picture.edges), regions.tinted_areas(picture)):
        guesses = regions.propose(areas, _SMALLEST_CELL, min(picture.size) / 2)
        refined = refine(picture.at, guesses)
        fits = Fits.joined([fits, refined.take(stand_alone(refined))])
        if fits.number:
            alike = np.abs(np.log(fits.cell / fits.cell[:, None]))
            typical = ((alike < _ALIKE) @ _worth(fits)).argmax()
            scale = _scale(view, width, apart(fits.take(alike[typical] < 2 * _ALIKE)))
        if scale.evidence > 2 * _PLENTY:
            break
    return scale


def _by_steps(image: np.ndarray, view: View, pixels: float) -> Scale:
    """By the steps in the outline of a block, for pieces of one colour that all touch."""
    width, picture = _picture(image, view, pixels)
    cell = regions.step_length(regions.tinted_areas(picture), _SMALLEST_CELL)
    if cell:
        width, picture = _picture(image, view, pixels * (CELL / cell) ** 2)
        fits, _ = search(picture, Fits.guessed(), np.ones(picture.size[::-1], np.uint8))
        if fits.number > 1:
            return _scale(view, width, fits)
    return Scale(view, width, 0.0, Fits.guessed())


def _picture(image: np.ndarray, view: View, pixels: float) -> tuple[float, Picture]:
    width = math.sqrt(pixels * view.aspect)
    flat = view.flatten(image, width)
    return width, Picture(flat, exposure(flat))


def _scale(view: View, width: float, fits: Fits) -> Scale:
    factor = CELL / float(np.median(fits.cell))
    scaled = fits._replace(matrix=fits.matrix * factor, centre=(fits.centre + 0.5) * factor - 0.5)
    worth, bars = _worth(fits), fits.shape == BAR
    evidence = worth[~bars].sum() + worth[bars].max(initial=0)  # blinds and rails come in rows
    return Scale(view, width * factor, float(evidence), scaled)


def _better(*scales: Scale) -> Scale:
    return max(scales, key=lambda scale: scale.evidence)


def _worth(fits: Fits) -> np.ndarray:
    """A bar says less than any other shape: many things are bars."""
    return np.maximum(fits.score - ENOUGH, 0) / (1 - ENOUGH) * np.where(fits.shape == BAR, 0.7, 1)
