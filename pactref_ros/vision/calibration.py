"""What ties the camera's pixels to the robot's table, and the file that keeps it."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from pactref_ros.errors import UserError
from pactref_ros.records import Point

VERSION = 1
SIMULATED = "sim"  # in place of a path: the simulated table's calibration
FRAME_NAME = r"^[^\s/]\S*$"  # tf2 refuses a leading slash

Corners = tuple[Point, Point, Point, Point]
Size = tuple[Annotated[int, Meta(gt=0)], Annotated[int, Meta(gt=0)]]


class Lens(msgspec.Struct, frozen=True):
    """As in `sensor_msgs/CameraInfo`, for an image of `size`."""

    size: Size
    matrix: Annotated[tuple[float, ...], Meta(min_length=9, max_length=9)]
    distortion: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        finite = all(map(math.isfinite, self.matrix + self.distortion))
        if not (finite and self.matrix[0] > 0 and self.matrix[4] > 0):
            raise ValueError("the camera matrix needs positive focal lengths")
        if len(self.distortion) not in (0, 4, 5, 8, 12, 14):
            raise ValueError("distortion needs 4, 5, 8, 12 or 14 coefficients")

    @classmethod
    def from_camera_info(
        cls, size: Size, matrix: Sequence[float], distortion: Sequence[float], model: str
    ) -> "Lens":
        if model == "equidistant":
            raise UserError("cannot undo a fisheye lens; use a rectified image")
        fields = {"size": size, "matrix": matrix, "distortion": distortion}
        try:
            return msgspec.convert(fields, cls, strict=False)
        except msgspec.ValidationError as error:
            raise UserError(f"bad camera_info: {error}") from None


class _Versioned(msgspec.Struct, frozen=True):
    version: int


class Calibration(_Versioned, frozen=True, forbid_unknown_fields=True):
    """Lengths are metres in `frame`, which is right-handed with z up."""

    frame: Annotated[str, Meta(pattern=FRAME_NAME)]
    table: Corners  # a rectangle, clockwise from the top left as the speaker sees it
    size: Size  # of the image in which `pixels` were measured
    pixels: Annotated[tuple[Point, ...], Meta(min_length=4)]
    points: tuple[Point, ...]  # where each of `pixels` lies on the table
    surface: float = 0.0  # z of the table
    thickness: Annotated[float, Meta(ge=0)] = 0.0  # of the pieces
    lens: Lens | None = None
    assumed_lens: Lens | None = None  # worked out from the corners, for want of a measured one

    def __post_init__(self) -> None:
        if len(self.pixels) != len(self.points):
            raise ValueError("`pixels` and `points` differ in number")
        right, down = self._axes()
        if (right.conjugate() * down).imag >= 0:
            raise ValueError("the table's corners must run clockwise, seen from above")

    @classmethod
    def load(cls, path: str | Path) -> "Calibration":
        file = Path(__file__).with_name("simulated_table.json") if path == SIMULATED else Path(path)
        try:
            text = file.expanduser().read_text(encoding="utf-8-sig")
            version = msgspec.json.decode(text, type=_Versioned).version
            if version > VERSION:
                raise UserError(f"{path} has format {version}, which needs a newer pactref_ros")
            return msgspec.json.decode(text, type=cls)
        except (OSError, UnicodeError, msgspec.MsgspecError) as error:
            raise UserError(
                f"cannot read the calibration {path}: {error}; `pactref calibrate` makes one"
            ) from None

    def save(self, path: str | Path) -> None:
        Path(path).write_bytes(msgspec.json.format(msgspec.json.encode(self)) + b"\n")

    @property
    def aspect(self) -> float:
        right, down = self._axes()
        return abs(right) / abs(down)

    @property
    def top(self) -> float:
        """The z of a piece's upper face."""
        return self.surface + self.thickness

    @property
    def heading(self) -> float:
        """The yaw of the speaker's right-hand direction, in radians."""
        right, _ = self._axes()
        return math.atan2(right.imag, right.real)

    def to_metres(self, x: float, y: float) -> Point:
        """From 0-1 across the table as the speaker sees it, from the top left."""
        right, down = self._axes()
        point = complex(*self.table[0]) + x * right + y * down
        return point.real, point.imag

    def to_table(self, x: float, y: float) -> Point:
        right, down = self._axes()
        offset = complex(x, y) - complex(*self.table[0])
        across = (offset / down).imag / (right / down).imag
        return across, (offset / right).imag / (down / right).imag

    def _axes(self) -> tuple[complex, complex]:
        origin, right, _, down = (complex(*corner) for corner in self.table)
        return right - origin, down - origin
