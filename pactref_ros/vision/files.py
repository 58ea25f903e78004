"""Image files, in and out."""

from pathlib import Path

import cv2
import numpy as np

from pactref_ros.errors import UserError


def decode_image(data: bytes | memoryview, name: str) -> np.ndarray:
    """BGR, turned as its EXIF says."""
    try:
        image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        image = None
    if image is None:
        raise UserError(f"{name} is not an image that OpenCV can read, such as a JPEG or PNG")
    return image


def read_image(path: str | Path) -> np.ndarray:
    return decode_image(Path(path).read_bytes(), str(path))


def write_image(path: Path, image: np.ndarray) -> None:
    if not cv2.haveImageWriter(f"image{path.suffix}"):
        raise UserError(f"cannot tell a format from the name {path}; end it in .png or .jpg")
    path.write_bytes(cv2.imencode(path.suffix, image)[1].tobytes())
