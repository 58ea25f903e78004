"""The arm's state machine over the simulated table, on a clock that the test winds."""

import math

from msgspec.structs import astuple, replace

from pactref_ros.arm.commands import Command
from pactref_ros.arm.controller import Arm
from pactref_ros.arm.settings import ArmSettings
from pactref_ros.arm.simulated import SimulatedGantry
from pactref_ros.arm.workspace import Workspace
from pactref_ros.sim.table import Table
from pactref_ros.sim.world import CALIBRATION, Joints

STEP = 0.025
FREE = (0.5, 0.9)  # no piece starts near here


def own_calibration(folder, **changes):
    """The simulated table, calibrated as if it were a real one."""
    path = folder / "calibration.json"
    replace(CALIBRATION, **{"frame": "machine", **changes}).save(path)
    return str(path)


class Rig:
    def __init__(self, make_gantry=None, machine=None, **settings):
        """`machine` is hardware that is stepped along, and knows where it really is."""
        self.settings = ArmSettings(**settings)
        self.workspace = Workspace(self.settings)
        self.now = 100.0
        self.table = Table()
        self.gantry = make_gantry(self) if make_gantry else SimulatedGantry(self.workspace.park)
        self.arm = Arm(self.gantry, self.workspace, self.settings)
        self.arm.activate(self.now)
        self.camera = self.truth  # None for a silent one
        self.resolver_runs = True
        self.machine = machine
        self.path = []
        self._steps = 0
        self.run(0.2)

    def truth(self):
        return replace(self.table.scene(), frame=self.workspace.calibration.frame)

    def send(self, kind, piece="", id=None, age=0.0, **fields):
        if kind == "take":
            fields.setdefault("place", FREE)
        command = Command(kind, self.now - age, id or piece, piece, **fields)
        self.arm.command(command, self.now, age)

    def stop(self, on=True):
        self.arm.stop(on, self.now)

    def step(self):
        self.now += STEP
        self._steps += 1
        if self.machine:
            self.machine.step(STEP)
        self.arm.tick(self.now)
        if self._steps % 4 == 1:
            if self.resolver_runs:
                self.send("alive")
            if self.camera:
                self.arm.see(self.camera(), self.now)
        if self.head != (self.path[-1] if self.path else None):
            self.path.append(self.head)
            self.table.drive(self.head)

    @property
    def head(self):
        if self.machine:
            return self.machine.joints
        return Joints(*astuple(self.gantry.position), self.gantry.magnet)

    def run(self, seconds):
        for _ in range(round(seconds / STEP)):
            self.step()

    def until(self, condition, timeout=60):
        """`condition` is a function, or how the state begins. Returns the seconds it took."""
        began = self.now
        while not (condition() if callable(condition) else self.arm.state.startswith(condition)):
            assert self.now - began < timeout, f"the arm is {self.arm.state}"
            self.step()
        return self.now - began

    def until_carried(self):
        self.until(lambda: self.table.carried and self.head.z > self.workspace.ceiling - 0.001)
        self.run(0.1)

    def finish(self):
        """Until the arm has nothing left to do."""
        self.until(lambda: self.arm.state == "idle" and self.over(self.workspace.park))

    def stands_still(self, seconds=1.0):
        before = len(self.path)
        self.run(seconds)
        return len(self.path) == before

    def over(self, pose):
        return math.dist(self.head[:2], (pose.x, pose.y)) < 0.002

    def grasp(self, piece):
        return next(p.pose for p in self.table.scene().pieces if p.id == piece)

    def lies_at(self, piece, place=FREE):
        pose = self.grasp(piece)
        return math.dist((pose.x, pose.y), CALIBRATION.to_metres(*place)) < 0.002

    def moved(self):
        start = Table().pieces
        return {
            name
            for name, now in self.table.pieces.items()
            if math.dist((now.x, now.y), (start[name].x, start[name].y)) > 0.002
        }

    def descended(self):
        return any(joints.z < self.workspace.ceiling - 0.002 for joints in self.path)
