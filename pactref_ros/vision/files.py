"""Image files, in and out."""

import io
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from pactref_ros.errors import UserError

MAX_PIXELS = 64_000_000


def check_size(width: int, height: int, name: str) -> None:
    if width * height > MAX_PIXELS:
        raise _too_large(name)


def decode_image(data: bytes | memoryview, name: str) -> np.ndarray:
    """BGR, turned as its EXIF says."""
    try:
        # A tiny file can claim any size, and OpenCV has no way to read just the header.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            check_size(*Image.open(io.BytesIO(data)).size, name)
        image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    except Image.DecompressionBombError:
        raise _too_large(name) from None
    except (OSError, ValueError, cv2.error):
        image = None
    if image is None:
        raise UserError(f"{name} is damaged, or not an image such as a JPEG or PNG")
    return image


def read_image(path: str | Path) -> np.ndarray:
    return decode_image(Path(path).read_bytes(), str(path))


def write_image(path: Path, image: np.ndarray) -> None:
    if not cv2.haveImageWriter(f"image{path.suffix}"):
        raise UserError(f"cannot tell a format from the name {path}; end it in .png or .jpg")
    path.write_bytes(cv2.imencode(path.suffix, image)[1].tobytes())


def _too_large(name: str) -> UserError:
    return UserError(f"{name} has more than {MAX_PIXELS // 10**6} megapixels; scale it down")
