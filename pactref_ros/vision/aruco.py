"""Printed markers whose centres stand for the table's corners."""

from typing import Any

import cv2
import numpy as np

from pactref_ros.errors import UserError
from pactref_ros.records import Point

_PAGE = 1754, 1240  # A4 at 150 dots an inch
_MODULE = 50  # pixels across each of a marker's six squares


def marker_image(number: int, side: int) -> np.ndarray:
    aruco, dictionary = _aruco()
    # OpenCV 4.7 replaced the functions of 4.6, which Ubuntu 24.04 has.
    draw = getattr(aruco, "generateImageMarker", None) or aruco.drawMarker
    return draw(dictionary, number, side)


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
    aruco, dictionary = _aruco()
    if hasattr(aruco, "ArucoDetector"):
        outlines, ids, _ = aruco.ArucoDetector(dictionary).detectMarkers(image)
    else:
        outlines, ids, _ = aruco.detectMarkers(image, dictionary)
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


def _aruco() -> tuple[Any, Any]:
    """OpenCV's module, and the markers' dictionary."""
    if not hasattr(cv2, "aruco"):
        raise UserError("this OpenCV has no ArUco markers: give --corners, or install 4.7 or later")
    return cv2.aruco, cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
