"""Follows the pieces from frame to frame, and works only where the picture has changed."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from pactref_ros.records import SHAPES
from pactref_ros.vision.fitting import BESIDE, CORE, Fits, refine
from pactref_ros.vision.picture import CELL, Picture, exposure, sample
from pactref_ros.vision.scale import Scale
from pactref_ros.vision.search import of_size, search
from pactref_ros.vision.selection import ENOUGH, SURE, apart, overlaps, select, side_faces
from pactref_ros.vision.surroundings import SHRINK, Surroundings, strongest, thumbnail

_CHANGE = 10  # grey levels in a thumbnail, well above a camera's noise
_HELD = 0.42  # the score at which a partly covered piece still counts as seen, if it has not moved
_SEARCH_PERIOD = 0.2  # seconds between looks for new pieces while something keeps moving
_SWEEP_PERIOD = 1.0  # seconds between looks even where it never comes to rest
_REACH = round(4.5 * CELL)  # pixels from any part of a piece to beyond its far end
_AROUND = np.ones((5, 5), np.uint8)  # half a cell each way, in a thumbnail
_SHAPE_SPREAD = 0.05  # a placement that scores this much less is e times less likely
_UNSEEN_RIVAL = 0.45  # the score assumed for a shape that nothing proposed


class Sighting(NamedTuple):
    """One piece in one flat picture."""

    fit: Fits  # of one row
    score: float
    shapes: np.ndarray  # a probability for each of SHAPES
    rgb: np.ndarray  # as measured
    paint: np.ndarray  # as it would look in white, even light


class Watcher:
    """After each `watch`, `sightings` and `surroundings` are up to date."""

    def __init__(self, scale: Scale):
        self.view, self._width, self._hints = scale.view, scale.width, scale.pieces
        self.size = self.view.flat_size(self._width)
        self.sightings: list[Sighting] = []
        self.surroundings: Surroundings
        self._fits = Fits.guessed()  # of the sightings
        shape = self.size[1] // SHRINK, self.size[0] // SHRINK
        self._reference = np.zeros((*shape, 3), np.uint8)
        self._unsearched = np.ones(shape, np.uint8)
        self._gain = 0.0  # until the first frame
        self._time = self._searched = self._swept = -math.inf

    def suits(self, scale: Scale) -> bool:
        """Whether there is no reason to change to this scale."""
        same = abs(math.log(scale.width / self._width)) < 0.15
        return same or scale.pieces.number < len(self.sightings)

    def watch(self, image: np.ndarray, time: float) -> bool:
        """Returns whether anything may have changed."""
        flat = self.view.flatten(image, self._width)
        small = thumbnail(flat)
        changed = changes(self._reference, small, self._gain or 1)
        sparse, self._time = time - self._time >= _SEARCH_PERIOD, time
        moving = cv2.countNonZero(changed)
        if not moving and not self._unsearched.any():
            return False
        cv2.copyTo(small, changed, self._reference)
        self._unsearched |= changed
        if not self._gain or moving > changed.size / 2:
            self._gain = exposure(flat)
        picture = Picture(flat, self._gain)
        x, y = self._fits.place(BESIDE).transpose(2, 0, 1) / SHRINK
        touched = sample(changed, x, y).sum(axis=1) > 0
        kept = [s for s, again in zip(self.sightings, touched, strict=True) if not again]
        still, followed = self._fits.take(~touched), _follow(picture, self._fits.take(touched))
        held = followed.score > _HELD
        weighed = found = followed.take(held)
        self.surroundings = Surroundings(
            small, self._gain, Fits.joined([still, found, self._hints])
        )
        # A piece that is covered can wait. One that has left its place is somewhere else now.
        left = self.surroundings.vacated(followed.take(~held)).any()
        urgent = left or sparse or not moving or time - self._swept >= _SWEEP_PERIOD
        if urgent or time - self._searched >= _SEARCH_PERIOD:
            self._searched, self._swept = time, time if urgent else self._swept
            wanted = self._unsearched if urgent else self._unsearched & (1 - changed)
            self._unsearched = self._unsearched - wanted
            hints = of_size(refine(picture.at, self._hints, steps=1))
            new, weighed = self._search(picture, Fits.joined([still, found, hints]), wanted)
            self._hints = Fits.guessed()
            found = apart(Fits.joined([new, found, still]))
            if found.number > still.number + held.sum():
                self.surroundings = Surroundings(small, self._gain, found)
            found = found.take(~self.surroundings.impostors(found))
            found = found.take(~side_faces(found, self.view.away))
            same = np.abs(found.centre[:, None] - still.centre).sum(axis=2) < 1e-3
            kept = [s for s, stays in zip(kept, same.any(axis=0), strict=True) if stays]
            found = found.take(~same.any(axis=1))
        self._fits = Fits.joined([*(s.fit for s in kept), found])
        self.sightings = kept + self._described(flat, found, weighed)
        return True

    def _search(self, picture: Picture, known: Fits, wanted: np.ndarray) -> tuple[Fits, Fits]:
        """Only around what is wanted, and is neither bare table nor a known piece."""
        wanted = wanted & self.surroundings.unexplained(known.take(known.score > SURE))
        if not wanted.any():
            return select(known), known
        wanted = cv2.resize(cv2.dilate(wanted, _AROUND), self.size, interpolation=cv2.INTER_NEAREST)
        x, y, width, height = cv2.boundingRect(wanted)
        left, top = max(x - _REACH, 0), max(y - _REACH, 0)
        window = np.s_[top : y + height + _REACH, left : x + width + _REACH]
        if wanted[window].shape != wanted.shape:
            picture = Picture(picture.bgr[window], self._gain)
        found, weighed = search(picture, known.moved((-left, -top)), wanted[window])
        return found.moved((left, top)), weighed.moved((left, top))

    def _described(self, flat: np.ndarray, fits: Fits, weighed: Fits) -> list[Sighting]:
        if not fits.number:
            return []
        spots = sample(flat, *fits.place(CORE).transpose(2, 0, 1))
        bgr = np.sort(spots, axis=1)[:, CORE.shape[1] // 2]
        paint = np.minimum(bgr * self.surroundings.balance, 255)
        rivals = np.where(overlaps(fits, weighed) > 2.5, weighed.score, 0)
        by_shape = rivals[:, :, None] * (weighed.shape[:, None] == np.arange(len(SHAPES)))
        scores = fits.score
        best = np.minimum(by_shape.max(axis=1, initial=_UNSEEN_RIVAL), scores[:, None] - 0.01)
        best[np.arange(fits.number), fits.shape] = scores
        odds = np.exp((best - 1) / _SHAPE_SPREAD)
        odds /= odds.sum(axis=1, keepdims=True)
        return [
            Sighting(fits.take([k]), float(scores[k]), odds[k], bgr[k, ::-1], paint[k, ::-1])
            for k in range(fits.number)
        ]


def changes(before: np.ndarray, after: np.ndarray, gain: float) -> np.ndarray:
    """1 in and around what differs between two thumbnails."""
    changed = (strongest(cv2.absdiff(before, after)) > _CHANGE / gain**0.5).view(np.uint8)
    return cv2.dilate(changed, _AROUND)


def _follow(picture: Picture, before: Fits) -> Fits:
    """Refit pieces. An unclear one must stay put, or it would ride off on a passing hand."""
    if not before.number:
        return before
    after = refine(picture.at, before)
    score = after.score
    drift = np.abs(after.place(BESIDE) - before.place(BESIDE)).max(axis=(1, 2)) / CELL
    stays = (score < SURE) & (drift < 0.25)
    after.matrix[stays], after.centre[stays] = before.matrix[stays], before.centre[stays]
    after.plain[~stays & (score < ENOUGH)] = 0
    after.plain[np.abs(np.log(after.cell / CELL)) > 0.25] = 0
    return after
