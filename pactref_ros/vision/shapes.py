"""The twelve pentominoes as geometry.

Lengths are in cells, about the centroid, with x to the right and y down. A piece's angle turns
the upright letter counter-clockwise as seen from above, after mirroring it left to right.
"""

import math
from typing import NamedTuple

import numpy as np

from pactref_ros.records import SHAPES, Point

_LETTERS = {
    "F": ".## ##. .#.",
    "I": "# # # # #",
    "L": "#. #. #. ##",
    "N": ".# .# ## #.",
    "P": "## ## #.",
    "T": "### .#. .#.",
    "U": "#.# ###",
    "V": "#.. #.. ###",
    "W": "#.. ##. .##",
    "X": ".#. ### .#.",
    "Y": ".# ## .# .#",
    "Z": "##. .#. .##",
}
_STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))
Cells = frozenset[tuple[int, int]]


class Shape(NamedTuple):
    cells: np.ndarray  # (5, 2) centres
    sides: list[tuple[int, tuple[int, int]]]  # of unit length: the cell, and the outward normal
    outline: np.ndarray  # corners, clockwise
    grasp: np.ndarray  # the centre of the cell nearest to the centroid


def turn(angle: float, mirrored: bool = False) -> np.ndarray:
    """The matrix that takes the upright letter to this attitude. The angle is in radians."""
    cos, sin, flip = math.cos(angle), math.sin(angle), -1 if mirrored else 1
    return np.array([[cos * flip, sin], [-sin * flip, cos]])


def attitude(shape: str, matrix: np.ndarray) -> tuple[float, bool]:
    """Angle and mirroring. Of a symmetric piece's several, the unmirrored one that turns least."""
    options = []
    for symmetry in _SYMMETRIES[shape]:
        (a, b), (c, d) = (matrix @ symmetry).tolist()
        mirrored = a * d < b * c
        flip = -1 if mirrored else 1
        angle = math.atan2(b - c * flip, a * flip + d)
        options.append((mirrored, abs(angle), angle))
    mirrored, _, angle = min(options)
    return angle, mirrored


def cell_width(shape: str, outline: list[Point]) -> float:
    """In the outline's units."""
    return sum(map(math.dist, outline, outline[1:] + outline[:1])) / len(GEOMETRY[shape].sides)


def _shape(drawing: str) -> Shape:
    rows = enumerate(drawing.split())
    grid = [(x, y) for y, row in rows for x, mark in enumerate(row) if mark == "#"]
    sides = [
        (cell, (dx, dy))
        for cell, (x, y) in enumerate(grid)
        for dx, dy in _STEPS
        if (x + dx, y + dy) not in grid
    ]
    following = {}
    for cell, (dx, dy) in sides:
        x, y = grid[cell][0] + dx / 2, grid[cell][1] + dy / 2
        following[x + dy / 2, y - dx / 2] = (x - dy / 2, y + dx / 2)
    walk = [min(following)]
    while len(walk) < len(following):
        walk.append(following[walk[-1]])
    centroid = np.mean(grid, axis=0)
    ring, cells = np.array(walk) - centroid, np.array(grid) - centroid
    bends = np.abs(np.roll(ring, 1, axis=0) + np.roll(ring, -1, axis=0) - 2 * ring).sum(axis=1)
    return Shape(cells, sides, ring[bends > 0.5], cells[np.hypot(*cells.T).round(6).argmin()])


def _on_grid(cells: np.ndarray) -> Cells:
    return frozenset((x, y) for x, y in np.rint(cells - cells.min(axis=0)).astype(int).tolist())


GEOMETRY = {name: _shape(_LETTERS[name]) for name in SHAPES}
_QUARTERS = [
    turn(q * math.pi / 2, mirrored).round() for mirrored in (False, True) for q in range(4)
]
_SYMMETRIES = {
    name: [m for m in _QUARTERS if _on_grid(shape.cells @ m.T) == _on_grid(shape.cells)]
    for name, shape in GEOMETRY.items()
}
# The 63 ways to lie on a grid: the cells, to the shape's number and the matrix that puts it so.
ON_GRID: dict[Cells, tuple[int, np.ndarray]] = {
    _on_grid(shape.cells @ matrix.T): (number, matrix)
    for number, shape in enumerate(GEOMETRY.values())
    for matrix in _QUARTERS
}
