import math
from itertools import pairwise

import pytest
from arm_rig import FREE, STEP, Rig
from msgspec.structs import replace

from pactref_ros.errors import UserError
from pactref_ros.sim.table import PENTO_CV
from pactref_ros.sim.world import CALIBRATION
from pactref_ros.vision.detector import Detector

LEFT = (0.15, 0.9)


@pytest.fixture
def rig():
    return Rig()


def test_a_hover_waits_above_the_piece_and_touches_nothing(rig):
    rig.send("hover", "X")
    assert rig.arm.state == "moving"
    rig.until("hovering")
    assert rig.over(rig.grasp("X"))
    assert rig.stands_still(20)
    assert not rig.descended()
    assert not rig.arm.busy


def test_a_take_moves_the_piece_in_about_three_seconds_and_the_head_parks(rig):
    rig.send("take", "U", hover=0.3)
    seconds = rig.until(lambda: rig.lies_at("U") and not rig.head.magnet)
    assert 2 < seconds < 3.5
    rig.finish()
    assert rig.moved() == {"U"}
    assert not rig.arm.busy


def test_speed_and_hover_time_show_the_doubt():
    def seconds(**doubt):
        rig = Rig()
        rig.send("take", "T", **doubt)
        return rig.until("hovering") if "speed" in doubt else rig.until("taking")

    assert seconds(speed=0.25, hover=1) == pytest.approx(4 * seconds(speed=1, hover=1), rel=0.1)
    assert seconds(hover=2) - seconds(hover=0) == pytest.approx(2, abs=0.1)


def test_the_head_keeps_its_speed_limit_and_crosses_only_at_the_top(rig):
    rig.send("take", "N")
    rig.finish()
    for a, b in pairwise(rig.path):
        assert math.dist(a[:3], b[:3]) <= 0.3 * STEP + 1e-9
        assert a[:2] == b[:2] or a.z == b.z == rig.workspace.ceiling


def test_a_new_hover_replaces_the_old_one(rig):
    rig.send("hover", "N")
    rig.run(0.2)
    rig.send("hover", "P")
    rig.until("hovering")
    assert rig.over(rig.grasp("P"))


def test_a_hover_during_a_take_waits_for_it(rig):
    rig.send("take", "X")
    rig.send("hover", "N")
    rig.send("hover", "P")
    rig.until(lambda: rig.over(rig.grasp("P")))
    assert rig.lies_at("X")


def test_takes_are_done_in_turn(rig):
    rig.send("take", "X")
    rig.send("take", "T", place=(0.85, 0.9))
    rig.send("take", "T", place=LEFT)
    rig.finish()
    assert rig.lies_at("X") and rig.lies_at("T", LEFT)


def test_a_cancel_halts_at_once_and_the_head_parks_later(rig):
    rig.send("take", "N")
    rig.until("taking")
    rig.run(0.1)
    rig.send("cancel", "N")
    assert rig.stands_still(0.9)
    rig.finish()
    assert not rig.moved()


def test_a_cancel_of_another_errand_changes_nothing(rig):
    rig.send("take", "N")
    rig.send("hover", "X")
    rig.send("cancel", "X")
    rig.finish()
    assert rig.lies_at("N")


def test_a_cancelled_piece_goes_back_before_the_next_guess(rig):
    rig.send("take", "F")
    rig.until_carried()
    assert rig.moved() == {"F"}
    rig.send("cancel", "F")
    rig.send("hover", "T")
    assert rig.arm.state == "returning"
    rig.until("hovering")
    assert rig.over(rig.grasp("T"))
    assert not rig.moved()


def test_the_same_take_again_changes_only_the_place(rig):
    rig.send("take", "F")
    rig.until_carried()
    rig.send("take", "P", id="F", place=LEFT)
    rig.finish()
    assert rig.moved() == {"F"} and rig.lies_at("F", LEFT)


def test_a_finished_take_is_never_repeated(rig):
    rig.send("take", "X")
    rig.finish()
    rig.send("take", "X", place=LEFT)
    assert rig.stands_still()


def test_a_piece_is_not_put_on_another(rig, caplog):
    rig.send("take", "X")
    rig.send("take", "T", place=(FREE[0] + 0.03, FREE[1]))
    rig.finish()
    assert rig.moved() == {"X"}
    assert "piece X lies in its place" in caplog.text


def test_a_bad_new_place_leaves_the_old_one(rig):
    rig.send("take", "F")
    rig.until_carried()
    with pytest.raises(UserError, match="outside the limits"):
        rig.send("take", "F", place=(0.5, 1.2))
    rig.finish()
    assert rig.lies_at("F")


def test_a_piece_can_be_turned_upright():
    rig = Rig(upright=True)
    rig.send("take", "L")
    rig.finish()
    assert rig.grasp("L").yaw == pytest.approx(0, abs=0.02)
    assert rig.lies_at("L")


def test_a_piece_that_is_pushed_away_during_the_descent_is_followed(rig):
    rig.send("take", "X")
    rig.until("taking")
    rig.table.move("X", 0.08, 0.04)
    rig.finish()
    assert rig.lies_at("X")


@pytest.mark.parametrize("change", [{"visible": False}, {"visible": False, "pose": None}, None])
def test_it_does_not_descend_on_a_piece_that_it_does_not_see(rig, caplog, change):
    def camera():
        scene = rig.truth()
        others = [p for p in scene.pieces if p.id != "X"]
        unseen = [replace(p, **change) for p in scene.pieces if p.id == "X" and change]
        return replace(scene, pieces=(*others, *unseen))

    rig.send("hover", "X")
    rig.until("hovering")
    rig.camera = camera
    rig.run(1.1)
    rig.send("take", "X")
    rig.finish()
    assert not rig.descended()
    assert "the camera does not see it" in caplog.text


@pytest.mark.parametrize(
    "letter", [pytest.param(k, marks=() if k in "IUT" else pytest.mark.slow) for k in PENTO_CV]
)
def test_the_real_detector_keeps_sight_of_a_piece_through_a_long_hover(rig, letter):
    detector = Detector(CALIBRATION, memory=2.0)
    scenes = {}

    def camera():
        if rig.head not in scenes:
            scenes.clear()
            scenes[rig.head] = rig.table.render()
        return detector.see(scenes[rig.head], rig.now)

    rig.camera = camera
    piece = next(p.id for p in camera().pieces if p.best_shape() == letter)
    rig.run(0.1)
    rig.send("hover", piece)
    rig.run(4)
    assert rig.arm.state == "hovering"
    assert math.dist(rig.head[:2], (rig.grasp(letter).x, rig.grasp(letter).y)) < 0.06
    rig.send("take", piece)
    rig.finish()
    assert rig.moved() == {letter}
    assert rig.table.piece_at(*CALIBRATION.to_metres(*FREE)) == letter
