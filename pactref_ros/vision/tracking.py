"""Gives each piece an id that lasts while it is moved, covered, or taken away and brought back."""

import math
from dataclasses import dataclass

import numpy as np

from pactref_ros.records import Piece
from pactref_ros.vision.fitting import Fits
from pactref_ros.vision.picture import CELL
from pactref_ros.vision.selection import SURE
from pactref_ros.vision.surroundings import Surroundings
from pactref_ros.vision.watcher import Sighting

_MOST_FORGOTTEN = 100  # pieces that have left the scene, but would get their ids back
_PROBATION = 0.5  # seconds for which an unclear newcomer must stay before it counts
_PATIENCE = 6  # a covered piece is remembered this many times as long as one that has gone
_CLEARLY = 0.04  # a difference in score that noise does not make
_FLAWLESS = 0.9  # a score that no half-covered piece reaches as another shape
_SAME_PAINT = 0.3  # distance between logarithms of colours
_DARK = 40  # grey levels added before a logarithm, which tames noise in the dark
_NUDGE, _SAME_PLACE = 0.1, 1.0  # cells


@dataclass
class Track:
    id: str | None  # None while on probation
    sighting: Sighting  # the latest
    trusted: Sighting  # the one that is reported
    paint: np.ndarray  # from the last clear sighting, which no finger has tinted
    clearest: float  # the best score so far
    born: float
    seen: float  # or first seen to have gone
    visible: bool = True
    vacated: bool = False  # its last place has been seen empty since
    left: Sighting | None = None  # the place that it seemed to leave while that was covered
    record: Piece | None = None  # of the trusted sighting, once made


class Tracker:
    def __init__(self, memory: float):
        self._memory = memory
        self._tracks: list[Track] = []
        self._issued = 0

    def reset(self) -> None:
        self._tracks, self._issued = [], 0

    def update(self, sightings: list[Sighting], surroundings: Surroundings, time: float) -> None:
        first = not self._tracks
        unchanged = {id(s) for s in sightings} & {id(t.sighting) for t in self._tracks if t.visible}
        fresh = [s for s in sightings if id(s) not in unchanged]
        missing = [t for t in self._tracks if id(t.sighting) not in unchanged]
        if missing:
            empty = surroundings.vacated(Fits.joined([t.trusted.fit for t in missing]))
            for track, vacated in zip(missing, empty, strict=True):
                if vacated and not track.vacated and self._remembers(track, time):
                    track.seen = time
                track.visible, track.vacated = False, track.vacated or bool(vacated)
        for track in self._tracks:
            if track.left and surroundings.vacated(track.left.fit)[0]:
                track.left = None
        pairs = _match(missing, fresh, np.array([self._remembers(t, time) for t in missing]))
        for column, row in pairs.items():
            self._undo_mix_up(missing[row], fresh[column])
            _assign(missing[row], fresh[column], surroundings)
        newcomers = [s for column, s in enumerate(fresh) if column not in pairs]
        newcomers.sort(key=lambda s: (s.fit.centre[0, 1] // (3 * CELL), s.fit.centre[0, 0]))
        born = -math.inf if first else time
        self._tracks += [Track(None, s, s, s.paint, s.score, born, time) for s in newcomers]
        self._tracks = [t for t in self._tracks if t.visible or t.id]

    def present(self, time: float) -> list[Track]:
        """The pieces that are visible, or were a short while ago."""
        for track in self._tracks:
            if track.visible:
                track.seen = time
                proven = track.sighting.score > SURE or time - track.born >= _PROBATION
                if track.id is None and proven:
                    self._issued += 1
                    track.id = str(self._issued)
        gone = [t for t in self._tracks if not self._remembers(t, time)]
        if len(gone) > _MOST_FORGOTTEN:
            oldest = min(gone, key=lambda t: t.seen)
            self._tracks = [t for t in self._tracks if t is not oldest]
        return [t for t in self._tracks if t.id and self._remembers(t, time)]

    def _undo_mix_up(self, track: Track, sighting: Sighting) -> None:
        """Of two covered twins, the wrong one was taken to have moved if it turns up again."""
        if _shift(sighting, track.trusted) < _SAME_PLACE:
            return
        for twin in self._tracks:
            left = twin.left
            if left is None or twin is track or not (twin.id and track.id):
                continue
            if left.fit.shape[0] == sighting.fit.shape[0] and _shift(sighting, left) < 2 * _NUDGE:
                twin.id, track.id = track.id, twin.id
                twin.left = twin.record = None
                return

    def _remembers(self, track: Track, time: float) -> bool:
        return time - track.seen <= self._memory * (1 if track.vacated else _PATIENCE)


def _assign(track: Track, sighting: Sighting, surroundings: Surroundings) -> None:
    """What shows of a half-covered piece can look shifted, or like another shape."""
    old = track.trusted
    same_shape = sighting.fit.shape[0] == old.fit.shape[0]
    if not same_shape and sighting.score < track.clearest - _CLEARLY:
        return
    track.clearest = max(track.clearest, sighting.score)
    shift = _shift(sighting, old)
    if shift > _SAME_PLACE:
        track.left = None if track.vacated else old
    moved = shift > _SAME_PLACE or (shift > _NUDGE and surroundings.uncovered(old.fit))
    if moved or track.vacated or sighting.score >= old.score - _CLEARLY:
        track.trusted, track.record = sighting, None
        if sighting.score > SURE:
            track.paint = sighting.paint
    track.sighting, track.visible, track.vacated = sighting, True, False


def _shift(first: Sighting, second: Sighting) -> float:
    return float(np.linalg.norm(first.fit.centre - second.fit.centre)) / CELL


def _match(
    tracks: list[Track], sightings: list[Sighting], remembered: np.ndarray
) -> dict[int, int]:
    """The track for each sighting that has one, cheapest pairs first."""
    if not tracks or not sightings:
        return {}
    old = Fits.joined([t.trusted.fit for t in tracks])
    new = Fits.joined([s.fit for s in sightings])
    distance = np.linalg.norm(old.centre[:, None] - new.centre, axis=2) / CELL
    old_paint = np.log([t.paint + _DARK for t in tracks])
    ratio = old_paint[:, None] - np.log([s.paint + _DARK for s in sightings])
    shade = ratio.mean(axis=2, keepdims=True)
    tint = np.linalg.norm(ratio - 0.7 * shade, axis=2) / _SAME_PAINT
    near, same_shape = distance < _SAME_PLACE, old.shape[:, None] == new.shape
    # Of two twins, the one whose place is empty has moved; the other is only covered.
    covered = np.array([not t.vacated for t in tracks])[:, None]
    unproven = np.array([t.id is None for t in tracks])[:, None]
    travel = np.where(near, distance, 1 + np.tanh(distance / 10) + covered)
    cost = tint + travel + 4 * ~same_shape + 3 * unproven
    # Another shape in a piece's place is that piece misread, unless both were seen clearly.
    scores = np.array([t.clearest for t in tracks])[:, None]
    misread = remembered[:, None] & (
        (scores < SURE) | (new.score < np.minimum(scores - _CLEARLY, _FLAWLESS))
    )
    in_place = near & covered
    allowed = np.where(same_shape, tint < 1 + in_place, in_place & misread & (tint < 1))
    pairs: dict[int, int] = {}
    for row, column in np.argwhere(allowed)[np.argsort(cost[allowed])].tolist():
        if column not in pairs and row not in pairs.values():
            pairs[column] = row
    return pairs
