"""A flat picture of the table, in a colour space in which distance means a change of material."""

from functools import cached_property

import cv2
import numpy as np

CELL = 14.0  # pixels: pictures are scaled so that a piece's cell is about this wide

# On a logarithmic scale, shade shifts all channels alike. The offset tames noise in the dark.
_LOGARITHM = (100 * np.log(np.arange(256) + 40)).astype(np.float32)
# Lightness, red against green, and yellow against blue. Lightness counts less, for shade.
_OPPONENTS = np.array([[0.2, 0.2, 0.2], [0, -0.8, 0.8], [-0.8, 0.4, 0.4]], np.float32)
_SUM = np.ones((1, 3), np.float32)
_ROW = 1024


class Picture:
    def __init__(self, bgr: np.ndarray, gain: float = 1.0):
        self.bgr = bgr
        self.size = bgr.shape[1], bgr.shape[0]
        self._levels = _LOGARITHM[np.minimum(np.arange(256) * gain, 255).astype(int)]

    @cached_property
    def sharp(self) -> np.ndarray:
        return self._opponents(self.bgr)

    @cached_property
    def smooth(self) -> np.ndarray:
        """Without wood grain and specks, and so without thin seams too."""
        return self._opponents(cv2.medianBlur(self.bgr, 5))

    @cached_property
    def slopes(self) -> tuple[np.ndarray, np.ndarray]:
        return _slopes(self.sharp)

    @cached_property
    def edges(self) -> np.ndarray:
        """Change of colour for each pixel of distance."""
        return _magnitude(*self.slopes)

    @cached_property
    def smooth_edges(self) -> np.ndarray:
        return _magnitude(*_slopes(self.smooth))

    def _opponents(self, bgr: np.ndarray) -> np.ndarray:
        return cv2.transform(cv2.LUT(bgr, self._levels), _OPPONENTS)


def exposure(bgr: np.ndarray) -> float:
    """The gain that brightens a dim picture."""
    return float(np.clip(200 / (np.percentile(bgr[::8, ::8], 97) + 1), 1, 4))


def sample(image: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Interpolated values at points given in any shape, with any channels as a last axis."""
    # OpenCV's maps must be under 32,768 points each way.
    maps = np.zeros((2, x.size // _ROW + 1, _ROW), np.float32)
    maps[0].ravel()[: x.size], maps[1].ravel()[: x.size] = x.ravel(), y.ravel()
    values = cv2.remap(image, maps[0], maps[1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return values.reshape(maps[0].size, -1)[: x.size].reshape(x.shape + image.shape[2:])


def length(colours: np.ndarray) -> np.ndarray:
    """Of each vector along the last axis. `np.linalg.norm` is slow on so short an axis."""
    squares = colours * colours
    return np.sqrt(squares[..., 0] + squares[..., 1] + squares[..., 2])


def dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Of two three-channel images, pixel by pixel."""
    return cv2.transform(first * second, _SUM)


def _slopes(image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return cv2.Sobel(image, -1, 1, 0, scale=1 / 8), cv2.Sobel(image, -1, 0, 1, scale=1 / 8)


def _magnitude(dx: np.ndarray, dy: np.ndarray) -> np.ndarray:
    return cv2.sqrt(dot(dx, dx) + dot(dy, dy))
