import pytest
from arm_rig import Rig, own_calibration
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from pactref_ros.arm.commands import Command
from pactref_ros.arm.settings import ArmSettings
from pactref_ros.arm.workspace import Workspace
from pactref_ros.errors import UserError
from pactref_ros.records import Pose


@pytest.fixture
def rig():
    return Rig()


def test_a_stop_holds_until_it_is_released_and_the_magnet_keeps_the_piece(rig):
    rig.send("take", "F")
    rig.until_carried()
    rig.stop()
    assert rig.arm.state == "halted: stopped"
    rig.send("hover", "X")
    assert rig.stands_still(30)
    assert rig.table.carried == "F"
    rig.stop(False)
    rig.until("hovering")
    assert rig.lies_at("F")


def remind(rig, seconds, stopped=True):
    """As the resolver does while it knows of a stop."""
    rig.resolver_runs = False
    for _ in range(round(seconds / 0.1)):
        rig.send("alive", stopped=stopped)
        rig.run(0.1)


def test_a_stop_that_the_arm_missed_holds_until_it_is_released(rig):
    remind(rig, 0.1)
    rig.send("take", "X")
    remind(rig, 1, stopped=False)  # a restarted resolver releases nothing
    assert (rig.arm.state, len(rig.path)) == ("halted: stopped", 1)
    rig.stop(False)
    remind(rig, 8)  # nor does one that has missed the release undo it
    assert rig.lies_at("X")
    remind(rig, 0.1, stopped=False)
    remind(rig, 0.1)
    assert rig.arm.state == "halted: stopped"


def test_late_word_of_a_stop_does_not_undo_its_release(rig):
    rig.stop()
    rig.stop(False)
    remind(rig, 0.1, stopped=False)
    remind(rig, 0.2)
    assert rig.arm.state == "idle"


def test_a_cancel_does_not_end_a_stop(rig):
    rig.send("take", "F")
    rig.until_carried()
    rig.stop()
    rig.send("cancel", "F")
    assert rig.stands_still(5)
    rig.stop(False)
    rig.finish()
    assert not rig.moved()


def test_it_waits_for_a_hand_and_then_looks_again(rig):
    rig.send("take", "X")
    rig.until("taking")
    rig.table.hand = (0.2, 0.3)
    rig.until("halted: a hand", timeout=0.15)
    rig.stop(False)
    assert rig.stands_still(5)
    rig.table.move("X", 0.08, 0.04)
    rig.table.hand = None
    assert rig.stands_still(0.4)
    rig.finish()
    assert rig.lies_at("X")


@pytest.mark.parametrize(("part", "silent"), [("resolver_runs", "resolver"), ("camera", "camera")])
def test_silence_halts_it_and_the_errand_is_not_taken_up_again(part, silent):
    rig = Rig(speed=0.05)
    rig.send("take", "F")
    rig.until_carried()
    working = getattr(rig, part)
    setattr(rig, part, None)
    rig.until(f"halted: the {silent} is silent", timeout=1.6)
    rig.stop(False)
    assert rig.stands_still(10)
    assert rig.table.carried == "F"
    setattr(rig, part, working)
    rig.finish()
    assert not rig.moved()


def test_a_watched_node_that_has_gone_is_waited_for_until_a_release(rig):
    rig.arm.heard("asr", rig.now)
    rig.until("halted: the asr node is silent", timeout=1.6)
    rig.stop(False)
    rig.send("take", "X")
    rig.finish()
    assert rig.lies_at("X")


@pytest.mark.parametrize(
    ("change", "age", "reason"),
    [
        ({"seq": 7}, 0, "from a bag"),
        ({"frame": None}, 0, "not calibrated"),
        ({"frame": "map"}, 0, "not calibrated"),
        ({}, 60, "clock is behind"),
        ({}, -60, "clock is ahead"),
    ],
)
def test_some_scenes_are_never_acted_on(rig, change, age, reason):
    rig.camera = None
    rig.run(2)
    for _ in range(20):
        rig.arm.see(replace(rig.truth(), **change), rig.now, age)
        rig.send("take", "X")
        assert rig.stands_still(0.1)
    assert reason in rig.arm.state


