"""The detector's settings."""

from typing import Annotated

from msgspec import Meta

from pactref_ros.settings import Settings, number


class DetectorSettings(Settings, frozen=True):
    camera: Annotated[
        str,
        Meta(description="`topic`, a webcam (0 or /dev/video0), or a video or image file."),
    ] = "topic"
    calibration: Annotated[
        str,
        Meta(description="File made by `pactref calibrate`, or `sim`; empty for no poses."),
    ] = ""
    memory: Annotated[
        float,
        number(
            "Seconds that a piece which has gone stays in the scene, not visible. "
            "One that is only covered stays six times as long.",
            0,
            3600,
        ),
    ] = 10.0
    timeout: Annotated[
        float, number("Seconds without a frame after which the scene is stale.", 0.1, 600)
    ] = 3.0
