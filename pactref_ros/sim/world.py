"""The things on the simulated table. Metres and radians, with y away from the speaker."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pactref_ros.vision.calibration import SIMULATED, Calibration
from pactref_ros.vision.shapes import GEOMETRY, turn

CALIBRATION = Calibration.load(SIMULATED)
WIDTH, DEPTH = CALIBRATION.table[1]
CELL = 0.018

RGB = tuple[float, float, float]
PAINTS: dict[str, RGB] = {
    "red": (200, 52, 50),
    "orange": (232, 128, 52),
    "yellow": (226, 196, 62),
    "green": (72, 146, 68),
    "cyan": (50, 200, 205),
    "blue": (48, 108, 186),
    "purple": (104, 52, 146),
    "magenta": (205, 35, 190),
    "pink": (226, 118, 172),
    "brown": (112, 70, 44),
    "grey": (118, 120, 124),
    "black": (30, 30, 32),
    "white": (250, 250, 250),
}


@dataclass(frozen=True)
class Solid:
    """A piece, with its centroid at x and y."""

    shape: str
    colour: str
    x: float
    y: float
    yaw: float = 0.0
    mirrored: bool = False
    cell: float = CELL
    rgb: RGB | None = None  # in place of the colour's usual paint

    def paint(self) -> RGB:
        return self.rgb or PAINTS.get(self.colour, PAINTS["grey"])

    def outline(self) -> np.ndarray:
        return self._placed(GEOMETRY[self.shape].outline)

    def cells(self) -> np.ndarray:
        return self._placed(GEOMETRY[self.shape].cells)

    def grasp(self) -> np.ndarray:
        return self._placed(GEOMETRY[self.shape].grasp)

    def _placed(self, points: np.ndarray) -> np.ndarray:
        turned = points @ turn(self.yaw, self.mirrored).T
        return turned * (self.cell, -self.cell) + (self.x, self.y)


class Joints(NamedTuple):
    """The gantry. `z` is the magnet's height above the table."""

    x: float
    y: float
    z: float
    yaw: float = 0.0
    magnet: bool = False
