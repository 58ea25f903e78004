"""Where the head may go: over the calibrated table, and no lower than a piece's top."""

import cmath
import math
from collections.abc import Iterator

from pactref_ros.arm.settings import ArmSettings
from pactref_ros.errors import UserError
from pactref_ros.records import Piece, Point, Pose, Scene
from pactref_ros.vision.calibration import SIMULATED, Calibration

_ROUNDING = 1e-6
# Metres to the speaker's right and away from the speaker, tried in turn until the piece shows.
_VANTAGES = ((0.0, 0.0), (0.0, 0.02), (0.0, 0.045), (0.05, 0.0), (-0.05, 0.0), (0.0, -0.08))


class Workspace:
    """It is convex, so a straight move between two poses in it stays in it."""

    def __init__(self, settings: ArmSettings) -> None:
        self.calibration = calibration = _calibration(settings)
        self.floor = calibration.top
        self.ceiling = calibration.top + settings.clearance
        if settings.clearance <= calibration.thickness:
            raise UserError(
                "`clearance` must exceed the pieces' thickness, to carry one over another"
            )
        xs, ys = zip(*calibration.table, strict=True)
        self.low = Pose(max(min(xs), settings.x_min), max(min(ys), settings.y_min), self.floor)
        self.high = Pose(min(max(xs), settings.x_max), min(max(ys), settings.y_max), self.ceiling)
        x, y = calibration.to_metres(settings.park_x, settings.park_y)
        self.park = Pose(x, y, self.ceiling)
        if not self.allows(self.park):
            raise UserError("`park_x` and `park_y` lie outside `x_min`, `x_max`, `y_min`, `y_max`")

    def allows(self, pose: Pose) -> bool:
        across, down = self.calibration.to_table(pose.x, pose.y)
        ranges = (
            (0, across, 1),
            (0, down, 1),
            (self.low.x, pose.x, self.high.x),
            (self.low.y, pose.y, self.high.y),
            (self.floor, pose.z, self.ceiling),
            (-math.pi, pose.yaw, math.pi),
        )
        return all(low - _ROUNDING <= value <= high + _ROUNDING for low, value, high in ranges)

    def spot(self, point: Point, yaw: float = 0.0) -> Pose:
        """Where the magnet holds a piece that lies at `point`, in metres."""
        return Pose(*point, self.floor, math.remainder(yaw, math.tau))

    def vantages(self, grasp: Pose) -> list[Pose]:
        """Places to hover: above the piece first, then where the head hides less of it."""
        turn = cmath.rect(1, self.calibration.heading)
        points = (complex(grasp.x, grasp.y) + complex(*offset) * turn for offset in _VANTAGES)
        poses = (Pose(point.real, point.imag, self.ceiling, grasp.yaw) for point in points)
        return [*filter(self.allows, poses), self.park]

    def obstacle(self, scene: Scene, piece: Piece, grasp: Pose, place: Pose) -> Piece | None:
        """The piece on which `piece` would come down, were it carried from `grasp` to `place`."""
        start, end = complex(grasp.x, grasp.y), complex(place.x, place.y)
        turn = cmath.rect(1, place.yaw - grasp.yaw)
        moved = [(corner - start) * turn + end for corner in self._outline(piece)] or [end]
        others = (other for other in scene.pieces if other.id != piece.id and other.pose)
        return next((other for other in others if _overlap(moved, self._outline(other))), None)

    def _outline(self, piece: Piece) -> list[complex]:
        return [complex(*self.calibration.to_metres(*corner)) for corner in piece.outline]


def _calibration(settings: ArmSettings) -> Calibration:
    simulated = Calibration.load(SIMULATED)
    calibration = Calibration.load(settings.calibration) if settings.calibration else simulated
    same = (calibration.frame, calibration.pixels) == (simulated.frame, simulated.pixels)
    if settings.hardware and same:
        raise UserError(
            f"the {settings.backend} arm needs the calibration of its own table, not the "
            "simulated one: make it with `pactref calibrate`, and name it in `calibration`"
        )
    return calibration


def _overlap(a: list[complex], b: list[complex]) -> bool:
    crossing = any(
        _left(p, q, r) != _left(p, q, s) and _left(r, s, p) != _left(r, s, q)
        for p, q in _edges(a)
        for r, s in _edges(b)
    )
    return bool(b) and (crossing or _inside(a[0], b) or _inside(b[0], a))


def _inside(point: complex, polygon: list[complex]) -> bool:
    turned = sum(cmath.phase((q - point) * (p - point).conjugate()) for p, q in _edges(polygon))
    return abs(turned) > math.pi


def _left(start: complex, end: complex, point: complex) -> bool:
    return ((end - start).conjugate() * (point - start)).imag > 0


def _edges(polygon: list[complex]) -> Iterator[tuple[complex, complex]]:
    return zip(polygon, polygon[1:] + polygon[:1], strict=True)
