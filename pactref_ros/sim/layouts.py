"""Seeded arrangements of pieces, for tests and benchmarks."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from pactref_ros.sim.world import CELL, DEPTH, WIDTH, Solid
from pactref_ros.vision.shapes import GEOMETRY, ON_GRID, attitude, turn

_ATTEMPTS = 2000


def scattered(
    pieces: Iterable[Solid], random: np.random.Generator, gap: float = 0.5
) -> dict[str, Solid]:
    """The pieces anywhere, at any angle and either side up, about `gap` cells or more apart."""
    placed: dict[str, Solid] = {}
    for number, piece in enumerate(pieces):
        placed[str(number)] = elsewhere(piece, placed.values(), random, gap)
    return placed


def elsewhere(
    piece: Solid, others: Iterable[Solid], random: np.random.Generator, gap: float = 0.5
) -> Solid:
    taken = np.concatenate([np.empty((0, 2)), *(other.cells() for other in others)])
    for _ in range(_ATTEMPTS):
        x, y, yaw = random.uniform((0, 0, -math.pi), (WIDTH, DEPTH, math.pi)).tolist()
        moved = replace(piece, x=x, y=y, yaw=yaw, mirrored=bool(random.integers(2)))
        on_table = np.abs(moved.outline() / (WIDTH, DEPTH) - 0.5).max() < 0.48
        nearest = np.linalg.norm(moved.cells()[:, None] - taken, axis=2).min(initial=math.inf)
        if on_table and nearest > (math.sqrt(2) + gap) * piece.cell:
            return moved
    raise ValueError("there is no room on the table")


def packed(
    colours: Sequence[str], random: np.random.Generator, cell: float = CELL
) -> dict[str, Solid]:
    """One random shape for each colour, pushed together on one grid in the table's middle."""
    yaw = random.uniform(0, math.pi / 2)
    ways, letters = list(ON_GRID.items()), list(GEOMETRY)
    shifts = sorted(np.ndindex(17, 17), key=lambda s: math.hypot(s[0] - 7, s[1] - 7))
    taken: set[tuple[int, int]] = set()
    placed = {}
    for number, colour in enumerate(colours):
        cells, (shape, quarter) = ways[random.integers(len(ways))]
        options = ({(x + i - 8, y + j - 8) for x, y in cells} for i, j in shifts)
        covered = next(option for option in options if not option & taken)
        taken |= covered
        right, down = (cell * turn(yaw) @ np.mean(list(covered), axis=0)).tolist()
        angle, mirrored = attitude(letters[shape], turn(yaw) @ quarter)
        x, y = WIDTH / 2 + right, DEPTH / 2 - down
        placed[str(number)] = Solid(letters[shape], colour, x, y, angle, mirrored, cell)
    return placed
