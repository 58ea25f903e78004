"""Makes a calibration from the table's four corners, in pixels and in metres."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import yaml

from pactref_ros.errors import UserError
from pactref_ros.records import Point
from pactref_ros.vision.calibration import FRAME_NAME, VERSION, Calibration, Corners, Lens, Size
from pactref_ros.vision.view import check_corners, intrinsics

SIDES = {"bottom": (0, 1), "top": (0, -1), "left": (-1, 0), "right": (1, 0)}  # of the image
_SIDE_RANGE = 0.05, 3.0  # metres
_USUAL_FOCAL_LENGTH = 0.95  # image widths: a webcam's, of about 55 degrees across
_UNIT_CORNERS = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)])


def calibrate(
    size: Size,
    pixels: Sequence[Point],
    points: Sequence[Point],
    *,
    thickness: float,
    surface: float = 0.0,
    frame: str = "table",
    speaker: str = "bottom",
    lens: Lens | None = None,
) -> tuple[Calibration, float]:
    """The calibration, and how far in metres the corners lie from where any camera would see them.

    Both `pixels` and `points` run clockwise from the same corner.
    """
    check_corners(pixels, size)
    if not (0 <= thickness <= 0.1 and abs(surface) < 10):
        raise UserError("the pieces' thickness (0 to 0.1) and the table's height are in metres")
    if not re.fullmatch(FRAME_NAME, frame):
        raise UserError("the frame needs a name without spaces or a leading slash")
    seen, measured = np.array(pixels, float), np.array(points, float)
    rectangle = _rectangle(measured)
    # The side from corner k to the next is the speaker's, so they see corner k at the bottom right.
    near = int(((seen + np.roll(seen, -1, axis=0)) @ SIDES[speaker]).argmax())
    assumed = None if lens else _assumed_lens(size, seen, measured)
    table = _corners(np.roll(rectangle, 2 - near, axis=0))
    calibration = Calibration(
        VERSION,
        frame,
        table,
        size,
        _corners(seen),
        _corners(measured),
        surface,
        thickness,
        lens,
        assumed,
    )
    return calibration, _residual(size, seen, measured, lens or assumed)


def read_lens(path: Path) -> Lens:
    """From the YAML file that ROS's camera_calibration saves, or an echo of `camera_info`."""
    try:
        info = next(yaml.safe_load_all(path.read_bytes()))
        if "camera_matrix" in info:
            size = info["image_width"], info["image_height"]
            matrix, distortion = (
                info["camera_matrix"]["data"],
                info["distortion_coefficients"]["data"],
            )
        else:
            size, matrix, distortion = (info["width"], info["height"]), info["k"], info["d"]
        return Lens.from_camera_info(size, matrix, distortion, info.get("distortion_model", ""))
    except KeyError as error:
        raise UserError(f"{path} is not a camera_info file: it lacks {error}") from None
    except (yaml.YAMLError, StopIteration, TypeError) as error:
        cause = " ".join(str(error).split()) or "it is empty"
        raise UserError(f"{path} is not a camera_info file: {cause}") from None


def _rectangle(points: np.ndarray) -> np.ndarray:
    """The nearest to four measured corners."""
    middle = points.mean(axis=0)
    half_sides = (points - middle).T @ _UNIT_CORNERS / 4
    lengths = np.linalg.norm(half_sides, axis=0)
    if not _SIDE_RANGE[0] <= 2 * lengths.min() <= 2 * lengths.max() <= _SIDE_RANGE[1]:
        raise UserError(
            f"the table would be {2 * lengths[0]:g} by {2 * lengths[1]:g} m; give lengths in "
            "metres, and corners in their order around it"
        )
    if np.linalg.det(half_sides) < 0:
        raise UserError("the robot's corners run anticlockwise; its frame must have z up")
    left, _, right = np.linalg.svd(half_sides * lengths)
    rectangle = middle + _UNIT_CORNERS @ (left @ right * lengths).T
    miss = np.linalg.norm(rectangle - points, axis=1).max()
    if miss > 0.1 * lengths.min():
        raise UserError(f"the robot's corners are {1000 * miss:.0f} mm off a rectangle")
    return rectangle


def _assumed_lens(size: Size, pixels: np.ndarray, points: np.ndarray) -> Lens:
    """An oblique view shows the focal length. From straight above, a usual one is taken."""

    def lens(factor: float) -> Lens:
        focal, x, y = factor * _USUAL_FOCAL_LENGTH * max(size), (size[0] - 1) / 2, (size[1] - 1) / 2
        return Lens(size, (round(focal, 1), 0, x, 0, round(focal, 1), y, 0, 0, 1))

    def cost(factor: float) -> float:
        return _residual(size, pixels, points, lens(factor)) + 0.002 * abs(math.log(factor))

    return lens(min(np.geomspace(0.4, 2.5, 41).tolist(), key=cost))


def _residual(size: Size, pixels: np.ndarray, points: np.ndarray, lens: Lens | None) -> float:
    """Root mean square, in metres on the table, after fitting the camera's pose."""
    matrix, distortion = intrinsics(lens, size)
    plane = np.insert(points, 2, 0.0, axis=1)
    _, rotation, shift = cv2.solvePnP(plane, pixels, matrix, distortion)
    expected = cv2.projectPoints(plane, rotation, shift, matrix, distortion)[0]
    to_metres = cv2.getPerspectiveTransform(pixels.astype(np.float32), points.astype(np.float32))
    misses = cv2.perspectiveTransform(expected, to_metres)[:, 0] - points
    return float(np.sqrt((misses**2).sum(axis=1).mean()))


def _corners(points: np.ndarray) -> Corners:
    first, second, third, fourth = ((x, y) for x, y in points.round(6).tolist())
    return first, second, third, fourth
