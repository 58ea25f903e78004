"""Proposes pieces from regions of even colour that have a pentomino's outline."""

import math

import cv2
import numpy as np

from pactref_ros.vision.fitting import Fits
from pactref_ros.vision.shapes import ON_GRID

_RIM = 1.6  # pixels that a region loses to the edge around it
_CHORD = 5  # contour points


def propose(edges: np.ndarray, levels: tuple[float, ...], smallest: float, largest: float) -> Fits:
    """Regions are where `edges` stays under a level. The cell's width is bounded, in pixels."""
    shapes, matrices, centres = [], [], []
    for contour, cell in _regions(edges, levels, smallest, largest):
        points = contour.astype(np.float32).view(np.complex64).ravel()
        chords = points[_CHORD:] - points[:-_CHORD]
        chords *= chords
        angle = float(np.angle(np.dot(chords, chords))) / 4
        cos, sin = math.cos(angle), math.sin(angle)
        upright = points * complex(cos, -sin)
        xs, ys = upright.real, upright.imag
        left, top = float(xs.min()) - _RIM, float(ys.min()) - _RIM
        width, height = float(xs.max()) + _RIM - left, float(ys.max()) + _RIM - top
        columns, rows = round(width / cell), round(height / cell)
        if not (5 <= columns + rows <= 6 and columns and rows):
            continue
        spots = {
            (i, j): complex(left + (i + 0.5) * width / columns, top + (j + 0.5) * height / rows)
            * complex(cos, sin)
            for i in range(columns)
            for j in range(rows)
        }
        cells = frozenset(
            key
            for key, p in spots.items()
            if cv2.pointPolygonTest(contour, (p.real, p.imag), False) > 0
        )
        if cells in ON_GRID:
            shape, quarter = ON_GRID[cells]
            centre, cell = sum(spots[key] for key in cells) / 5, (width + height) / (columns + rows)
            shapes.append(shape)
            matrices.append(cell * np.array([[cos, -sin], [sin, cos]]) @ quarter)
            centres.append((centre.real, centre.imag))
    return Fits.guessed(shapes, matrices, centres)


def _regions(
    edges: np.ndarray, levels: tuple[float, ...], smallest: float, largest: float
) -> list[tuple[np.ndarray, float]]:
    """Outer contours, each with the width of a cell if it is a piece."""
    found = {}
    for level in levels:
        even: np.ndarray = (edges < level).view(np.uint8)
        # Opening cuts the leaks through which a region runs out into its neighbour.
        even = cv2.morphologyEx(even, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        for contour in cv2.findContours(even, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
            if not 5 * smallest < len(contour) < 18 * largest:
                continue
            area = -cv2.contourArea(contour, oriented=True)  # negative for a hole
            if area > 0:
                perimeter = cv2.arcLength(contour, True)
                cell = math.sqrt((area + _RIM * perimeter + 4 * _RIM**2) / 5)
                if smallest <= cell <= largest and 7 < perimeter / cell < 16:
                    x, y, w, h = cv2.boundingRect(contour)
                    found[(2 * x + w) // 8, (2 * y + h) // 8, (w + h) // 6] = contour, cell
    return list(found.values())
