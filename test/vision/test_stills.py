import math
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

from pactref_ros.records import SHAPES, Piece, Scene
from pactref_ros.sim.camera import Camera
from pactref_ros.sim.layouts import packed
from pactref_ros.sim.table import PENTO_CV, Table
from pactref_ros.sim.world import CALIBRATION, CELL, Solid
from pactref_ros.vision.detector import Detector
from pactref_ros.vision.drawing import annotate


def seen(table):
    return Detector(CALIBRATION).see(table.render()).pieces


def test_the_real_photographs(real_data, scoring):
    from vision_photos import photographs, score

    counts = sum((score(*photo)[0] for photo in photographs(real_data / "photos")), Counter())
    shares = {
        "separated": 0.96,
        "touching": 0.95,
        "assembled": 0.95,
        "oblique": 0.8,
        "painted": 0.95,
    }
    for kind, share in shares.items():
        assert counts[f"{kind} right"] >= share * counts[kind] > 0, kind
    assert counts["false"] <= 1


def test_a_real_hand_is_noticed_but_a_wooden_desk_or_tray_is_not(real_data):
    photos = sorted((real_data / "photos").glob("*.jpg"))
    from_above = [photo for photo in photos if not photo.name.startswith("pentorob")]
    hands = [photo.name for photo in from_above if Detector().see(cv2.imread(str(photo))).hand]
    assert hands == ["pentocv-12.jpg"]


@pytest.mark.parametrize(
    "kind",
    [
        "apart, all 13 colours",
        "poor light",
        "black table",
        "wooden table",
        "cells of 8 px",
        "cells of 100 px",
        "one piece",
        "tilted by 40 degrees",
        "packed, mixed colours",
        "packed, one colour",
        "no pieces, a hand and the gantry",
    ],
)
def test_rendered_tables(kind, scoring):
    from vision_renders import score_stills

    counts = score_stills(kind, range(3))
    assert counts["colour"] >= 0.85 * counts["pieces"]
    assert counts["false"] == 0


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("yaw", [0.3, 2.0, -2.6])
def test_every_shape_in_one_colour_gets_its_pose_and_a_grasp_on_it(yaw, mirrored):
    painted = {"colour": "red", "rgb": None, "yaw": yaw, "mirrored": mirrored}
    table = Table({k: replace(s, y=s.y * 1.25 - 0.08, **painted) for k, s in PENTO_CV.items()})
    truth = {piece.id: piece for piece in table.scene().pieces}
    pieces = seen(table)
    assert sorted(piece.best_shape() for piece in pieces) == list(SHAPES)
    for piece in pieces:
        true = truth[piece.best_shape()]
        assert math.dist((piece.pose.x, piece.pose.y), (true.pose.x, true.pose.y)) < 0.1 * CELL
        assert piece.pose.yaw == pytest.approx(true.pose.yaw, abs=math.radians(3))
        assert piece.mirrored == true.mirrored
        assert table.piece_at(piece.pose.x, piece.pose.y) == true.id
        assert sum(piece.shape.values()) == pytest.approx(1, abs=0.01)


def test_the_angle_runs_anticlockwise_from_the_upright_letter():
    image = np.full((240, 320, 3), 230, np.uint8)
    image[60:160, 100:125] = image[135:160, 100:150] = (40, 40, 200)
    poses = [
        (piece.best_shape(), round(piece.angle / 10) * 10, piece.mirrored)
        for picture in (image, np.rot90(image), image[:, ::-1])
        for piece in Detector().see(np.ascontiguousarray(picture)).pieces
    ]
    assert poses == [("L", 0, False), ("L", 90, False), ("L", 0, True)]


def test_two_pieces_of_one_colour_are_split_without_any_seam():
    image = np.full((300, 400, 3), 230, np.uint8)
    for y, row in enumerate([".#....", "######", ".#..#.", "....#."]):
        for x in (x for x, mark in enumerate(row) if mark == "#"):
            left = 60 + 24 * x
            image[80 + 24 * y : 104 + 24 * y, left : left + 24] = (180, 90, 30)
    assert sorted(piece.best_shape() for piece in Detector().see(image).pieces) == ["T", "X"]


def test_the_gap_that_a_piece_leaves_in_a_puzzle_is_not_a_piece():
    colours = ["red", "green", "blue", "orange", "purple", "brown"] * 2
    for seed in range(4):
        table = Table(packed(colours, np.random.default_rng(seed)))
        del table.pieces["0"]
        assert len(seen(table)) == 11


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (480, 640)])
def test_blank_and_noisy_images_show_nothing(size):
    noise = np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8)
    for image in (noise, noise * 0, noise | 255):
        assert Detector().see(image).pieces == ()


def test_corners_alone_give_an_oblique_table_its_proportions():
    camera = Camera(tilt=0.8, zoom=0.8)
    corners = camera.project(np.array(CALIBRATION.table), 0.0).tolist()
    scene = Detector(corners=corners).see(Table(camera=camera).render())
    assert sorted(piece.best_shape() for piece in scene.pieces) == list(SHAPES)
    assert scene.aspect == pytest.approx(4 / 3, rel=0.05)
    assert scene.frame is None
    assert scene.pieces[0].pose is None


def test_any_scene_can_be_rendered_and_seen_again():
    scene = Scene(
        (Piece("a", "W", "cyan", x=0.3, y=0.6, angle=20), Piece("b", "teapot"), Piece("c", "X"))
    )
    (piece,) = seen(Table.from_scene(scene))
    assert (piece.best_shape(), piece.best_colour()) == ("W", "cyan")
    assert (piece.x, piece.y, piece.angle / 100) == pytest.approx((0.3, 0.6, 0.2), abs=0.02)


def test_the_picture_marks_the_chosen_piece_and_leaves_the_image_alone():
    table = Table({"a": Solid("X", "red", 0.1, 0.2), "b": Solid("X", "red", 0.38, 0.2)})
    image = table.render()
    original = image.copy()
    picture = annotate(image, table.scene(), {"a": 0.95, "b": 0.05}, "a").astype(int)
    green = picture[..., 1] - picture[..., 2] > 60
    assert green[:, :320].sum() > 500
    assert not green[:, 320:].any()
    assert (image == original).all()


def test_squared_paper_holds_no_pieces():
    image = np.full((480, 640, 3), 230, np.uint8)
    image[::24] = image[:, ::24] = 120
    assert Detector().see(cv2.GaussianBlur(image, (0, 0), 0.7)).pieces == ()
