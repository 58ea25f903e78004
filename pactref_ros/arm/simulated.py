"""A gantry that exists only as numbers. The simulated table follows its joint states."""

from pactref_ros.arm.gantry import QUEUED, Gantry, towards
from pactref_ros.records import Pose


class SimulatedGantry(Gantry):
    position: Pose

    def __init__(self, start: Pose) -> None:
        super().__init__()
        self.position = self._target = start
        self._speed = self._time = 0.0

    @property
    def still(self) -> bool:
        return self.position == self._target

    def update(self, now: float) -> None:
        elapsed, self._time = min(max(now - self._time, 0.0), QUEUED), now
        self.position = towards(self.position, self._target, self._speed * elapsed)

    def move(self, target: Pose, speed: float) -> None:
        self._target, self._speed = target, speed

    def halt(self) -> None:
        self._target = self.position
