"""The simulated table's settings."""

from typing import Annotated

from pactref_ros.settings import Settings, number


class TableSettings(Settings, frozen=True):
    rate: Annotated[float, number("Frames a second while something moves.", 1, 120)] = 15.0
    idle_rate: Annotated[float, number("Frames a second while nothing moves.", 1, 120)] = 2.0
    width: Annotated[int, number("Of the image, in pixels.", 320, 1920)] = 640
