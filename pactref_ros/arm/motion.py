"""The one way by which anything reaches a gantry: up, across and down, within the limits."""

from msgspec.structs import replace

from pactref_ros.arm.gantry import Gantry, distance
from pactref_ros.arm.workspace import Workspace
from pactref_ros.errors import UserError
from pactref_ros.records import Pose

_VERTICAL = 0.5  # share of the speed for going up and down


class Motion:
    def __init__(self, gantry: Gantry, workspace: Workspace, top_speed: float) -> None:
        self.gantry, self.workspace, self._top_speed = gantry, workspace, top_speed
        self._leg: Pose | None = None  # where the gantry was last sent, unless halted since

    def go(self, goal: Pose, speed: float = 1.0) -> bool:
        """Call it until it says that the head stands at `goal`. `speed` is a share of the top."""
        gantry, here = self.gantry, self.gantry.position
        if not self.workspace.allows(goal):
            raise UserError(f"x={goal.x:.3f} y={goal.y:.3f} is outside the limits")
        if here is None or (self._leg is None and not gantry.still):
            return False  # it is still braking, so nobody knows yet where it will stand
        if not gantry.turns:
            goal = replace(goal, yaw=here.yaw)
        ceiling = self.workspace.ceiling
        if self._near(replace(here, z=goal.z), goal):
            if self._near(here, goal) and gantry.still:
                return True
            target, speed = goal, speed * _VERTICAL
        elif here.z < ceiling - gantry.tolerance:
            target, speed = replace(here, z=ceiling), speed * _VERTICAL
        else:
            # After homing the head may be higher than it ever needs to be.
            target = replace(goal, z=here.z if here.z > ceiling + gantry.tolerance else ceiling)
        self._head_for(target, speed * self._top_speed, here)
        return False

    def halt(self) -> None:
        self._leg = None
        self.gantry.halt()

    def _head_for(self, target: Pose, speed: float, here: Pose) -> None:
        last = self._leg
        if last and not self.gantry.still:
            if self._near(last, target):
                target = last
            elif abs(last.z - target.z) > self.gantry.tolerance:
                # What is queued would carry it on, and the new leg would cut the corner.
                if not self._near(last, here):
                    self.halt()
                return
        self._leg = target
        self.gantry.move(target, speed)

    def _near(self, a: Pose, b: Pose) -> bool:
        return distance(a, b) <= self.gantry.tolerance
