"""What the arm needs of a gantry, and the straight lines along which they all move."""

import math
from abc import ABC, abstractmethod

from pactref_ros.records import Pose

QUEUED = 0.3  # seconds of motion that a gantry is given in advance, and so runs on if we die
_TURNING_RADIUS = 0.03  # metres: a turn is as long as the way of a piece's far end


class Gantry(ABC):
    """No call waits. Poses are those of the magnet's face, in the calibration's frame."""

    turns = True  # whether it has a rotary axis
    tolerance = 0.0005  # metres within which it has arrived

    def __init__(self) -> None:
        self.position: Pose | None = None  # None while unknown
        self.magnet = False
        self.homing = False
        self.problem = ""  # why it cannot move, until it has been homed

    @property
    @abstractmethod
    def still(self) -> bool:
        """It stands, and has done all that it was told."""

    @abstractmethod
    def update(self, now: float) -> None:
        """Read where it is, and hand it the next short stretch."""

    @abstractmethod
    def move(self, target: Pose, speed: float) -> None:
        """Head for `target` in a straight line, at metres a second."""

    @abstractmethod
    def halt(self) -> None:
        """Stop at once and forget the target. The magnet keeps its state."""

    def switch_magnet(self, on: bool) -> None:
        self.magnet = on

    def home(self, now: float) -> None:
        """Start to clear `problem`, or raise UserError."""
        self.problem = ""

    def close(self) -> None:
        self.halt()


def distance(a: Pose, b: Pose) -> float:
    return max(math.dist((a.x, a.y, a.z), (b.x, b.y, b.z)), abs(a.yaw - b.yaw) * _TURNING_RADIUS)


def towards(start: Pose, end: Pose, length: float) -> Pose:
    """The pose `length` metres along the way, or the end."""
    whole = distance(start, end)
    if whole <= length:
        return end
    share = length / whole
    return Pose(
        start.x + share * (end.x - start.x),
        start.y + share * (end.y - start.y),
        start.z + share * (end.z - start.z),
        start.yaw + share * (end.yaw - start.yaw),
    )
