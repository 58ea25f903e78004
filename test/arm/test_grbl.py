import math
import re
from contextlib import ExitStack, closing
from itertools import pairwise

import pytest
from arm_rig import Rig
from grbl_board import SHIFT, Board
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from pactref_ros.arm.checks import check_arm
from pactref_ros.arm.gantry import QUEUED
from pactref_ros.arm.grbl import GrblGantry
from pactref_ros.arm.grbl_link import GrblLink, Status
from pactref_ros.arm.settings import ArmSettings
from pactref_ros.errors import UserError


class MachineRig(Rig):
    def truth(self):
        scene = super().truth()
        shifted = tuple(
            replace(p, pose=replace(p.pose, x=p.pose.x + SHIFT[0], y=p.pose.y + SHIFT[1]))
            for p in scene.pieces
        )
        return replace(scene, pieces=shifted)

    def home(self):
        self.until(lambda: "connecting" not in self.arm.state)
        self.arm.home(self.now)
        self.until("halted")

    def make_ready(self):
        self.home()
        self.stop(False)
        self.finish()
        return self

    def finish(self):
        self.run(0.1)
        self.until(lambda: self.arm.state == "idle" and self.head.y > 0.359 and self.head.z < 0.051)

    def until_carried(self):
        self.until(lambda: self.table.carried and self.head.z > 0.049)
        self.run(0.5)


@pytest.fixture
def connect(tmp_path):
    with ExitStack() as stack:

        def connect(board=None, **settings):
            board = board or Board()
            stack.callback(board.unplug)
            rig = MachineRig(
                lambda rig: GrblGantry(rig.settings, rig.workspace, rig.now),
                board,
                backend="grbl",
                port=board.port,
                calibration=board.calibration(tmp_path),
                **settings,
            )
            stack.callback(rig.gantry.close)
            return rig

        yield connect


def test_nothing_moves_until_it_is_homed_and_then_released(connect):
    rig = connect()
    rig.until("halted: not homed")
    rig.stop(False)
    with pytest.raises(UserError, match="not homed"):
        rig.send("take", "X")
    assert rig.stands_still(3)
    assert rig.machine.lines == ["$$", "$I", "$N"]
    rig.home()
    assert rig.arm.state == "halted: homed, and waiting to be released"
    assert rig.stands_still(3)
    rig.stop(False)
    rig.finish()
    assert not rig.moved()


@pytest.mark.parametrize(
    ("board", "options"),
    [
        ({}, {}),
        ({"settings": {10: 0, 13: 1}}, {"magnet": "spindle"}),  # work coordinates, in inches
        ({"resets_on_open": False}, {"speed": 0.2}),
    ],
)
def test_a_piece_is_moved_by_short_jogs(connect, board, options):
    rig = connect(Board(**board), **options).make_ready()
    rig.path.clear()
    rig.send("take", "U", id="$H\nG0 Z-80")
    rig.finish()
    assert rig.moved() == {"U"} and rig.lies_at("U")
    assert not rig.machine.errors
    assert rig.machine.most_queued <= QUEUED + 0.01
    for line in rig.machine.lines:
        assert re.fullmatch(r"\$[$INH]|M[589]|M3 S1000|\$J=G53 G21 G90( [XYZF]-?[\d.]+){4}", line)
    for a, b in pairwise(rig.path):
        assert math.dist(a[:2], b[:2]) < 0.0005 or min(a.z, b.z) > 0.049
        assert b.z >= 0.01 - 1e-6


def test_a_rotary_axis_turns_the_piece(connect):
    rig = connect(Board(axes="XYZA"), rotary=True, upright=True).make_ready()
    rig.send("take", "L")
    rig.finish()
    assert rig.grasp("L").yaw == pytest.approx(0, abs=0.02)


def test_a_missing_rotary_axis_is_named(connect):
    rig = connect(rotary=True)
    rig.home()
    rig.until("halted: `rotary` is set")


@pytest.mark.parametrize("steps", range(5))
def test_a_stop_cancels_the_jogs_even_one_on_the_wire_and_keeps_the_magnet(connect, steps):
    rig = connect(speed=0.1).make_ready()
    rig.send("take", "F")
    rig.until_carried()
    for _ in range(steps):
        rig.step()
    rig.stop()
    rig.run(0.125)
    assert rig.stands_still(2)
    assert rig.machine.magnet
    rig.stop(False)
    rig.finish()
    assert rig.lies_at("F") and not rig.machine.errors


def test_a_stop_overtaking_the_first_jog_is_sent_again(connect):
    rig = connect().make_ready()
    before = rig.head
    rig.send("hover", "N")
    rig.arm.tick(rig.now)
    rig.stop()
    rig.run(1)
    assert len(rig.machine.cancels) > 2
    assert math.dist(rig.head[:2], before[:2]) < 0.003


def test_a_new_place_during_the_descent_is_reached_from_above(connect):
    rig = connect().make_ready()
    rig.send("take", "F")
    rig.until_carried()
    rig.until(lambda: rig.head.z < 0.04)
    rig.path.clear()
    rig.send("take", "F", place=(0.2, 0.9))
    rig.finish()
    assert rig.lies_at("F", (0.2, 0.9))
    assert all(math.dist(a[:2], b[:2]) < 0.0005 or a.z > 0.049 for a, b in pairwise(rig.path))


