"""What a picture shows besides the pieces: the bare table, and a hand over it."""

from functools import cached_property

import cv2
import numpy as np

from pactref_ros.vision.colour import white_balance
from pactref_ros.vision.fitting import CELLS, Fits
from pactref_ros.vision.picture import CELL, Picture, length, sample
from pactref_ros.vision.search import outlines

SHRINK = 4  # a thumbnail's pixel is this many of the picture's wide
_HAND_AREA = 3 * (CELL / SHRINK) ** 2  # thumbnail pixels
_SKIN = (((0, 35, 45), (19, 180, 255)), ((174, 35, 45), (180, 180, 255)))  # OpenCV's HSV
_FINGER = np.ones((3, 3), np.uint8)


def thumbnail(bgr: np.ndarray) -> np.ndarray:
    for _ in range(2):
        bgr = cv2.resize(bgr, (bgr.shape[1] // 2, bgr.shape[0] // 2))
    return bgr


class Surroundings:
    def __init__(self, small: np.ndarray, gain: float, pieces: Fits):
        self._small, self._gain = small, gain
        covered = np.zeros(small.shape[:2], np.uint8)
        for outline in outlines(pieces):
            cv2.fillPoly(covered, [(outline / SHRINK).astype(np.int32)], (1,))
        self._open = cv2.dilate(covered, _FINGER) == 0
        rest = small[::3, ::3][self._open[::3, ::3]]
        self._table = np.median(rest, axis=0) if len(rest) else np.full(3, 200.0)
        self.balance = gain * white_balance(self._table)  # BGR gains

    @cached_property
    def bare(self) -> np.ndarray:
        """Where the table shows, lit or shaded."""
        table = Picture(self._table.astype(np.uint8).reshape(1, 1, 3), self._gain).sharp
        difference = Picture(self._small, self._gain).sharp - table
        difference[..., 0] /= 2.5
        return (length(difference) < 9).view(np.uint8)

    def vacated(self, places: Fits) -> np.ndarray:
        """For each place, whether the table shows where a piece's cells were."""
        x, y = (places.place(CELLS).transpose(2, 0, 1) + 0.5) / SHRINK - 0.5
        return sample(self.bare, x, y).sum(axis=1) >= 3

    def hand(self) -> bool:
        """Whether a patch of skin reaches in from the table's edge."""
        balanced = cv2.transform(self._small, np.diag(self.balance))
        hsv = cv2.cvtColor(balanced, cv2.COLOR_BGR2HSV)
        skin = np.bitwise_or(*(cv2.inRange(hsv, np.array(a), np.array(b)) for a, b in _SKIN))
        skin = skin & self._open & ~self.bare
        if cv2.countNonZero(skin) < _HAND_AREA:
            return False
        sheet = cv2.morphologyEx(self.bare, cv2.MORPH_OPEN, _FINGER)
        parts = cv2.findContours(sheet, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        parts = [part for part in parts if cv2.contourArea(part) > sheet.size / 20]
        if not parts:
            return False
        # A wooden desk has the colour of skin too, but it lies around the sheet, not over it.
        hull = cv2.convexHull(np.concatenate(parts))
        over = cv2.fillPoly(np.zeros_like(sheet), [hull], (1,))
        skin = cv2.morphologyEx(skin & over, cv2.MORPH_OPEN, _FINGER)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(skin)
        edge: np.ndarray = cv2.polylines(np.zeros_like(sheet), [hull], True, (1,), 3)
        reaching = np.unique(labels[(edge > 0) & (skin > 0)])
        return bool((stats[:, cv2.CC_STAT_AREA].take(reaching) > _HAND_AREA).any())
