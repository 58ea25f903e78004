"""`sensor_msgs/Image` to and from BGR arrays."""

from array import array

import cv2
import numpy as np
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from pactref_ros.errors import UserError
from pactref_ros.vision.files import check_size, decode_image

# Channels, and OpenCV's conversion. OpenCV names a Bayer pattern by its second row and column.
_LAYOUTS = {
    "bgr": (3, None),
    "rgb": (3, cv2.COLOR_RGB2BGR),
    "bgra": (4, cv2.COLOR_BGRA2BGR),
    "rgba": (4, cv2.COLOR_RGBA2BGR),
    "mono": (1, cv2.COLOR_GRAY2BGR),
    "bayer_rggb": (1, cv2.COLOR_BayerBG2BGR),
    "bayer_bggr": (1, cv2.COLOR_BayerRG2BGR),
    "bayer_gbrg": (1, cv2.COLOR_BayerGR2BGR),
    "bayer_grbg": (1, cv2.COLOR_BayerGB2BGR),
}
# Bytes a channel, channels, conversion.
_ENCODINGS = {
    **{f"{name}{8 * n}": (n, *layout) for name, layout in _LAYOUTS.items() for n in (1, 2)},
    **dict.fromkeys(("yuv422_yuy2", "yuyv"), (1, 2, cv2.COLOR_YUV2BGR_YUY2)),
    **dict.fromkeys(("yuv422", "uyvy"), (1, 2, cv2.COLOR_YUV2BGR_UYVY)),
    "nv12": (1, 1, cv2.COLOR_YUV2BGR_NV12),
    "nv21": (1, 1, cv2.COLOR_YUV2BGR_NV21),
    "8uc1": (1, *_LAYOUTS["mono"]),
    "8uc3": (1, *_LAYOUTS["bgr"]),
    "8uc4": (1, *_LAYOUTS["bgra"]),
}


def to_array(message: Image | CompressedImage) -> np.ndarray:
    if isinstance(message, CompressedImage):
        return decode_image(memoryview(message.data), f"a frame of format {message.format!r}")
    check_size(message.width, message.height, "the frame")
    encoding = message.encoding.lower()
    if encoding not in _ENCODINGS:
        raise UserError(f"cannot read the encoding {message.encoding!r}; use rgb8, for one")
    depth, channels, conversion = _ENCODINGS[encoding]
    rows = message.height * 3 // 2 if encoding.startswith("nv") else message.height
    used = message.width * channels * depth
    if not (rows and 0 < used <= message.step and len(message.data) >= rows * message.step):
        raise UserError(
            f"{len(message.data)} bytes with a step of {message.step} are not a "
            f"{message.width}x{message.height} {message.encoding} image"
        )
    data = np.frombuffer(message.data, np.uint8, rows * message.step).reshape(rows, -1)
    high_bytes = data[:, (0 if message.is_bigendian else depth - 1) : used : depth]
    pixels = np.ascontiguousarray(high_bytes).reshape(rows, message.width, channels)
    try:
        return pixels if conversion is None else cv2.cvtColor(pixels, conversion)
    except cv2.error:
        raise UserError(f"a {encoding} image cannot be {message.width}x{message.height}") from None


def to_message(bgr: np.ndarray, header: Header) -> Image:
    height, width = bgr.shape[:2]
    message = Image(header=header, height=height, width=width, encoding="bgr8", step=3 * width)
    message.data = array("B", bgr.tobytes())  # any other type is checked element by element
    return message
