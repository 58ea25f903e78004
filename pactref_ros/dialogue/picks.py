"""Confirmed pieces that wait for their `pick`. None is given up without a word in the log."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

from pactref_ros.dialogue.floor import Floor
from pactref_ros.records import Piece, Pose

_log = logging.getLogger(__name__)

_PATIENCE = 5.0  # seconds that a pick waits for a clear view of its piece
_STALE = "no scene has come within scene_timeout; publish the scene more often, or raise that"


@dataclass(frozen=True)
class Pick:
    pose: Pose
    frame: str


@dataclass
class _Waiting:
    piece: str
    since: float
    due: float


class Picks:
    def __init__(self, floor: Floor) -> None:
        self._floor = floor
        self._waiting: dict[str, _Waiting] = {}  # by errand, in the order of confirmation
        self._warned: set[str] = set()
        self.seen_at: float | None = None

    def __contains__(self, errand: str) -> bool:
        return errand in self._waiting

    def in_view(self, piece: str, now: float) -> Piece | None:
        if self._is_stale(now):
            return None
        return next((p for p in self._floor.scene.pieces if p.id == piece), None)

    def add(self, errand: str, piece: str, now: float, due: float) -> None:
        self._waiting[errand] = _Waiting(piece, now, due)

    def give_up(self, errand: str, reason: str) -> None:
        if waiting := self._waiting.pop(errand, None):
            _log.warning("no pick for piece %s: %s", waiting.piece, reason)

    def not_seen(self, piece: str, now: float) -> None:
        if self._is_stale(now):
            self._warn_once(piece, _STALE)

    def due(self, now: float) -> Iterator[Pick]:
        """Those whose piece is in clear view."""
        for errand, waiting in list(self._waiting.items()):
            if now < waiting.since:
                self.give_up(errand, "the clock has jumped back")
                continue
            if self._floor.halted and now - waiting.since < self._floor.settings.feedback_window:
                waiting.due = max(waiting.due, now)
            piece = self.in_view(waiting.piece, now)
            obstacle = self._obstacle(piece, now)
            if now > waiting.due + _PATIENCE:
                self.give_up(errand, obstacle or "the clock has jumped ahead")
            elif piece and now >= waiting.due and not obstacle:
                del self._waiting[errand]
                yield from self._pick(piece)

    def _pick(self, piece: Piece) -> Iterator[Pick]:
        frame = self._floor.scene.frame
        if piece.pose is None:
            self._warn_once(piece.id, "the scene gives it no pose; is the camera calibrated?")
        elif not frame:
            self._warn_once(piece.id, "the scene gives it a pose, but names no frame")
        else:
            self._warned.clear()
            yield Pick(piece.pose, frame)

    def _obstacle(self, piece: Piece | None, now: float) -> str | None:
        if self._floor.halted:
            return "the stop has lasted longer than feedback_window"
        if self._is_stale(now):
            return _STALE
        if self._floor.scene.hand:
            return "a hand stayed over the table"
        return None if piece and piece.visible else "it stayed out of sight"

    def _is_stale(self, now: float) -> bool:
        timeout = self._floor.settings.scene_timeout
        return self.seen_at is None or not 0 <= now - self.seen_at <= timeout

    def _warn_once(self, piece: str, fault: str) -> None:
        """A fault of the set-up holds for every piece, until a pick shows that it is mended."""
        if fault not in self._warned:
            self._warned.add(fault)
            _log.warning("no pick for piece %s: %s", piece, fault)
