"""Proposes pieces from regions that have a pentomino's outline, whatever their size."""

import math
from collections.abc import Iterable, Iterator
from functools import cache

import cv2
import numpy as np

from pactref_ros.vision.fitting import Fits
from pactref_ros.vision.picture import Picture
from pactref_ros.vision.shapes import GEOMETRY, ON_GRID, turn

Mask = tuple[np.ndarray, float]  # and the pixels that each region in it has lost all round

_EDGE_LEVELS = (1.0, 2.2, 5.0)
_TINT_LEVELS = (10, 22, 40, 65)  # from the table's colour
_STAMP, _STAMP_CELL = 24, 4.4  # pixels across a region's normalised image, and across its cell
_TURNS = 15  # in a right angle
_SIMILAR = 0.84  # correlation with a pentomino
_SUBPIXEL = 4  # bits
_SPECK = np.ones((3, 3), np.uint8)


def even_areas(edges: np.ndarray) -> Iterator[Mask]:
    """Areas enclosed by edges, which part even pieces of one colour."""
    for level in _EDGE_LEVELS:
        yield (edges < level).view(np.uint8), 1.6


def tinted_areas(picture: Picture) -> Iterator[Mask]:
    """Areas that are redder, greener, yellower, bluer or darker than the table, however blurred."""
    for channel, table in zip(cv2.split(picture.smooth), picture.table, strict=True):
        low, high = cv2.minMaxLoc(channel)[:2]
        for level in _TINT_LEVELS:
            if table + level < high:
                yield (channel > table + level).view(np.uint8), 0.5
            if table - level > low:
                yield (channel < table - level).view(np.uint8), 0.5


def propose(masks: Iterable[Mask], smallest: float, largest: float) -> Fits:
    """The shape and pose that best match each region. A cell's width is bounded, in pixels."""
    regions = _regions(masks, smallest, largest)
    if not regions:
        return Fits.guessed()
    templates, shapes, matrices = _templates()
    stamps = _stamps([(contour - centre) / cell for contour, centre, cell in regions])
    likeness = stamps @ templates.T
    best, similar = likeness.argmax(axis=1), likeness.max(axis=1) > _SIMILAR
    _, centres, cells = zip(*regions, strict=True)
    scaled = matrices[best] * np.array(cells)[:, None, None]
    return Fits.guessed(shapes[best], scaled, centres).take(similar)


def step_length(masks: Iterable[Mask], smallest: float) -> float | None:
    """The width of a cell, from a block whose sides are whole numbers of cells."""
    blocks = []
    for mask, _ in masks:
        for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            area = cv2.contourArea(contour)
            if area < 9 * smallest**2:
                continue
            corners = cv2.approxPolyDP(contour, 0.04 * math.sqrt(area), True)[:, 0] @ (1, 1j)
            sides = corners - np.roll(corners, 1)
            lengths = np.abs(sides)
            if len(sides) >= 6 and abs((sides**4 / lengths**3).sum()) > 0.75 * lengths.sum():
                cells = np.geomspace(math.sqrt(area / 9), max(smallest, math.sqrt(area / 70)), 50)
                whole = np.cos(math.tau * lengths / cells[:, None]).mean(axis=1)
                blocks.append((whole.max() * math.sqrt(area), cells[whole.argmax()]))
    return float(max(blocks)[1]) if blocks else None


def _regions(
    masks: Iterable[Mask], smallest: float, largest: float
) -> list[tuple[np.ndarray, tuple[float, float], float]]:
    """Outer contours, each with its centroid and the width of a cell if it is a piece."""
    found = {}
    for mask, rim in masks:
        # Opening cuts the leaks through which a region runs out into its neighbour.
        opened = cv2.morphologyEx(mask, cv2.MORPH_OPEN, _SPECK)
        for contour in cv2.findContours(opened, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            area = -cv2.contourArea(contour, oriented=True)  # negative for a hole
            if not smallest**2 < area < 5 * largest**2:
                continue
            perimeter = cv2.arcLength(contour, True)
            cell = math.sqrt((area + rim * perimeter + 4 * rim**2) / 5)
            if smallest <= cell <= largest and 7 < perimeter / cell < 16:
                moments = cv2.moments(contour)
                x, y = moments["m10"] / area, moments["m01"] / area
                key = round(x / 3), round(y / 3), round(8 * math.log(cell))
                found[key] = contour, (x, y), cell
    return list(found.values())


@cache
def _templates() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    turns = np.array([turn(step * math.pi / 2 / _TURNS) for step in range(_TURNS)])
    outlines = [shape.outline for shape in GEOMETRY.values()]
    poses = [(shape, m) for shape, quarter in ON_GRID.values() for m in turns @ quarter]
    shapes, matrices = zip(*poses, strict=True)
    # Filling a polygon adds half a pixel all round, which a region's lost rim leaves room for.
    stamps = _stamps([outlines[shape] @ matrix.T * 0.95 for shape, matrix in poses])
    return stamps, np.array(shapes), np.array(matrices)


def _stamps(outlines: list[np.ndarray]) -> np.ndarray:
    """For each outline, given in cells about its centroid, a small soft image of length one."""
    stamps = np.zeros((len(outlines), _STAMP, _STAMP), np.uint8)
    for stamp, outline in zip(stamps, outlines, strict=True):
        fixed = outline * (_STAMP_CELL * 2**_SUBPIXEL) + _STAMP / 2 * 2**_SUBPIXEL
        cv2.fillPoly(stamp, [fixed.astype(np.int32)], (255,), cv2.LINE_8, _SUBPIXEL)
    rows = stamps.reshape(len(outlines), -1).astype(np.float32)
    return rows / (np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None] + 1e-6)
