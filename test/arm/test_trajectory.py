import math

import pytest
from arm_rig import Rig, own_calibration

from pactref_ros.arm.gantry import QUEUED
from pactref_ros.arm.trajectory import TrajectoryGantry
from pactref_ros.errors import UserError
from pactref_ros.sim.world import Joints

NAMES = ("carriage", "rail", "quill")


class Controller:
    """Goes linearly from where it is to each trajectory's one point, and reports its joints."""

    def __init__(self):
        self.joints = Joints(0.1, 0.1, 0.03)
        self.reports = self.follows = True
        self.sent = []
        self._left = 0.0

    def attach(self, rig):
        self._rig = rig
        return TrajectoryGantry(rig.settings, self.take, self.switch)

    def take(self, positions, seconds):
        self.sent.append((math.dist(positions, self.joints[:3]), seconds))
        self._end, self._left = positions, seconds

    def switch(self, on):
        self.joints = self.joints._replace(magnet=on)

    def step(self, seconds):
        if self._left > 0 and self.follows:
            share, self._left = min(1, seconds / self._left), self._left - seconds
            ends = zip(self.joints, self._end, strict=False)
            self.joints = Joints(*(a + share * (b - a) for a, b in ends), 0, self.joints.magnet)
        if self.reports:
            self._rig.gantry.report(dict(zip(NAMES, self.joints, strict=False)), self._rig.now)
        self._rig.gantry.report({"left_wheel": 1.0}, self._rig.now)


@pytest.fixture
def rig(tmp_path):
    controller = Controller()
    rig = Rig(
        controller.attach,
        controller,
        backend="trajectory",
        calibration=own_calibration(tmp_path),
        joints=", ".join(NAMES),
    )
    rig.stop(False)
    assert rig.stands_still() and not controller.sent
    rig.arm.home(rig.now)
    assert rig.stands_still() and not controller.sent
    rig.stop(False)
    return rig


def test_a_piece_is_moved_in_short_slow_stretches(rig):
    rig.send("take", "W")
    rig.finish()
    assert rig.moved() == {"W"} and rig.lies_at("W")
    assert all(time <= QUEUED and way / time <= 0.05001 for way, time in rig.machine.sent)


def test_a_stop_tells_the_controller_to_hold_its_position(rig):
    rig.send("take", "F")
    rig.until_carried()
    rig.stop()
    assert rig.stands_still(2) and rig.head.magnet
    rig.stop(False)
    rig.finish()
    assert rig.lies_at("F")


@pytest.mark.parametrize(("part", "reason"), [("reports", "stopped"), ("follows", "not follow")])
def test_a_controller_that_fails_must_be_homed_again(rig, part, reason):
    rig.send("take", "F")
    rig.run(1.5)
    setattr(rig.machine, part, False)
    rig.until("halted", timeout=2.5)
    setattr(rig.machine, part, True)
    rig.run(0.2)
    rig.stop(False)
    assert rig.stands_still(3)
    assert reason in rig.arm.state


def test_it_cannot_be_homed_without_joint_states(rig):
    rig.machine.reports = False
    rig.run(1)
    with pytest.raises(UserError, match="no joint states with carriage, rail, quill"):
        rig.arm.home(rig.now)
