"""Printed markers whose centres stand for the table's corners."""

import cv2
import numpy as np

from pactref_ros.errors import UserError
from pactref_ros.records import Point

_DICTIONARY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
_PAGE = 1754, 1240  # A4 at 150 dots an inch
_MODULE = 50  # pixels across each of a marker's six squares
# OpenCV 4.7 replaced the functions of 4.6, which Ubuntu 24.04 has, by a class.
_HAS_CLASS = hasattr(cv2.aruco, "ArucoDetector")


def marker_image(number: int, side: int) -> np.ndarray:
    draw = getattr(cv2.aruco, "generateImageMarker" if _HAS_CLASS else "drawMarker")
    return draw(_DICTIONARY, number, side)


def marker_sheet() -> np.ndarray:
    """A page with markers 0 to 3, and ticks that point at each one's centre."""
    page = np.full(_PAGE, 255, np.uint8)
    half = 3 * _MODULE
    for number, (x, y) in enumerate([(330, 480), (910, 480), (910, 1180), (330, 1180)]):
        page[y - half : y + half, x - half : x + half] = marker_image(number, 2 * half)
        for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            ends = [(x + dx * reach, y + dy * reach) for reach in (half + 60, half + 100)]
            cv2.line(page, ends[0], ends[1], (0,), 2)
        cv2.putText(
            page, str(number), (x - half, y + half + 100), cv2.FONT_HERSHEY_SIMPLEX, 1.5, (0,), 2
        )
    return page


def find_corners(image: np.ndarray) -> list[Point]:
    """The centres of markers 0 to 3, in pixels."""
    if _HAS_CLASS:
        outlines, ids, _ = cv2.aruco.ArucoDetector(_DICTIONARY).detectMarkers(image)
    else:
        outlines, ids, _ = vars(cv2.aruco)["detectMarkers"](image, _DICTIONARY)
    numbers = [] if ids is None else ids.ravel().tolist()
    centres = []
    for number in range(4):
        if numbers.count(number) != 1:
            raise UserError(
                f"marker {number} shows {numbers.count(number)} times in the image; lay each of "
                "the four on a corner (--print-markers makes them), or give --corners"
            )
        # Under perspective the centre is where the diagonals cross, not the corners' mean.
        a, b, c, d = np.insert(
            outlines[numbers.index(number)].reshape(4, 2).astype(float), 2, 1, axis=1
        )
        x, y, w = np.cross(np.cross(a, c), np.cross(b, d)).tolist()
        centres.append((x / w, y / w))
    return centres
