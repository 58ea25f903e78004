"""Names a measured colour, as a distribution over the basic colour words."""

import cv2
import numpy as np

from pactref_ros.records import COLOURS

# Several sRGB examples of each word, from pale to deep, as paint and wood look in even light.
_EXAMPLES = {
    "red": "e01818 c03030 981820 d85850 f03828 b86860",
    "orange": "f08020 e88848 c86828 f06428 f0a030 c88058 e05830",
    "yellow": "f8e020 e0c040 c0a838 f0e890 d8c878 c8a868",
    "green": "20a030 488848 80b048 185828 288060 60d060 90c890 587830",
    "cyan": "20d8d8 70e0e0 20b0b0",
    "blue": "1838c8 3068b8 1888c8 50a8e8 182878 6888c8 206890 40b0e0 7090b0",
    "purple": "683090 482068 8858b8 8020c0 603068",
    "magenta": "e010d8 b818a8",
    "pink": "e878b0 f8a8c0 d05898 e86880 b85888",
    "brown": "784828 503020 986840 381c18 a08060 786050 884830",
    "grey": "808080 585858 a8a8a8 687078 747c8c",
    "black": "101010 282828",
    "white": "ffffff e0e0e0 e8e0d8",
}
_SPREAD = 4.0  # CIELAB units by which an example must be nearer to be e times as likely


def _lab(rgb: np.ndarray) -> np.ndarray:
    """CIELAB, with chroma compressed: how vivid a paint looks depends much on the camera."""
    lab = cv2.cvtColor(np.asarray(rgb, np.float32).reshape(-1, 1, 3) / 255, cv2.COLOR_RGB2Lab)[:, 0]
    lab[:, 1:] *= np.sqrt(60 / (np.hypot(lab[:, 1], lab[:, 2]) + 20))[:, None]
    return lab * np.array([0.7, 1, 1], np.float32)


_SAMPLES = [[list(bytes.fromhex(code)) for code in _EXAMPLES[name].split()] for name in COLOURS]
_STARTS = np.cumsum([0] + [len(samples) for samples in _SAMPLES[:-1]])
_LAB = _lab(np.concatenate(_SAMPLES))


def name_colours(rgb: np.ndarray) -> np.ndarray:
    """For each row, a probability for each of COLOURS."""
    distance = np.linalg.norm(_lab(rgb)[:, None] - _LAB, axis=2)
    odds = np.exp(-np.minimum.reduceat(distance, _STARTS, axis=1) / _SPREAD)
    return odds / odds.sum(axis=1, keepdims=True)


def white_balance(table: np.ndarray) -> np.ndarray:
    """BGR gains that undo a colour cast, to the extent that the table may be white or grey."""
    table = table + 1.0
    saturation = 1 - table.min() / table.max()
    # Daylight turns white paper very blue, whereas a table that looks as yellow is likely wood.
    limit = 0.55 if table.argmax() == 0 else 0.35
    trust = np.interp(saturation, [limit, limit + 0.1], [0.75, 0.0])
    return (table.mean() / table) ** trust
