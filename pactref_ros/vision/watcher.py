"""Follows the pieces from frame to frame, and works only where the picture has changed."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from pactref_ros.records import SHAPES
from pactref_ros.vision.fitting import BESIDE, INSIDE, Fits, refine
from pactref_ros.vision.picture import CELL, Picture, exposure, sample
from pactref_ros.vision.scale import Scale
from pactref_ros.vision.search import ENOUGH, SURE, apart, of_size, overlaps, search
from pactref_ros.vision.surroundings import SHRINK, Surroundings, thumbnail

_CHANGE = 10  # grey levels in a thumbnail, well above a camera's noise
_HELD = 0.42  # the score at which a partly covered piece still counts as seen, if it has not moved
_SEARCH_PERIOD = 0.2  # seconds between looks for new pieces while something keeps moving
_REACH = round(5.5 * CELL)  # pixels from any part of a piece to beyond its far end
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
    def __init__(self, scale: Scale, image: np.ndarray):
        self.view, self._width = scale.view, scale.width
        self._flat = self.view.flatten(image, self._width)
        self.size = self._flat.shape[1], self._flat.shape[0]
        self._gain = exposure(self._flat)
        self._reference = thumbnail(self._flat)
        self._unsearched = np.ones(self._reference.shape[:2], np.uint8)
        hints = scale.pieces._replace(
            matrix=scale.pieces.matrix * self._width, centre=scale.pieces.centre * self._width - 0.5
        )
        self.sightings: list[Sighting] = []
        self._fits, self._searched = Fits.guessed(), -math.inf
        self._hints = of_size(refine(Picture(self._flat, self._gain), hints))
        self.surroundings = Surroundings(self._reference, self._gain, self._hints)

    def suits(self, scale: Scale) -> bool:
        return abs(math.log(scale.width / self._width)) < 0.15

    def watch(self, image: np.ndarray, time: float) -> bool:
        """Bring `sightings` up to date. Returns whether anything may have changed."""
        self._flat = self.view.flatten(image, self._width)
        small = thumbnail(self._flat)
        changed = changes(self._reference, small, self._gain)
        moving = bool(changed.any())
        if not moving and not self._unsearched.any():
            return False
        cv2.copyTo(small, changed, self._reference)
        self._unsearched |= changed
        if changed.mean() > 0.5:
            self._gain = exposure(self._flat)
        picture = Picture(self._flat, self._gain)
        x, y = self._fits.place(BESIDE).transpose(2, 0, 1) / SHRINK
        touched = sample(changed, x, y).sum(axis=1) > 0
        kept = [s for s, again in zip(self.sightings, touched, strict=True) if not again]
        still, followed = self._fits.take(~touched), _follow(picture, self._fits.take(touched))
        weighed = found = followed.take(followed.score > _HELD)
        lost = found.number < followed.number
        if lost or not moving or time - self._searched >= _SEARCH_PERIOD:
            self._searched = time
            new, weighed = self._search(picture, Fits.joined([still, found, self._hints]))
            self._hints = Fits.guessed()
            found = apart(Fits.joined([new, found, still]))
            same = np.abs(found.centre[:, None] - still.centre).sum(axis=2) < 1e-3
            kept = [s for s, stays in zip(kept, same.any(axis=0), strict=True) if stays]
            found = found.take(~same.any(axis=1))
        self._fits = Fits.joined([*(s.fit for s in kept), found])
        self.surroundings = Surroundings(small, self._gain, self._fits)
        self.sightings = kept + self._described(found, weighed)
        return True

    def _search(self, picture: Picture, known: Fits) -> tuple[Fits, Fits]:
        wanted = cv2.resize(self._unsearched, self.size, interpolation=cv2.INTER_NEAREST)
        self._unsearched[:] = 0
        x, y, width, height = cv2.boundingRect(wanted)
        left, top = max(x - _REACH, 0), max(y - _REACH, 0)
        window = np.s_[top : y + height + _REACH, left : x + width + _REACH]
        if wanted[window].shape != wanted.shape:
            picture = Picture(self._flat[window], self._gain)
        found, weighed = search(picture, known.moved((-left, -top)), wanted[window])
        return found.moved((left, top)), weighed.moved((left, top))

    def _described(self, fits: Fits, weighed: Fits) -> list[Sighting]:
        if not fits.number:
            return []
        bgr = np.median(sample(self._flat, *fits.place(INSIDE).transpose(2, 0, 1)), axis=1)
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
    blue, green, red = cv2.split(cv2.absdiff(before, after))
    changed = (np.maximum(np.maximum(blue, green), red) > _CHANGE / gain**0.5).view(np.uint8)
    return cv2.dilate(changed, np.ones((5, 5), np.uint8))


def _follow(picture: Picture, before: Fits) -> Fits:
    """Refit pieces. An unclear one must stay put, or it would ride off on a passing hand."""
    after = refine(picture, before)
    score = after.score
    drift = np.abs(after.place(BESIDE) - before.place(BESIDE)).max(axis=(1, 2)) / CELL
    stays = (score < SURE) & (drift < 0.25)
    after.matrix[stays], after.centre[stays] = before.matrix[stays], before.centre[stays]
    after.plain[~stays & (score < ENOUGH)] = 0
    after.plain[np.abs(np.log(after.cell / CELL)) > 0.25] = 0
    return after