@pytest.mark.parametrize(
    ("age", "reason"), [(5, "5.0 s old"), (-5, "ahead"), (0.5, "before the arm was started")]
)
def test_commands_from_another_time_are_refused(rig, age, reason):
    with pytest.raises(UserError, match=reason):
        rig.send("take", "X", age=age)
    assert rig.stands_still()


def test_a_take_that_comes_again_after_its_cancel_is_refused(rig):
    rig.send("take", "X")
    rig.run(0.2)
    rig.send("cancel", "X")
    with pytest.raises(UserError, match="overtaken"):
        rig.send("take", "X", age=0.2)
    assert rig.stands_still(0.9)


def test_a_late_cancel_still_holds_but_not_against_a_newer_order():
    rig = Rig(speed=0.05)
    rig.send("take", "N")
    rig.run(0.5)
    rig.send("cancel", "N", age=0.6)
    assert not rig.stands_still(2)
    rig.send("cancel", "N", age=2)
    assert rig.stands_still(0.9)


@pytest.mark.parametrize("jump", [-3600, 3600])
def test_it_goes_on_working_after_the_senders_clock_jumps(rig, jump):
    rig.send("take", "X")
    rig.until_carried()
    rig.arm.command(Command("cancel", rig.now + jump, "X"), rig.now)
    rig.arm.command(Command("take", rig.now + jump, "T", "T", place=(0.5, 0.9)), rig.now)
    rig.finish()
    assert rig.moved() == {"T"}


@pytest.mark.parametrize(
    ("piece", "place"), [("P", (0.5, 0.9)), ("X", (0.9, 0.9)), ("X", (0.5, -0.1))]
)
def test_nothing_beyond_the_limits_is_taken_or_put_down(caplog, piece, place):
    rig = Rig(x_max=0.35)
    rig.send("take", piece, place=place)
    rig.finish()
    assert not rig.descended()
    assert max(joints.x for joints in rig.path) <= 0.35
    assert "outside the limits" in caplog.text


def test_a_scene_cannot_send_the_head_into_the_table(rig):
    def sunken():
        scene = rig.truth()
        pieces = tuple(replace(p, pose=replace(p.pose, z=-1.0)) for p in scene.pieces)
        return replace(scene, pieces=pieces)

    rig.camera = sunken
    rig.run(0.1)
    rig.send("take", "X")
    rig.finish()
    assert min(joints.z for joints in rig.path) == 0.01


@pytest.mark.parametrize("backend", ["grbl", "trajectory"])
def test_hardware_refuses_the_simulated_calibration_and_a_copy_of_it(tmp_path, backend):
    for calibration in ("sim", "", own_calibration(tmp_path, frame="table")):
        with pytest.raises(UserError, match="calibration of its own table"):
            Workspace(ArmSettings(backend=backend, calibration=calibration))


def test_the_defaults_name_no_hardware_and_hardware_is_slow():
    assert not ArmSettings().hardware
    assert ArmSettings(backend="grbl").top_speed == 0.05


EVENTS = st.tuples(
    st.sampled_from(["hover", "take", "take", "cancel", "stop", "go", "go", "hand"]),
    st.sampled_from(["X", "T", "gone"]),
    st.tuples(st.floats(-0.2, 1.2), st.floats(0.7, 1.1)),
    st.floats(0, 0.6),
)


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(st.lists(EVENTS, min_size=4, max_size=12))
def test_whatever_happens_it_keeps_its_limits_and_drops_nothing(events):
    rig, stopped = Rig(speed=1.0), False
    for kind, piece, place, pause in events:
        if kind in ("stop", "go"):
            stopped = kind == "stop"
            rig.stop(stopped)
        elif kind == "hand":
            rig.table.hand = None if rig.table.hand else (0.2, 0.2)
        else:
            try:
                rig.send(kind, piece, place=place)
            except UserError as refusal:
                assert "place" in str(refusal)
        assert rig.stands_still(pause) or not stopped
    for before, joints in zip(rig.path, rig.path[1:], strict=False):
        assert rig.workspace.allows(Pose(*joints[:4]))
        assert before.magnet == joints.magnet or joints.z == rig.workspace.floor
