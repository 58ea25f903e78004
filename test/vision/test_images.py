from array import array

import cv2
import numpy as np
import pytest
from sensor_msgs.msg import Image

from pactref_ros.errors import UserError
from pactref_ros.nodes.images import to_array

R, G, B = 200, 100, 30
Y, U, V = 121, 82, 177  # the same colour, in BT.601
ROWS = {
    "bgr8": [[B, G, R] * 4],
    "8UC3": [[B, G, R] * 4],
    "rgb8": [[R, G, B] * 4],
    "rgba8": [[R, G, B, 255] * 4],
    "bgra8": [[B, G, R, 255] * 4],
    "rgb16": [[7, R, 7, G, 7, B] * 4],
    "yuv422_yuy2": [[Y, U, Y, V] * 2],
    "yuv422": [[U, Y, V, Y] * 2],
    "bayer_rggb8": [[R, G] * 2, [G, B] * 2],
    "bayer_bggr8": [[B, G] * 2, [G, R] * 2],
    "bayer_gbrg8": [[G, B] * 2, [R, G] * 2],
    "bayer_grbg8": [[G, R] * 2, [B, G] * 2],
    "nv12": [[Y] * 4] * 4 + [[U, V] * 2] * 2,
    "nv21": [[Y] * 4] * 4 + [[V, U] * 2] * 2,
}


def message(encoding, rows, **fields):
    padded = np.pad(np.uint8(rows * max(4 // len(rows), 1)), ((0, 0), (0, 6)))
    data = array("B", padded.tobytes())
    fields = {"width": 4, "height": 4, "step": padded.shape[1], **fields}
    return Image(encoding=encoding, data=data, **fields)


@pytest.mark.parametrize("encoding", ROWS)
def test_each_encoding_with_padded_rows_gives_the_same_colour(encoding):
    image = to_array(message(encoding, ROWS[encoding]))
    assert cv2.absdiff(image, np.full((4, 4, 3), (B, G, R), np.uint8)).max() <= 3


def test_byte_order_is_honoured():
    assert (to_array(message("mono16", [[90, 7] * 4], is_bigendian=1)) == 90).all()


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (message("32FC1", ROWS["rgba8"]), "encoding '32FC1'"),
        (message("rgb8", ROWS["rgb8"], height=40), "are not a 4x40"),
        (message("rgb8", ROWS["rgb8"], width=9000, height=9000), "64 megapixels"),
        (message("rgb8", ROWS["rgb8"], step=4), "step of 4"),
    ],
)
def test_a_malformed_image_is_refused_with_its_cause(broken, cause):
    with pytest.raises(UserError, match=cause):
        to_array(broken)
