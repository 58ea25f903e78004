"""The simulated table's settings."""

from typing import Annotated

from msgspec import Meta

from pactref_ros.settings import Settings


class TableSettings(Settings, frozen=True):
    rate: Annotated[
        float, Meta(description="Frames a second while something moves.", ge=1, le=120)
    ] = 15.0
    idle_rate: Annotated[
        float, Meta(description="Frames a second while nothing moves.", ge=1, le=120)
    ] = 2.0
    width: Annotated[int, Meta(description="Of the image, in pixels.", ge=320, le=1920)] = 640
