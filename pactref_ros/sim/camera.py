"""Renders the simulated table: side faces, shadows, vignetting, blur, noise, a hand, the gantry."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from pactref_ros.records import Point
from pactref_ros.sim.world import CALIBRATION, DEPTH, RGB, WIDTH, Joints, Solid
from pactref_ros.vision.calibration import Lens

_DISTANCE = 0.6  # metres from the camera to the middle of the table
_SHADOW = np.array([0.35, -0.45])  # metres along the table for each metre of height
_HAND_HEIGHT = 0.04
_SUBPIXEL = 4  # bits
# From the index finger's tip: each stroke's two ends and its radius.
_HAND = (
    ((0.000, 0.000), (0.016, -0.075), 0.008),
    ((0.024, -0.010), (0.034, -0.075), 0.008),
    ((0.045, -0.024), (0.050, -0.080), 0.008),
    ((0.066, -0.046), (0.064, -0.090), 0.007),
    ((-0.028, -0.072), (0.018, -0.125), 0.010),
    ((0.040, -0.100), (0.046, -0.125), 0.034),
    ((0.048, -0.140), (0.140, -0.500), 0.026),
)
Patch = tuple[np.ndarray, RGB]  # a polygon in pixels, and its colour


@dataclass(frozen=True)
class Camera:
    """By default the plane of the pieces' tops fills the image exactly."""

    size: tuple[int, int] = (640, 480)
    tilt: float = 0.0  # radians from straight above, toward the speaker's side
    zoom: float = 1.0
    paper: RGB = (232, 230, 224)
    light: RGB = (1.0, 1.0, 1.0)  # gain of each channel
    skin: RGB = (208, 158, 134)
    vignette: float = 0.14  # share of the light that the corners lose
    shadow: float = 0.25  # share of the light that a shadow loses
    blur: float = 0.6  # pixels
    noise: float = 1.5  # grey levels
    seed: int = 0

    @property
    def focal_length(self) -> float:
        return min(self.size[0] / WIDTH, self.size[1] / DEPTH) * _DISTANCE * self.zoom

    @property
    def lens(self) -> Lens:
        focal, x, y = self.focal_length, (self.size[0] - 1) / 2, (self.size[1] - 1) / 2
        return Lens(self.size, (focal, 0, x, 0, focal, y, 0, 0, 1))

    def project(self, points: np.ndarray, z: float) -> np.ndarray:
        """Pixels of points at a height."""
        x, y = (points - (WIDTH / 2, DEPTH / 2)).T
        up, cos, sin = z - CALIBRATION.top, math.cos(self.tilt), math.sin(self.tilt)
        scale = self.focal_length / (_DISTANCE + y * sin - up * cos)
        middle = (np.array(self.size) - 1) / 2
        return np.stack([x * scale, -(y * cos + up * sin) * scale], axis=-1) + middle

    def shoot(
        self, pieces: Sequence[Solid], hand: Point | None, gantry: Joints | None
    ) -> np.ndarray:
        blocks = [(piece.outline(), 0.0, CALIBRATION.top, piece.paint()) for piece in pieces]
        above = [(part, z, z, colour) for part, z, colour in self._overhead(hand, gantry)]
        image = cv2.multiply(self._sheet, self._shade(blocks + above), scale=1 / 255)
        patches = [side for block in blocks for side in self._sides(*block)]
        for outline, _, z, colour in blocks + above:
            patches.append((self.project(outline, z), colour))
        for number, (polygon, colour) in enumerate(patches):
            _fill(image, polygon, colour[::-1])
            if len(patches) - number > len(above):  # a piece's edges are bevelled, so darker
                edge = [0.72 * channel for channel in colour[::-1]]
                cv2.polylines(image, [_fixed(polygon)], True, edge, 1, cv2.LINE_AA, _SUBPIXEL)
        image = cv2.multiply(image, self._lighting, scale=1 / 200)
        if self.blur:
            image = cv2.GaussianBlur(image, (0, 0), self.blur)
        row = self._random.integers(self.size[1])
        return cv2.add(image, self._grain[row : row + self.size[1]], dtype=cv2.CV_8U)

    def _sides(self, outline: np.ndarray, low: float, high: float, colour: RGB) -> list[Patch]:
        foot, top = self.project(outline, low), self.project(outline, high)
        faces = np.stack([foot, np.roll(foot, -1, axis=0), np.roll(top, -1, axis=0), top], axis=1)
        return [(face, (0.7 * colour[0], 0.7 * colour[1], 0.7 * colour[2])) for face in faces]

    def _shade(self, blocks: list[tuple[np.ndarray, float, float, RGB]]) -> np.ndarray:
        shade = np.full((self.size[1] // 2, self.size[0] // 2), 255, np.uint8)
        for outline, low, high, _ in blocks:
            for z in {(low + high) / 2, high}:
                cast = self.project(outline + _SHADOW * z, 0.0)
                _fill(shade, cast / 2, [255 * (1 - self.shadow)])
        soft = cv2.GaussianBlur(shade, (0, 0), self.focal_length / 500)
        return cv2.cvtColor(cv2.resize(soft, self.size), cv2.COLOR_GRAY2BGR)

    def _overhead(
        self, hand: Point | None, gantry: Joints | None
    ) -> list[tuple[np.ndarray, float, RGB]]:
        parts: list[tuple[np.ndarray, float, RGB]] = []
        if hand is not None:
            parts += [(_stroke(*stroke) + hand, _HAND_HEIGHT, self.skin) for stroke in _HAND]
        if gantry is not None:
            # Drawn low whatever its height, so that the head shows which piece it is over.
            x, y, z = gantry.x, gantry.y, CALIBRATION.top + 0.005
            radius = 0.0065 + 0.03 * min(max(gantry.z, 0.0), 0.1)
            pointer = (x + radius * math.cos(gantry.yaw), y + radius * math.sin(gantry.yaw))
            lamp = (255, 196, 40) if gantry.magnet else (176, 182, 190)
            parts += [
                (_stroke((-1, y + 0.03), (1, y + 0.03), 0.003), z, (168, 172, 180)),
                (_stroke((x, y), (x, y + 0.03), 0.002), z, (70, 74, 82)),
                (_stroke((x - 0.008, y + 0.03), (x + 0.008, y + 0.03), 0.005), z, (52, 54, 60)),
                (_stroke((x, y), (x, y), radius), z, (52, 54, 60)),
                (_stroke((x, y), (x, y), radius / 2), z, lamp),
                (_stroke((x, y), pointer, 0.0005), z, lamp),
            ]
        return parts

    @cached_property
    def _random(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    @cached_property
    def _sheet(self) -> np.ndarray:
        image = np.full((self.size[1], self.size[0], 3), (104, 146, 182), np.uint8)
        corners = np.array(CALIBRATION.table)
        overhang = 0.06 * (corners - corners.mean(axis=0))
        _fill(image, self.project(corners + overhang, 0.0), self.paper[::-1])
        return image

    @cached_property
    def _lighting(self) -> np.ndarray:
        x, y = np.meshgrid(*(np.linspace(-1, 1, n, dtype=np.float32) for n in self.size))
        gain = 200 * (1 - self.vignette * (x**2 + y**2) / 2)
        return cv2.merge([cv2.convertScaleAbs(gain, alpha=light) for light in self.light[::-1]])

    @cached_property
    def _grain(self) -> np.ndarray:
        """Two frames' worth of noise, from which each frame takes a window."""
        grain = self._random.standard_normal((2 * self.size[1], self.size[0], 3), np.float32)
        return np.rint(grain * self.noise).astype(np.int8)


def _stroke(start: Point, end: Point, radius: float) -> np.ndarray:
    """The outline of a line with round ends."""
    heading = math.atan2(end[1] - start[1], end[0] - start[0])
    angles = heading + np.linspace(-math.pi / 2, math.pi / 2, 12)
    cap = radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return np.concatenate([end + cap, start - cap])


def _fixed(polygon: np.ndarray) -> np.ndarray:
    return np.rint(polygon.clip(-1e4, 1e4) * 2**_SUBPIXEL).astype(np.int32)


def _fill(image: np.ndarray, polygon: np.ndarray, colour: Sequence[float]) -> None:
    cv2.fillPoly(image, [_fixed(polygon)], colour, cv2.LINE_AA, _SUBPIXEL)
