"""Camera frames in, scenes out."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from msgspec.structs import replace

from pactref_ros.records import COLOURS, SHAPES, Piece, Point, Pose, Scene
from pactref_ros.vision.calibration import Calibration, Lens, Size
from pactref_ros.vision.colour import name_colours
from pactref_ros.vision.scale import find_scale
from pactref_ros.vision.settings import DetectorSettings
from pactref_ros.vision.shapes import GEOMETRY, attitude, turn
from pactref_ros.vision.surroundings import thumbnail
from pactref_ros.vision.tracking import Track, Tracker
from pactref_ros.vision.view import View
from pactref_ros.vision.watcher import Watcher, changes

_SURVEY_PERIOD = 1.0  # seconds between attempts to find the scale, while the picture changes
_FEW = 3  # pieces: with fewer in view, the scale may have come from something else
_OVERVIEW = 320, 240  # of a picture that only shows whether anything has changed
_NEGLIGIBLE = 0.005


class Detector:
    """Watches one camera. Without a calibration or corners, the table is the whole image.

    `corners` are the table's, in pixels, clockwise from the speaker's top left.
    """

    def __init__(
        self,
        calibration: Calibration | None = None,
        *,
        corners: Sequence[Point] | None = None,
        memory: float = DetectorSettings().memory,
    ):
        # Once a block this large has been freed, glibc keeps smaller ones for reuse. Without that,
        # page faults on each frame's arrays take a fifth of the time.
        np.empty(30 * 2**20, np.uint8)
        self.view: View | None = None  # of the latest frame
        self._calibration, self._corners = calibration, corners
        self._lens: Lens | None = None
        self._tracker = Tracker(memory)
        self._watcher: Watcher | None = None
        self._time = self._surveyed = -math.inf
        self._overview: np.ndarray | None = None
        self._hand = False

    def use_lens(self, lens: Lens) -> None:
        """For a calibration that was made without one."""
        if lens != self._lens and self._calibration and not self._calibration.lens:
            self._lens, self.view = lens, None

    def see(self, image: np.ndarray, time: float | None = None) -> Scene:
        """The scene in a BGR image. One without a time, or from the past, starts afresh."""
        size = image.shape[1], image.shape[0]
        afresh = time is None or time < self._time
        if afresh:
            self._tracker.reset()
        if afresh or self.view is None or self.view.size != size:
            self.view = self._view(size)
            self._watcher, self._overview, self._surveyed = None, None, -math.inf
            self._hand = False
        self._time = time or 0.0
        if self._watcher is None or len(self._watcher.sightings) < _FEW:
            self._survey(image, self.view)
        watcher, pieces = self._watcher, []
        if watcher:
            if watcher.watch(image, self._time):
                self._tracker.update(watcher.sightings, watcher.surroundings, self._time)
                self._hand = bool(watcher.surroundings.hand.any())
            pieces = [self._piece(track, watcher) for track in self._tracker.present(self._time)]
        frame = self._calibration.frame if self._calibration else None
        return Scene(tuple(pieces), time, frame, round(self.view.aspect, 4), self._hand)

    def _view(self, size: Size) -> View:
        if self._calibration:
            return View.calibrated(size, self._calibration, self._lens)
        return View.within(size, self._corners) if self._corners else View.whole(size)

    def _survey(self, image: np.ndarray, view: View) -> None:
        if self._time - self._surveyed < _SURVEY_PERIOD:
            return
        overview, before = thumbnail(cv2.resize(image, _OVERVIEW)), self._overview
        if before is not None and not changes(before, overview, 1.0).any():
            return
        self._overview, self._surveyed = overview, self._time
        scale = find_scale(image, view, free_aspect=bool(self._corners) and not self._watcher)
        if scale and not (self._watcher and self._watcher.suits(scale)):
            self.view, self._watcher = scale.view, Watcher(scale)

    def _piece(self, track: Track, watcher: Watcher) -> Piece:
        if track.record is None:
            track.record = self._record(track, watcher)
        if track.visible:
            return track.record
        return replace(
            track.record, visible=False, pose=None if track.vacated else track.record.pose
        )

    def _record(self, track: Track, watcher: Watcher) -> Piece:
        sighting, fit = track.trusted, track.trusted.fit
        name = SHAPES[fit.shape[0]]
        angle, mirrored = attitude(name, fit.matrix[0])
        # The fit's own matrix keeps its slight stretch, but may be any of a symmetric piece's.
        upright = fit.matrix[0] @ np.rint(
            np.linalg.solve(fit.matrix[0], fit.cell[0] * turn(angle, mirrored))
        )
        points = np.vstack([(0, 0), GEOMETRY[name].grasp, GEOMETRY[name].outline])
        table = watcher.view.to_table(points @ upright.T + fit.centre, watcher.size).round(4)
        centre, grasp, *outline = [(x, y) for x, y in table.tolist()]
        pose = None
        if self._calibration:
            x, y = self._calibration.to_metres(*grasp)
            yaw = math.remainder(angle + self._calibration.heading, math.tau)
            pose = Pose(round(x, 5), round(y, 5), self._calibration.top, round(yaw, 4))
        red, green, blue = sighting.rgb.round().astype(int).tolist()
        return Piece(
            id=str(track.id),
            shape=_distribution(SHAPES, sighting.shapes),
            colour=_distribution(COLOURS, name_colours(track.paint)[0]),
            rgb=(red, green, blue),
            x=min(max(centre[0], 0.0), 1.0),
            y=min(max(centre[1], 0.0), 1.0),
            angle=round(math.degrees(angle), 1),
            mirrored=mirrored,
            fit=round(sighting.score, 2),
            grasp=grasp,
            outline=tuple(outline),
            pose=pose,
        )


def stale(scene: Scene) -> Scene:
    """The scene once its camera has gone silent: nothing in it can be grasped."""
    return replace(scene, pieces=tuple(replace(p, visible=False, pose=None) for p in scene.pieces))


def _distribution(labels: Sequence[str], probabilities: np.ndarray) -> dict[str, float]:
    ranked = sorted(zip(probabilities.tolist(), labels, strict=True), reverse=True)
    total = sum(p for p, _ in ranked if p >= _NEGLIGIBLE)
    return {label: round(p / total, 3) for p, label in ranked if p >= _NEGLIGIBLE}
