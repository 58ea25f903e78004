import json
import math
import struct
import zlib

import cv2
import numpy as np
import pytest
from msgspec.structs import replace

from pactref_ros import records
from pactref_ros.cli.main import main
from pactref_ros.sim.camera import Camera
from pactref_ros.sim.table import PENTO_CV, Table
from pactref_ros.sim.world import CALIBRATION, CELL
from pactref_ros.vision.aruco import find_corners, marker_image
from pactref_ros.vision.calibration import Calibration

CAMERA = Camera((960, 720), tilt=0.6, zoom=0.7)
CORNERS = CAMERA.project(np.array(CALIBRATION.table), 0.0)
CROSS = PENTO_CV["X"]
CAMERA_INFO = """image_width: 960
image_height: 720
camera_matrix: {rows: 3, cols: 3, data: %s}
distortion_model: plumb_bob
distortion_coefficients: {rows: 1, cols: 5, data: [-0.3, 0.1, 1e-05, 0, 0]}
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("table.png", Table(camera=CAMERA).render())

    def command(line, status=0):
        assert main(line.split()) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return command


def spelled(points):
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in points)


def cross(run, image="table.png"):
    scene = records.loads(run(f"detect {image} --calibration table.json --json"))
    assert len(scene.pieces) == 12
    return next(piece for piece in scene.pieces if piece.best_shape() == "X")


def off(piece, x=CROSS.x, y=CROSS.y):
    return math.dist((piece.pose.x, piece.pose.y), (x, y)) / CELL


CALIBRATE = f"calibrate table.png --thickness 0.01 --corners {spelled(CORNERS)}"


def test_four_corners_give_an_oblique_camera_metres(run):
    printed = run(f"{CALIBRATE} --size 0.48 0.36")
    assert float(printed.split()[2]) < 0.5
    assert "pieces in view: 12, with cells of 18." in printed
    assert off(cross(run)) < 0.1


def test_a_wrong_length_shows_in_the_residual(run):
    assert float(run(f"{CALIBRATE} --size 0.48 0.25").split()[2]) > 3


@pytest.mark.parametrize(
    ("side", "place"),
    [
        ("bottom", (0.375, 0.153)),
        ("top", (0.625, 0.847)),
        ("left", (0.153, 0.625)),
        ("right", (0.847, 0.375)),
    ],
)
def test_the_speakers_side_turns_the_scene_but_not_the_poses(run, side, place):
    run(f"{CALIBRATE} --size 0.48 0.36 --speaker {side}")
    piece = cross(run)
    assert (piece.x, piece.y) == pytest.approx(place, abs=0.01)
    assert off(piece) < 0.1
    assert math.remainder(piece.pose.yaw - CROSS.yaw, math.pi / 2) == pytest.approx(0, abs=0.05)


def test_poses_come_in_the_robots_frame(run):
    corners = [(1 - y, 2 + x) for x, y in CALIBRATION.table]
    run(f"{CALIBRATE} --robot {spelled(corners)} --frame base --surface 0.2")
    piece = cross(run)
    assert off(piece, 1 - CROSS.y, 2 + CROSS.x) < 0.1
    assert (piece.pose.z, Calibration.load("table.json").frame) == (pytest.approx(0.21), "base")


@pytest.mark.skipif(not hasattr(cv2, "aruco"), reason="this OpenCV has no ArUco module")
def test_printed_markers_stand_for_the_corners(run):
    run("calibrate --print-markers page.png")
    assert len(find_corners(cv2.imread("page.png"))) == 4
    image = cv2.imread("table.png")
    square = np.float32([(0, 0), (80, 0), (80, 80), (0, 80)])
    for number, corner in enumerate(CALIBRATION.table):
        marker = np.pad(marker_image(number, 60), 10, constant_values=255)
        place = CAMERA.project(corner + (square - 40) * (0.0006, -0.0006), 0.0)
        warp = cv2.getPerspectiveTransform(square - 0.5, place.astype(np.float32))
        marker = cv2.cvtColor(marker, cv2.COLOR_GRAY2BGR)
        cv2.warpPerspective(marker, warp, CAMERA.size, image, borderMode=cv2.BORDER_TRANSPARENT)
    cv2.imwrite("marked.png", image)
    run("calibrate marked.png --size 0.48 0.36 --thickness 0.01")
    assert off(cross(run)) < 0.1


def test_camera_info_undoes_a_lens(run, tmp_path):
    matrix = np.reshape(CAMERA.lens.matrix, (3, 3))
    distortion = np.array([-0.3, 0.1, 0, 0, 0])
    grid = np.indices(CAMERA.size, np.float32).T.reshape(-1, 1, 2)
    straight = cv2.undistortPoints(grid, matrix, distortion, P=matrix).reshape(720, 960, 2)
    cv2.imwrite("bent.png", cv2.remap(cv2.imread("table.png"), straight, None, cv2.INTER_LINEAR))
    rays = np.insert(CORNERS, 2, 1, axis=1) @ np.linalg.inv(matrix).T
    bent = cv2.projectPoints(rays, np.zeros(3), np.zeros(3), matrix, distortion)[0][:, 0]
    (tmp_path / "camera.yaml").write_text(CAMERA_INFO % list(CAMERA.lens.matrix))
    command = f"calibrate bent.png --thickness 0.01 --size 0.48 0.36 --corners {spelled(bent)}"
    run(command)
    uncorrected = off(cross(run, "bent.png"))
    run(f"{command} --camera-info camera.yaml")
    assert off(cross(run, "bent.png")) < 0.1 < uncorrected


def test_a_photograph_is_turned_as_its_exif_says(run, tmp_path):
    sideways = cv2.imencode(".jpg", np.rot90(Table().render()))[1].tobytes()
    exif = b"Exif\0\0II*\0" + struct.pack("<IHHHIII", 8, 1, 0x112, 3, 1, 6, 0)
    header = b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif
    (tmp_path / "phone.jpg").write_bytes(sideways[:2] + header + sideways[2:])
    run("detect phone.jpg --calibration sim --json")
    CALIBRATION.save("table.json")
    assert off(cross(run, "phone.jpg")) < 0.1


def test_several_images_give_a_line_and_a_picture_each(run):
    cv2.imwrite("empty.png", Table({}).render())
    lines = run("detect table.png empty.png --json --save out").splitlines()
    assert [len(records.loads(line).pieces) > 0 for line in lines] == [True, False]
    assert cv2.imread("out/empty.annotated.png").shape == (480, 640, 3)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("detect missing.png", "missing.png"),
        ("detect notes.txt", "not an image"),
        ("detect table.png --save table.png", "overwrite"),
        ("detect table.png --save out.doc", "format"),
        ("detect table.png --corners 1,2 3,4", "four points"),
        (f"detect table.png --corners {spelled(CORNERS[::-1])}", "clockwise"),
        ("detect table.png --corners 0,0 1,0 1,1 0,1", "in pixels"),
        ("detect table.png --calibration notes.txt", "cannot read the calibration"),
        ("detect table.png --calibration future.json", "newer"),
        ("detect table.png --calibration padded.json", "frame"),
        (f"{CALIBRATE} --size 0.48 0.36 --frame /base", "slash"),
        ("detect wide.png --calibration sim", "calibrated at 640x480"),
        (f"{CALIBRATE} --size 480 360", "metres"),
        (f"{CALIBRATE} --size 0.48 0.36 --thickness 10", "metres"),
        (f"{CALIBRATE} --robot 0,0 0.48,0 0.48,0.36 0,0.36", "z up"),
        (f"{CALIBRATE} --robot 0,0.36 0.68,0.36 0.48,0 0,0", "off a rectangle"),
        (f"{CALIBRATE} --size 0.48 0.36 --camera-info notes.txt", "not a camera_info file"),
        (f"{CALIBRATE} --size 0.48 0.36 -o table.png", "different files"),
        ("calibrate table.png --size 0.48 0.36", "--thickness"),
        ("calibrate table.png --size 0.48 0.36 --thickness 0.01", "--corners"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(run, tmp_path, line, cause):
    (tmp_path / "notes.txt").write_text("some notes")
    (tmp_path / "future.json").write_text(json.dumps({"version": 99}))
    replace(CALIBRATION, frame="table ").save("padded.json")
    cv2.imwrite("wide.png", np.zeros((360, 640), np.uint8))
    (message,) = run(line, status=2).splitlines()
    assert cause in message
    assert not (tmp_path / "table.json").exists()


@pytest.mark.parametrize("side", [8100, 10000, 30000])
def test_a_tiny_file_that_claims_a_huge_image_is_refused(run, tmp_path, side):
    png = bytearray(cv2.imencode(".png", np.zeros((4, 4), np.uint8))[1].tobytes())
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    (tmp_path / "huge.png").write_bytes(png)
    (message,) = run("detect huge.png", status=2).splitlines()
    assert "64 megapixels" in message


def test_a_video_has_the_same_limit(run, monkeypatch):
    video = cv2.VideoWriter("table.avi", cv2.VideoWriter_fourcc(*"MJPG"), 2, (640, 480))
    video.write(Table().render())
    video.release()
    monkeypatch.setattr("pactref_ros.vision.files.MAX_PIXELS", 640 * 479)
    assert "megapixels" in run("calibrate table.avi --size 0.48 0.36 --thickness 0.01", status=2)


def test_corners_serve_where_opencv_lacks_markers(run, monkeypatch):
    monkeypatch.delattr(cv2, "aruco", raising=False)
    assert "residual" in run(f"{CALIBRATE} --size 0.48 0.36")
    assert "no ArUco" in run("calibrate --print-markers page.png", status=2)
