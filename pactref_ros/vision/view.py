"""Turns a camera's image into a picture of the table from above, as the speaker sees it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from pactref_ros.errors import UserError
from pactref_ros.records import Point
from pactref_ros.vision.calibration import Calibration, Lens, Size

_UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
_STEEP = 1.25  # foreshortening from which a side face can be as wide as a cell
_MARGIN = 0.04  # of the table's size: a piece may stand out over the edge


@dataclass
class View:
    """Table coordinates run 0-1. A flat picture shows the table and a margin around it."""

    size: Size  # of the camera's image
    homography: np.ndarray  # from table coordinates to undistorted pixels
    aspect: float
    margin: float = _MARGIN
    lens: Lens | None = None
    _maps: dict[Size, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict, init=False)

    @classmethod
    def whole(cls, size: Size) -> "View":
        homography = np.array([[size[0], 0, -0.5], [0, size[1], -0.5], [0, 0, 1]])
        return cls(size, homography, size[0] / size[1], margin=0.0)

    @classmethod
    def within(cls, size: Size, corners: Sequence[Point]) -> "View":
        """With the proportions that the corners seem to have, which perspective falsifies."""
        check_corners(corners, size)
        top, right, bottom, left = _side_lengths(np.array(corners))
        return cls(
            size, _homography(_UNIT_SQUARE, np.array(corners)), (top + bottom) / (left + right)
        )

    @classmethod
    def calibrated(cls, size: Size, calibration: Calibration, lens: Lens | None = None) -> "View":
        """With a lens, of the plane of the pieces' tops; else of the plane that was measured."""
        pixels = _resized(np.array(calibration.pixels), calibration.size, size)
        table = np.array([calibration.to_table(*point) for point in calibration.points])
        lens = calibration.lens or lens or calibration.assumed_lens
        if lens is not None:
            matrix, distortion = intrinsics(lens, size)
            points = np.insert(np.array(calibration.points), 2, 0.0, axis=1)
            _, rotation, shift = cv2.solvePnP(points, pixels, matrix, distortion)
            raised = points + np.array([0, 0, calibration.thickness])
            low, high = (
                cv2.projectPoints(plane, rotation, shift, matrix, np.zeros(5))[0][:, 0]
                for plane in (points, raised)
            )
            straight = cv2.undistortPoints(pixels[:, None], matrix, distortion, P=matrix)[:, 0]
            pixels = straight + high - low
        return cls(size, _homography(table, pixels), calibration.aspect, lens=lens)

    @cached_property
    def native_width(self) -> float:
        """The table's width in a flat picture that has as many pixels as the camera gives it."""
        corners = cv2.perspectiveTransform(_UNIT_SQUARE[None], self.homography)
        return float(np.sqrt(cv2.contourArea(corners.astype(np.float32)) * self.aspect))

    @cached_property
    def away(self) -> np.ndarray:
        """The direction away from a steeply oblique camera in a flat picture; otherwise zero."""
        step = 0.01 * np.array([(0, 0), (1 / self.aspect, 0), (0, 1)])
        middle, *ends = cv2.perspectiveTransform(0.5 + step[None], self.homography)[0]
        _, (long, short), (_, foreshortened) = np.linalg.svd((ends - middle).T)
        depth = self.homography[2, :2] / (self.aspect, 1) * np.sign(self.homography[2, 2])
        return foreshortened * np.sign(foreshortened @ depth) * (long > _STEEP * short)

    def flat_size(self, width: float) -> Size:
        span = width * (1 + 2 * self.margin)
        return max(round(span), 8), max(round(span / self.aspect), 8)

    def flatten(self, image: np.ndarray, width: float) -> np.ndarray:
        """A flat picture in which the table is `width` pixels wide."""
        size = self.flat_size(width)
        excess = self.native_width / width
        while excess >= 2 and min(image.shape[:2]) > 1:  # interpolation alone would alias
            half = image.shape[1] // 2, image.shape[0] // 2
            image, excess = cv2.resize(image, half, interpolation=cv2.INTER_LINEAR), excess / 2
        if not self.margin:
            return cv2.resize(image, size)
        if size not in self._maps:
            self._maps = {size: self._map(size, (image.shape[1], image.shape[0]))}
        return cv2.remap(image, *self._maps[size], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)

    def to_table(self, points: np.ndarray, size: Size) -> np.ndarray:
        """From the pixels of a flat picture of this size."""
        return (points + 0.5) / size * (1 + 2 * self.margin) - self.margin

    def to_image(self, points: np.ndarray) -> np.ndarray:
        """From table coordinates to the camera's pixels."""
        matrix, distortion = intrinsics(self.lens, self.size)
        rays = np.insert(points, 2, 1.0, axis=1) @ (np.linalg.inv(matrix) @ self.homography).T
        return cv2.projectPoints(rays, np.zeros(3), np.zeros(3), matrix, distortion)[0][:, 0]

    def _map(self, size: Size, source: Size) -> tuple[np.ndarray, np.ndarray]:
        (left, top), (right, bottom) = self.to_table(np.array([(0, 0), (1, 1)]), size)
        to_table = np.array([[right - left, 0, left], [0, bottom - top, top], [0, 0, 1]])
        matrix, distortion = intrinsics(self.lens, self.size)
        from_rays = np.linalg.inv(self.homography @ to_table) @ matrix
        matrix = _scaling(self.size, source) @ matrix
        return cv2.initUndistortRectifyMap(
            matrix, distortion, from_rays, np.eye(3), size, cv2.CV_32FC1
        )


def intrinsics(lens: Lens | None, size: Size) -> tuple[np.ndarray, np.ndarray]:
    """OpenCV's camera matrix and distortion, for an image of this size."""
    if lens is None:
        return np.eye(3), np.zeros(5)
    matrix = _scaling(lens.size, size) @ np.reshape(lens.matrix, (3, 3))
    return matrix, np.array(lens.distortion or (0.0,) * 5)


def check_corners(corners: Sequence[Point], size: Size) -> None:
    points = np.array(corners, np.float32)
    if not (np.abs(points / size - 0.5) <= 1).all():
        raise UserError(f"the corners lie far outside the image of {size[0]}x{size[1]} pixels")
    if not cv2.isContourConvex(points) or cv2.contourArea(points, oriented=True) <= 0:
        raise UserError("the corners must run clockwise around the table")
    if _side_lengths(points).min() < 24:
        raise UserError("the corners are too close together; give them in pixels")


def _side_lengths(corners: np.ndarray) -> np.ndarray:
    return np.hypot(*(np.roll(corners, -1, axis=0) - corners).T).astype(float)


def _homography(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    homography, _ = cv2.findHomography(source, target)
    if homography is None or np.linalg.matrix_rank(homography) < 3:
        raise UserError("the calibration's points lie on one line")
    return homography


def _scaling(old: Size, new: Size) -> np.ndarray:
    x, y = new[0] / old[0], new[1] / old[1]
    if abs(x / y - 1) > 0.02 and min(new) > 50:
        raise UserError(
            f"the camera was calibrated at {old[0]}x{old[1]}, but this image is "
            f"{new[0]}x{new[1]}; calibrate again"
        )
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def _resized(pixels: np.ndarray, old: Size, new: Size) -> np.ndarray:
    return cv2.perspectiveTransform(pixels[None].astype(float), _scaling(old, new))[0]
