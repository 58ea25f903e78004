"""Points on the command line."""

import math
import re

from pactref_ros.errors import UserError
from pactref_ros.vision.calibration import Corners


def four_points(words: list[str], option: str) -> Corners:
    """From `1,2 3,4 5,6 7,8`, with or without brackets, commas and quotes around them."""
    try:
        numbers = [float(word) for word in re.findall(r"[^\s,;()\[\]]+", " ".join(words))]
    except ValueError as error:
        raise UserError(f"{option} takes four points as X,Y: {error}") from None
    if len(numbers) != 8 or not all(map(math.isfinite, numbers)):
        raise UserError(f"{option} takes four points as X,Y, so eight finite numbers")
    first, second, third, fourth = zip(numbers[::2], numbers[1::2], strict=True)
    return first, second, third, fourth