@pytest.mark.parametrize("danger", ["stop", "hand"])
def test_homing_is_motion_too(connect, danger):
    rig = connect()
    rig.until("halted: not homed")
    rig.arm.home(rig.now)
    rig.until(lambda: rig.machine.state == "Home")
    assert rig.arm.state == "homing"
    if danger == "stop":
        rig.stop()
    else:
        rig.table.hand = (0.2, 0.2)
    assert rig.stands_still(2)
    assert (rig.machine.state, rig.arm.state) == ("Alarm", "halted: not homed")
    with pytest.raises(UserError, match=f"cannot home: .*{danger}"):
        rig.arm.home(rig.now)


def test_failed_homing_is_named_and_can_be_tried_again(connect):
    rig = connect()
    rig.machine.homing_fails = True
    rig.home()
    assert "ALARM:9, homing found no limit switch" in rig.arm.state
    rig.machine.homing_fails = False
    rig.make_ready()


def test_two_resets_in_a_row_do_not_end_homing_early(connect):
    rig = connect()
    rig.until("halted: not homed")
    rig.machine.say("Grbl 1.1h ['$' for help]")
    rig.arm.home(rig.now)
    rig.until("halted: homed")
    assert (rig.machine.state, rig.machine.position) == ("Idle", [-1, -1, -1])


FAULTS = {
    "ALARM:1": Board.hit_limit_switch,
    "error:15": lambda board: setattr(board, "next_error", 15),
    "was reset": Board.power_cycle,
    "door": Board.open_door,
    "does not answer": lambda board: setattr(board, "frozen", True),
}


@pytest.mark.parametrize("reason", FAULTS)
def test_after_a_fault_it_needs_homing_and_has_forgotten_its_errand(connect, reason):
    rig = connect().make_ready()
    rig.send("take", "N")
    rig.run(1)
    FAULTS[reason](rig.machine)
    rig.until("halted", timeout=1.5)
    rig.machine.frozen = False
    rig.run(0.4)
    rig.stop(False)
    assert rig.stands_still(3)
    assert reason.lower() in rig.arm.state.lower()
    rig.make_ready()
    assert rig.stands_still(3) and not rig.moved()


def test_a_lost_port_is_opened_again_by_homing(connect, tmp_path):
    first, second, port = Board(), Board(), tmp_path / "ttyUSB0"
    port.symlink_to(first.port)
    first.port = str(port)
    rig = connect(first).make_ready()
    rig.send("hover", "N")
    rig.run(1)
    first.unplug()
    port.unlink()
    rig.until("halted: lost", timeout=0.2)
    with pytest.raises(UserError, match="cannot open"):
        rig.arm.home(rig.now)
    port.symlink_to(second.port)
    rig.machine = second
    rig.make_ready()
    rig.gantry.close()
    second.unplug()


def test_after_a_silence_hardware_waits_to_be_released(connect):
    rig = connect().make_ready()
    rig.send("take", "F")
    rig.until_carried()
    rig.resolver_runs = False
    rig.run(1.2)
    rig.resolver_runs = True
    assert rig.stands_still(5)
    assert rig.arm.state.startswith("halted: waiting to be released")
    rig.stop(False)
    rig.finish()
    assert not rig.moved()


@pytest.mark.parametrize(
    ("changes", "cure"),
    [
        ({"settings": {22: 0}}, "$22=1"),
        ({"settings": {130: 300}}, "the machine goes from -0.300 to 0.000"),
        ({"settings": {23: 1}, "options": "VZ"}, "the machine goes from 0.000 to 0.500"),
        ({"settings": {32: 1}}, "$32=0"),
        ({"startup": "G0X-100"}, "start-up line"),
        ({"version": "0.9j"}, "needs 1.1"),
        ({"frozen": True}, "no GRBL answers"),
    ],
)
def test_a_board_that_is_set_up_wrongly_is_never_homed(connect, changes, cure):
    board = Board(changes.get("settings"))
    vars(board).update({name: value for name, value in changes.items() if name != "settings"})
    rig = connect(board, magnet="spindle")
    rig.home()
    assert cure in rig.arm.state
    assert "$H" not in board.lines


def test_the_doctor_only_asks_and_leaves_a_port_in_use_alone(tmp_path):
    with Board().running() as board:
        calibration = board.calibration(tmp_path)
        arm = ArmSettings(backend="grbl", port=board.port, calibration=calibration)
        assert check_arm(arm).startswith("GRBL 1.1h on /dev/")
        with closing(GrblLink(board.port, 115200)), pytest.raises(UserError, match="other program"):
            check_arm(arm)
    assert board.lines == ["$$", "$I", "$N"]
    with pytest.raises(UserError, match="needs `port`"):
        check_arm(replace(arm, port=""))


NOISE = st.text("<>|:,.-019$=[]MWPosCOIdleok\r\n\xff", max_size=60)


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(st.lists(NOISE | st.sampled_from(["<Jog|MPos:1,2>", "<>", "$13=", "ok"]), max_size=5))
def test_noise_on_the_line_does_not_spoil_the_next_report(noise):
    board = Board(resets_on_open=False)
    with closing(GrblLink(board.port, 115200)) as link:
        board.step(0)
        board.say(*noise, "<Hold:1|MPos:-1.000,-2.500,3.000|FS:0,0|Pn:XZ>")
        assert list(link.read())[-1] == Status("Hold", (-1.0, -2.5, 3.0))
    board.unplug()
