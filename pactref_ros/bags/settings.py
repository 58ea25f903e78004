from typing import Annotated

from msgspec import Meta

from pactref_ros.graph import SharedSettings
from pactref_ros.settings import Settings


class RecorderSettings(Settings, frozen=True):
    bag: Annotated[str, Meta(description="The new folder to record into.")] = ""
    run: Annotated[
        str, Meta(description="Names the dialogue in the bag; empty for the folder's name.")
    ] = ""
    audio: Annotated[
        bool, Meta(description="Keep the sound on `audio` too (see the asr node's publish_audio).")
    ] = False


class ReplaySettings(SharedSettings, frozen=True):
    bag: Annotated[str, Meta(description="A bag's folder, or a bare .db3 or .mcap file.")] = ""
    rate: Annotated[
        float,
        Meta(
            description="Multiple of real time; 0 is as fast as the nodes go, or 1 with rqt.",
            ge=0,
            le=10_000,
        ),
    ] = 0.0

    @property
    def pace(self) -> float:
        return self.rate or float(self.rqt)
