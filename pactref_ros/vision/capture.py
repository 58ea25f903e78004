"""Frames straight from a webcam, a video file or an image file."""

import math
import re
from pathlib import Path

import cv2
import numpy as np

from pactref_ros.errors import UserError
from pactref_ros.vision.files import check_size, read_image

_STILL_RATE = 5.0  # frames a second at which one image is repeated
_USUAL_RATE = 30.0


class Capture:
    """`period` is the seconds to wait between frames: none for a webcam, which sets the pace."""

    def __init__(self, source: str):
        self.source = source
        self._still: np.ndarray | None = None
        self._video = cv2.VideoCapture()
        device = re.fullmatch(r"(?:/dev/video)?([0-9]{1,3})", source)
        path = Path(source).expanduser()
        self.live = bool(device) or path.is_char_device()
        if not self.live and not path.is_file():
            raise UserError(f"the camera {source} is neither a webcam's number nor a file")
        self._address: int | str = int(device[1]) if device else str(path.resolve())
        if not self.live and cv2.haveImageReader(str(path)):
            self._still, self.period = read_image(path), 1 / _STILL_RATE
        elif self._open():
            sides = cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT
            width, height = (int(self._video.get(side)) for side in sides)
            check_size(width, height, source)
            rate = self._video.get(cv2.CAP_PROP_FPS)
            rate = rate if math.isfinite(rate) and rate > 0 else _USUAL_RATE
            self.period = 0.0 if self.live else 1 / rate
        else:
            raise UserError(f"cannot open {source} as a {'webcam' if self.live else 'video'}")

    def read(self) -> np.ndarray | None:
        """The next BGR frame. None after a video's end, and while a webcam is unplugged."""
        if self._still is not None:
            return self._still
        ok, frame = self._video.read()
        if not ok and self.live:
            self._open()
        return frame if ok else None

    def close(self) -> None:
        self._video.release()

    def _open(self) -> bool:
        return self._video.open(self._address)
