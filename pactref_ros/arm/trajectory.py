"""A gantry behind a controller that follows trajectories and reports its joints."""

import math
from collections.abc import Callable, Mapping

from pactref_ros.arm.gantry import QUEUED, Gantry, distance, towards
from pactref_ros.arm.settings import ArmSettings
from pactref_ros.errors import UserError
from pactref_ros.records import Pose

_PERIOD = QUEUED / 3  # seconds between stretches, each of which replaces the one before
_SILENCE = 0.5  # seconds without joint states, by default
_STUCK = 2.0  # seconds without headway
_BRAKING = 0.1  # seconds


class TrajectoryGantry(Gantry):
    """`send` takes the joints' positions, and the seconds within which to reach them."""

    tolerance = 0.001

    def __init__(
        self,
        settings: ArmSettings,
        send: Callable[[list[float], float], None],
        switch: Callable[[bool], None],
    ) -> None:
        super().__init__()
        self.joints = settings.joints.replace(",", " ").split()
        if len(self.joints) not in (3, 4) or len(set(self.joints)) < len(self.joints):
            raise UserError("`joints` needs three or four different names: x, y, z and perhaps yaw")
        self.turns = len(self.joints) == 4
        self.problem = "not homed"
        self._send, self._switch = send, switch
        self._patience = settings.gantry_timeout or _SILENCE
        self._target: Pose | None = None
        self._speed = self._now = 0.0
        self._reported = self._sent = self._at_rest = -math.inf
        self._headway = (Pose(0, 0), 0.0)  # where it last was for the first time, and when

    @property
    def still(self) -> bool:
        return self._target is None and self._now >= self._at_rest

    def report(self, positions: Mapping[str, float], now: float) -> None:
        """Joint states that lack one of our joints belong to something else."""
        values = [positions.get(name, math.nan) for name in self.joints]
        if all(map(math.isfinite, values)):
            self.position, self._reported = Pose(*values), now

    def update(self, now: float) -> None:
        self._now, here, target = now, self.position, self._target
        if not self.problem and now - self._reported > self._patience:
            self.problem = "the controller's joint states stopped; home it again"
            self.halt()
        elif here and target:
            self._follow(here, target, now)

    def move(self, target: Pose, speed: float) -> None:
        if self._target is None and self.position:
            self._headway = (self.position, self._now)
        self._target, self._speed = target, speed

    def halt(self) -> None:
        if self._target and self.position:
            self._stretch(self.position, _BRAKING)
            self._at_rest = self._now + 2 * _BRAKING
        self._target = None

    def switch_magnet(self, on: bool) -> None:
        super().switch_magnet(on)
        self._switch(on)

    def home(self, now: float) -> None:
        """The controller homes itself. This is the operator's word that it has."""
        if now - self._reported > self._patience:
            raise UserError(f"no joint states with {', '.join(self.joints)} are coming")
        self.switch_magnet(False)
        super().home(now)

    def _follow(self, here: Pose, target: Pose, now: float) -> None:
        left = distance(here, target)
        if distance(here, self._headway[0]) > self.tolerance / 2:
            self._headway = (here, now)
        if left <= self.tolerance / 2:
            self._target = None
        elif now - self._headway[1] > _STUCK:
            self.problem = "the controller does not follow; home it again"
            self.halt()
        elif now - self._sent >= _PERIOD:
            seconds = min(max(left / self._speed, _PERIOD), QUEUED)
            self._stretch(towards(here, target, self._speed * QUEUED), seconds)
            self._sent = now

    def _stretch(self, end: Pose, seconds: float) -> None:
        self._send([end.x, end.y, end.z, end.yaw][: len(self.joints)], seconds)
