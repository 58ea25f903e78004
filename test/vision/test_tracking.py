from dataclasses import replace

import numpy as np
import pytest

from pactref_ros.sim.camera import Camera
from pactref_ros.sim.table import PENTO_CV, Table
from pactref_ros.sim.world import CALIBRATION, Joints, Solid
from pactref_ros.vision.detector import Detector


class Watch:
    def __init__(self, pieces=PENTO_CV):
        self.table, self.detector, self.time = Table(pieces), Detector(CALIBRATION), 100.0
        self.ids = {self.table.piece_at(p.pose.x, p.pose.y): p.id for p in self.after(0).values()}

    def after(self, seconds):
        self.time += seconds
        self.scene = self.detector.see(self.table.render(), self.time)
        return {piece.id: piece for piece in self.scene.pieces}


@pytest.mark.parametrize("twins", [False, True])
def test_ids_and_poses_hold_while_a_hand_moves_pieces(twins, scoring):
    from vision_renders import score_video

    counts, poses = score_video(5, 1, twins)
    assert (counts["swapped"], counts["missed"], counts["false"]) == (0, 0, 0)
    assert (poses.max(axis=0) < (0.1, 3)).all()


def test_a_covered_piece_stays_with_its_pose_but_is_not_visible():
    watch = Watch()
    watch.table.hand = (0.26, 0.32)
    covered = watch.after(1)[watch.ids["U"]]
    assert (covered.visible, covered.best_shape(), watch.scene.hand) == (False, "U", True)
    assert watch.after(30)[watch.ids["U"]].pose == covered.pose is not None
    watch.table.hand = None
    assert {piece.id for piece in watch.after(1).values() if piece.visible} == set(
        watch.ids.values()
    )
    assert not watch.scene.hand


def test_a_piece_that_is_taken_away_fades_and_comes_back_under_its_id():
    watch = Watch()
    taken = watch.table.pieces.pop("F")
    gone = watch.after(1)[watch.ids["F"]]
    assert (gone.visible, gone.pose) == (False, None)
    assert watch.ids["F"] not in watch.after(11)
    watch.table.pieces["F"] = replace(taken, x=0.3, y=0.04, mirrored=True)
    assert watch.after(100)[watch.ids["F"]].mirrored


def test_of_two_twins_the_covered_one_has_not_moved():
    watch = Watch({"a": Solid("T", "red", 0.3, 0.1), "b": Solid("T", "red", 0.06, 0.3)})
    watch.table.hand = (0.26, 0.21)
    del watch.table.pieces["b"]
    watch.after(1)
    watch.table.pieces["b"] = Solid("T", "red", 0.18, 0.08)
    assert watch.after(1)[watch.ids["b"]].pose.x == pytest.approx(0.18, abs=0.02)


def test_pieces_of_one_colour_that_change_places_keep_their_ids():
    watch = Watch()
    v, z = PENTO_CV["V"], PENTO_CV["Z"]
    watch.table.move("V", z.x, z.y)
    watch.table.move("Z", v.x, v.y)
    pieces = watch.after(0.2)
    assert [(pieces[watch.ids[k]].best_shape(), pieces[watch.ids[k]].visible) for k in "VZ"] == [
        ("V", True),
        ("Z", True),
    ]


def test_time_running_backwards_forgets_everything():
    watch = Watch()
    del watch.table.pieces["F"]
    assert len(watch.after(1)) == 12
    assert len(watch.after(-50)) == 11


def test_pieces_are_found_on_a_table_that_was_empty():
    watch = Watch({})
    watch.table.pieces = dict(PENTO_CV)
    assert len(watch.after(1)) == 12


@pytest.mark.parametrize(
    "camera", [Camera(light=(0.5, 0.5, 0.45)), Camera(light=(1.05, 0.9, 0.7)), Camera((1280, 960))]
)
def test_ids_outlast_a_change_of_light_or_resolution(camera):
    watch = Watch()
    watch.table.camera = camera
    assert {p.best_shape(): p.id for p in watch.after(1).values() if p.visible} == watch.ids


def test_the_magnet_carries_a_piece_only_when_low_and_on():
    table, x = Table(), PENTO_CV["X"]
    for joints in [
        (x.x, x.y, 0.05, 0, True),
        (x.x, x.y, 0.01, 0, False),
        (0.1, 0.05, 0.01, 0, False),
    ]:
        table.drive(Joints(*joints))
    assert table.pieces["X"] == x
    for joints in [
        (x.x + 0.005, x.y, 0.01, 0, True),
        (0.2, 0.05, 0.05, 1.5708, True),
        (0.2, 0.05, 0.01, 1.5708, False),
        (0, 0, 0.05, 0, False),
    ]:
        table.drive(Joints(*joints))
    moved = table.pieces["X"]
    assert (moved.x, moved.y, moved.yaw) == pytest.approx((0.2, 0.045, x.yaw + 1.5708), abs=1e-5)


def test_a_piece_falls_where_it_hung_when_the_gantry_restarts():
    table, x = Table(), PENTO_CV["X"]
    table.drive(Joints(x.x, x.y, 0.01, 0, True))
    table.drive(Joints(0.2, 0.05, 0.05, 0, True))
    table.drive(Joints(0.24, 0.36, 0.05, 0, False))
    assert (table.carried, table.piece_at(0.2, 0.05)) == (None, "X")


@pytest.mark.slow
def test_at_most_one_id_is_swapped_in_a_hundred_moves(scoring):
    from vision_renders import score_video

    assert score_video(100, 2)[0]["swapped"] <= 1


def test_another_piece_of_the_same_colour_in_the_same_place_is_a_new_piece():
    watch = Watch()
    watch.table.pieces["V"] = replace(PENTO_CV["V"], shape="W")
    pieces = watch.after(1)
    assert [p.best_shape() for p in pieces.values() if p.id not in watch.ids.values()] == ["W"]
    assert not pieces[watch.ids["V"]].visible


def test_a_hovering_gantry_changes_no_shape_and_adds_no_piece():
    watch, random = Watch(), np.random.default_rng(0)
    for solid in [*PENTO_CV.values()] * 3:
        watch.table.drive(Joints(*random.normal((solid.x, solid.y), 0.015), 0.04))
        assert {piece.best_shape(): piece.id for piece in watch.after(1).values()} == watch.ids


@pytest.mark.parametrize(("moved", "stayed"), ["ab", "ba"])
def test_twins_that_were_both_covered_get_their_own_ids_back(moved, stayed):
    watch = Watch({"a": Solid("X", "red", 0.3, 0.15), "b": Solid("X", "red", 0.32, 0.07)})
    watch.table.hand = (0.26, 0.26)
    watch.after(1)
    watch.table.move(moved, 0.08, 0.2)
    watch.after(1)
    watch.table.hand = None
    pieces = watch.after(1)
    assert pieces[watch.ids[moved]].pose.x < 0.1 < pieces[watch.ids[stayed]].pose.x
