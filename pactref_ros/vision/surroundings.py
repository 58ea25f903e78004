"""What a picture shows besides the pieces: the bare table, and a hand over it."""

from functools import cached_property

import cv2
import numpy as np

from pactref_ros.records import SHAPES
from pactref_ros.vision.colour import white_balance
from pactref_ros.vision.fitting import BESIDE, CELLS, INSIDE, Fits
from pactref_ros.vision.picture import CELL, Picture, sample
from pactref_ros.vision.selection import SURE, borders

SHRINK = 4  # a thumbnail's pixel is this many of the picture's wide
_HAND_AREA = 3 * (CELL / SHRINK) ** 2  # thumbnail pixels
_SKIN = (((0, 35, 45), (19, 180, 255)), ((174, 35, 45), (180, 180, 255)))  # OpenCV's HSV
_SHADES = np.array([22.0, 8.0, 8.0])  # how far the table's colour varies, in each channel
_FEATURE = 10  # grey levels
_PLAIN_SHAPES = [SHAPES.index("I"), SHAPES.index("P")]
_FINGER = np.ones((3, 3), np.uint8)


def thumbnail(bgr: np.ndarray) -> np.ndarray:
    for _ in range(2):
        bgr = cv2.resize(bgr, (bgr.shape[1] // 2, bgr.shape[0] // 2))
    return bgr


def strongest(bgr: np.ndarray) -> np.ndarray:
    blue, green, red = cv2.split(bgr)
    return np.maximum(np.maximum(blue, green), red)


class Surroundings:
    def __init__(self, small: np.ndarray, gain: float, pieces: Fits):
        self._small, self._gain = small, gain
        self._size = small.shape[1], small.shape[0]
        covered = pieces.mask(self._size, SHRINK)
        self._open = cv2.dilate(covered, _FINGER) == 0
        rest = np.sort(small[::4, ::4][self._open[::4, ::4]], axis=0, kind="stable")
        self._table = rest[len(rest) // 2] if len(rest) else np.full(3, 200, np.uint8)
        self.balance = gain * white_balance(self._table)  # BGR gains

    @cached_property
    def bare(self) -> np.ndarray:
        """Where the table shows, lit or shaded."""
        table = Picture(self._table.reshape(1, 1, 3), self._gain).sharp[0, 0]
        colours = Picture(self._small, self._gain).sharp
        return (cv2.inRange(colours, table - _SHADES, table + _SHADES) > 0).view(np.uint8)

    def unexplained(self, pieces: Fits) -> np.ndarray:
        """1 where the picture shows neither even table nor one of these pieces."""
        spread = strongest(cv2.morphologyEx(self._small, cv2.MORPH_GRADIENT, _FINGER))
        covered = pieces.mask(self._size, SHRINK)
        near_pieces = cv2.dilate(covered, _FINGER, iterations=2)
        uneven = (spread > _FEATURE / self._gain) & (near_pieces == 0)
        strange = cv2.erode(1 - (self.bare | covered), np.ones((2, 2), np.uint8))
        return (uneven | (strange > 0)).view(np.uint8)

    def vacated(self, places: Fits) -> np.ndarray:
        """For each place, whether the table shows where a piece's cells were."""
        if not places.number:
            return np.zeros(0, bool)
        return _at(self.bare, places, CELLS).sum(axis=1) >= 3

    def uncovered(self, place: Fits) -> bool:
        """Whether the table shows anywhere within one piece's place."""
        return bool(_at(self.bare, place, INSIDE).sum() >= 2)

    def impostors(self, pieces: Fits) -> np.ndarray:
        """Which have a pentomino's outline, but are something else."""
        return self._holes(pieces) | self._fingers(pieces) | self._clutter(pieces)

    def _clutter(self, pieces: Fits) -> np.ndarray:
        """Unclear and nearly rectangular, with neither table nor pieces around them."""
        suspects = np.isin(pieces.shape, _PLAIN_SHAPES) & (pieces.score < SURE)
        if suspects.any():
            neighbours = borders(pieces, pieces.take(~suspects)).sum(axis=2)
            company = neighbours + _at(self.bare, pieces, BESIDE)
            suspects &= np.count_nonzero(company, axis=1) < 3
        return suspects

    def _holes(self, pieces: Fits) -> np.ndarray:
        """Which are the table itself: no brighter than it, and outlined by other pieces alone."""
        suspects = self.vacated(pieces)
        if suspects.any():
            table = self._small[self._open & (self.bare > 0)].mean(axis=1)
            brightest = np.percentile(np.append(table, self._table.mean()), 98)
            brighter = _at(self._small, pieces, CELLS).mean(axis=(1, 2)) > 1.03 * brightest
            own_edges = (pieces.sides > 0.7) & ~borders(pieces, pieces).max(axis=2)
            suspects &= ~brighter & (own_edges.sum(axis=1) < 2)
        return suspects

    def _fingers(self, pieces: Fits) -> np.ndarray:
        """Nearly rectangular, with the colour of skin, and next to a hand."""
        suspects = np.isin(pieces.shape, _PLAIN_SHAPES)
        if suspects.any() and self.hand.any():
            reach = cv2.dilate(self.hand, _FINGER, iterations=3)
            skin = _at(self._skin, pieces, CELLS).sum(axis=1) >= 4
            return suspects & skin & (_at(reach, pieces, BESIDE).sum(axis=1) > 0)
        return np.zeros_like(suspects)

    @cached_property
    def _skin(self) -> np.ndarray:
        balanced = cv2.transform(self._small, np.diag(self.balance))
        hsv = cv2.cvtColor(balanced, cv2.COLOR_BGR2HSV)
        skin = np.bitwise_or(*(cv2.inRange(hsv, np.array(a), np.array(b)) for a, b in _SKIN))
        return skin & (1 - self.bare)

    @cached_property
    def hand(self) -> np.ndarray:
        """1 on patches of skin that reach in from the table's edge."""
        none = np.zeros_like(self.bare)
        skin = self._skin & self._open
        if cv2.countNonZero(skin) < _HAND_AREA:
            return none
        sheet = cv2.morphologyEx(self.bare, cv2.MORPH_OPEN, _FINGER)
        parts = cv2.findContours(sheet, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        parts = [part for part in parts if cv2.contourArea(part) > sheet.size / 20]
        if not parts:
            return none
        # A wooden desk has the colour of skin too, but it lies around the sheet, not over it.
        hull = cv2.convexHull(np.concatenate(parts))
        over = cv2.fillPoly(np.zeros_like(sheet), [hull], (1,))
        skin = cv2.morphologyEx(skin & over, cv2.MORPH_OPEN, _FINGER)
        joined = cv2.morphologyEx(skin, cv2.MORPH_CLOSE, _FINGER, iterations=2)  # across a rail
        _, labels, stats, _ = cv2.connectedComponentsWithStats(joined)
        edge: np.ndarray = cv2.polylines(none, [hull], True, (1,), 3)
        reaching = np.unique(labels[(edge > 0) & (skin > 0)]).astype(int)
        large = reaching[stats[:, cv2.CC_STAT_AREA].take(reaching) > _HAND_AREA]
        return np.isin(labels, large).view(np.uint8)


def _at(small: np.ndarray, pieces: Fits, points: np.ndarray) -> np.ndarray:
    x, y = (pieces.place(points).transpose(2, 0, 1) + 0.5) / SHRINK - 0.5
    return sample(small, x, y)
