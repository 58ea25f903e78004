"""One hover or take, from looking for the piece to letting go of it."""

import math
from enum import Enum, auto

from msgspec.structs import replace

from pactref_ros.arm.commands import Command
from pactref_ros.arm.motion import Motion
from pactref_ros.arm.settings import ArmSettings
from pactref_ros.errors import UserError
from pactref_ros.records import Piece, Pose, Scene

_MOVED = 0.008  # metres: a piece that the head half covers seems to shift by less
_JITTER = 0.001
_PATIENCE = 3.0  # seconds for which the piece may stay unseen with the head out of the way


class Phase(Enum):
    LOOK = auto()
    DESCEND = auto()
    GRIP = auto()
    CARRY = auto()
    LET_GO = auto()
    DONE = auto()


class Errand:
    """Its methods raise UserError where it cannot be carried out."""

    def __init__(self, order: Command, motion: Motion, settings: ArmSettings) -> None:
        self.order, self._motion, self._settings = order, motion, settings
        self._workspace = motion.workspace
        self.phase = Phase.LOOK
        self.cancelled = False
        self._scene, self._scene_time = Scene(()), -math.inf
        self._piece: Piece | None = None  # the clearest view of it where it now lies
        self._grasp = self._place = self._workspace.park
        self._seen = -math.inf
        self._vantage = 0
        self._arrived: float | None = None  # at that vantage
        self._hovered: float | None = None  # since when it has shown this order's piece
        self._switched = 0.0

    @property
    def holding(self) -> bool:
        return self.phase in (Phase.GRIP, Phase.CARRY, Phase.LET_GO)

    @property
    def state(self) -> str:
        if self.phase is Phase.LOOK:
            return "moving" if self._hovered is None else "hovering"
        return "returning" if self.cancelled else "taking"

    @property
    def resting(self) -> bool:
        """Nothing will change before the next scene or command."""
        return self.order.kind == "hover" and self._arrived is not None

    def revise(self, order: Command, now: float) -> None:
        if self.order.kind == "hover":
            self.order = order
            if order.kind == "take" and self._hovered is not None:
                self._hovered = now
        elif order.kind == "take":
            revised = replace(self.order, place=order.place)
            if self.phase is not Phase.LOOK:
                self._place = self._free_place(revised)
            self.order = revised

    def cancel(self) -> None:
        """A piece that the magnet still holds goes back to where it lay."""
        self.cancelled, self._place = True, self._grasp
        if not self.holding:
            self.phase = Phase.DONE

    def interrupt(self) -> None:
        """After a halt, what was seen before it no longer counts."""
        if self.phase in (Phase.LOOK, Phase.DESCEND):
            self.phase, self._seen = Phase.LOOK, -math.inf
            self._arrived = self._hovered = None

    def see(self, scene: Scene, when: float) -> None:
        self._scene, self._scene_time = scene, when
        if self.phase not in (Phase.LOOK, Phase.DESCEND):
            return
        piece = next((p for p in scene.pieces if p.id == self.order.piece), None)
        if piece is None or piece.pose is None:
            self._lose()
            return
        grasp = self._workspace.spot((piece.pose.x, piece.pose.y), piece.pose.yaw)
        shift = math.dist((grasp.x, grasp.y), (self._grasp.x, self._grasp.y))
        if self._piece is None or shift > _MOVED:
            self._lose()
            self._piece, self._grasp, self._vantage, self._arrived = piece, grasp, 0, None
        elif self.phase is Phase.LOOK and (piece.fit or 0) >= (self._piece.fit or 0):
            self._piece = piece
            if shift > _JITTER:
                self._grasp = grasp
        if piece.visible and not scene.hand:
            self._seen = when

    def advance(self, now: float) -> None:
        motion, gantry = self._motion, self._motion.gantry
        switched = gantry.still and now - self._switched >= self._settings.grip_time
        if self.phase is Phase.LOOK:
            self._look(now)
        elif self.phase is Phase.GRIP and switched:
            self.phase = Phase.CARRY
        elif self.phase is Phase.LET_GO and switched:
            self.phase = Phase.DONE
        if self.phase is Phase.DESCEND and motion.go(self._grasp):
            gantry.switch_magnet(True)
            self.phase, self._switched = Phase.GRIP, now
        elif self.phase is Phase.CARRY and motion.go(self._place, self.order.speed):
            gantry.switch_magnet(False)
            self.phase, self._switched = Phase.LET_GO, now

    def _lose(self) -> None:
        self._seen = -math.inf
        if self.phase is Phase.DESCEND:
            self._motion.halt()
            self.interrupt()

    def _look(self, now: float) -> None:
        """Hover above the piece, and step aside for as long as that hides it from the camera."""
        workspace, order = self._workspace, self.order
        if self._piece and not workspace.allows(self._grasp):
            raise UserError("it lies outside the limits")
        vantages = workspace.vantages(self._grasp) if self._piece else [workspace.park]
        last = self._vantage >= len(vantages) - 1
        speed = order.speed if self._hovered is None else 1.0
        if not self._motion.go(vantages[-1 if last else self._vantage], speed):
            self._arrived = None
            return
        if self._arrived is None:
            self._arrived = now
        if self._hovered is None and self._piece:
            self._hovered = now
        if self._hovered is not None and now - self._seen <= self._settings.sighting_age:
            if order.kind == "take" and now - self._hovered >= order.hover:
                self._place, self.phase = self._free_place(order), Phase.DESCEND
        elif last:
            if now - max(self._arrived, self._seen) > _PATIENCE:
                raise UserError("the camera does not see it")
        elif self._scene_time > max(self._arrived, self._seen):
            self._vantage, self._arrived = self._vantage + 1, None

    def _free_place(self, order: Command) -> Pose:
        workspace, calibration = self._workspace, self._workspace.calibration
        if order.place is None or self._piece is None:
            raise UserError("it has no place to go")
        turn = self._settings.upright and self._motion.gantry.turns
        yaw = calibration.heading if turn else self._grasp.yaw
        place = workspace.spot(calibration.to_metres(*order.place), yaw)
        if not workspace.allows(place):
            raise UserError("its place is outside the limits")
        if other := workspace.obstacle(self._scene, self._piece, self._grasp, place):
            raise UserError(f"piece {other.id} lies in its place")
        return place
