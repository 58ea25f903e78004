"""A flat picture of the table, in a colour space in which distance means a change of material."""

from functools import cached_property

import cv2
import numpy as np

CELL = 14.0  # pixels: pictures are scaled so that a piece's cell is about this wide

# From BGR to brightness, red against green, and yellow against blue.
_OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3], [0, -80, 80], [-80, 40, 40]], np.float32)
_DARK = 40  # grey levels added to the brightness, which tames noise in the dark
_LIGHTNESS = 60  # its weight is low, because shade changes it
_SUM = np.ones((1, 3), np.float32)
_ROW = 256


class Picture:
    def __init__(self, bgr: np.ndarray, gain: float = 1.0):
        self.bgr = bgr
        self.size = bgr.shape[1], bgr.shape[0]
        self._gain = gain

    def at(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Colours at points. For a few, converting just those beats converting the picture."""
        if "sharp" in vars(self) or x.size > self.bgr.size // 20:
            return sample(self.sharp, x, y)
        return self._opponents(sample(self.bgr, x, y).reshape(1, -1, 3)).reshape(*x.shape, 3)

    @cached_property
    def sharp(self) -> np.ndarray:
        return self._opponents(self.bgr)

    @cached_property
    def smooth(self) -> np.ndarray:
        """Without wood grain and specks, and so without thin seams too."""
        return self._opponents(cv2.medianBlur(self.bgr, 5))

    @cached_property
    def table(self) -> np.ndarray:
        """The prevailing colour."""
        return np.median(self.smooth[::8, ::8], axis=(0, 1))

    @cached_property
    def silhouette(self) -> np.ndarray:
        """One colour for the table and another for all else, whatever its pattern."""
        distance = length(cv2.subtract(self.sharp, np.append(self.table, 0).astype(float)))
        return cv2.cvtColor(2 * distance.clip(20, 45), cv2.COLOR_GRAY2BGR)

    @cached_property
    def slopes(self) -> tuple[np.ndarray, np.ndarray]:
        dx = cv2.Sobel(self.sharp, -1, 1, 0, scale=1 / 8)
        return dx, cv2.Sobel(self.sharp, -1, 0, 1, scale=1 / 8)

    @cached_property
    def edges(self) -> np.ndarray:
        """Change of colour for each pixel of distance."""
        dx, dy = self.slopes
        return cv2.sqrt(dot(dx, dx) + dot(dy, dy))

    def _opponents(self, bgr: np.ndarray) -> np.ndarray:
        """Shade scales all channels alike, so it leaves the ratios alone."""
        brightness, red, yellow = cv2.split(cv2.transform(bgr.astype(np.float32), _OPPONENTS))
        brightness = np.add(brightness, _DARK / self._gain, dtype=np.float32)
        return cv2.merge([_LIGHTNESS * np.log(brightness), red / brightness, yellow / brightness])


def exposure(bgr: np.ndarray) -> float:
    """The gain that brightens a dim picture."""
    pixels = bgr[::6, ::6].reshape(-1, 3).T.astype(np.float32)
    bright, brightest = np.sort(pixels.mean(axis=0)), np.sort(pixels.max(axis=0))
    count = len(bright)
    gain = min(210 / (bright[count * 97 // 100] + 1), 255 / (brightest[count * 995 // 1000] + 1))
    return float(np.clip(gain, 1, 4))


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
