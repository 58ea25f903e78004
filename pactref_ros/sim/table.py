"""A simulated table, which knows where its pieces are and renders what a camera would see."""

import cmath
import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from pactref_ros.records import Piece, Point, Pose, Scene
from pactref_ros.sim.camera import Camera
from pactref_ros.sim.world import CALIBRATION, CELL, DEPTH, WIDTH, Joints, Solid
from pactref_ros.vision.shapes import GEOMETRY, attitude, turn

MAGNET_REACH = 0.015  # metres above the table

PENTO_CV = {
    "F": Solid("F", "grey", 0.065, 0.295, 0.20),
    "X": Solid("X", "red", 0.180, 0.305, -0.10),
    "Z": Solid("Z", "blue", 0.295, 0.298, 1.35, rgb=(56, 132, 176)),
    "P": Solid("P", "pink", 0.410, 0.302, -1.80),
    "Y": Solid("Y", "brown", 0.070, 0.205, -1.10),
    "I": Solid("I", "blue", 0.190, 0.218, 1.62, rgb=(62, 96, 180)),
    "U": Solid("U", "yellow", 0.300, 0.212, 0.45),
    "V": Solid("V", "blue", 0.415, 0.208, 1.85),
    "N": Solid("N", "purple", 0.075, 0.128, 1.30),
    "L": Solid("L", "orange", 0.185, 0.138, -1.25),
    "W": Solid("W", "green", 0.300, 0.130, 0.30, rgb=(122, 166, 66)),
    "T": Solid("T", "green", 0.410, 0.128, -0.35),
}


class Table:
    """Starts with the twelve PENTO-CV pieces, whose ids are their letters."""

    def __init__(self, pieces: Mapping[str, Solid] = PENTO_CV, camera: Camera | None = None):
        self.pieces = dict(pieces)
        self.camera = camera or Camera()
        self.hand: Point | None = None  # the fingertip; the arm comes from the speaker's side
        self.gantry: Joints | None = None
        self.carried: str | None = None

    @classmethod
    def from_scene(cls, scene: Scene, camera: Camera | None = None) -> "Table":
        """The scene's visible pieces, leaving out any without a position or a known shape."""
        cell = CELL * min(1.0, math.sqrt(24 / max(len(scene.pieces), 1)))
        pieces = {}
        for piece in scene.pieces:
            shape = piece.best_shape() or ""
            if piece.visible and shape in GEOMETRY and piece.x is not None and piece.y is not None:
                x, y = CALIBRATION.to_metres(piece.x, piece.y)
                colour, yaw = piece.best_colour() or "grey", math.radians(piece.angle or 0)
                mirrored = bool(piece.mirrored)
                pieces[piece.id] = Solid(shape, colour, x, y, yaw, mirrored, cell, piece.rgb)
        return cls(pieces, camera)

    def move(self, piece: str, x: float, y: float, yaw: float | None = None) -> None:
        """Put the piece's centroid there."""
        solid = self.pieces.pop(piece)  # it now lies on top of any other
        self.pieces[piece] = replace(solid, x=x, y=y, yaw=solid.yaw if yaw is None else yaw)

    def drive(self, joints: Joints) -> None:
        """Follow the gantry, whose magnet takes along the piece that it touches."""
        before, self.gantry = self.gantry, joints
        if not joints.magnet:
            self.carried = None  # it falls where it hung, even if a restarted gantry is elsewhere
        if self.carried is not None and before is not None:
            solid, turned = self.pieces[self.carried], joints.yaw - before.yaw
            arm = complex(solid.x - before.x, solid.y - before.y) * cmath.rect(1, turned)
            self.move(self.carried, joints.x + arm.real, joints.y + arm.imag, solid.yaw + turned)
        if joints.magnet and self.carried is None and joints.z < MAGNET_REACH:
            self.carried = self.piece_at(joints.x, joints.y)

    def piece_at(self, x: float, y: float) -> str | None:
        for name, solid in reversed(self.pieces.items()):
            offsets = (solid.cells() - (x, y)) @ turn(solid.yaw).T
            if np.abs(offsets).max(axis=1).min() <= solid.cell / 2:
                return name
        return None

    def scene(self, time: float | None = None) -> Scene:
        """The truth, in the form in which a detector reports it."""
        pieces = tuple(_record(name, solid) for name, solid in self.pieces.items())
        return Scene(pieces, time, CALIBRATION.frame, WIDTH / DEPTH, self.hand is not None)

    def render(self) -> np.ndarray:
        """One BGR frame."""
        return self.camera.shoot(list(self.pieces.values()), self.hand, self.gantry)


def _record(name: str, solid: Solid) -> Piece:
    yaw, mirrored = attitude(solid.shape, turn(solid.yaw, solid.mirrored))
    grasp_x, grasp_y = replace(solid, yaw=yaw, mirrored=mirrored).grasp().tolist()
    x, y = CALIBRATION.to_table(solid.x, solid.y)
    return Piece(
        id=name,
        shape=solid.shape,
        colour=solid.colour,
        rgb=solid.paint(),
        x=x,
        y=y,
        angle=math.degrees(yaw),
        mirrored=mirrored,
        grasp=CALIBRATION.to_table(grasp_x, grasp_y),
        outline=tuple(CALIBRATION.to_table(*corner) for corner in solid.outline().tolist()),
        pose=Pose(grasp_x, grasp_y, CALIBRATION.top, yaw),
    )
