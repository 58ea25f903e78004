"""What can be set about listening, and what a language's file says about it."""

from typing import Annotated

import msgspec
from msgspec import Meta

from pactref_ros.language.files import section
from pactref_ros.settings import Lang, Settings

MICROPHONE = "microphone"
TOPIC = "topic"
TINY = "tiny"


class AsrSettings(Settings, frozen=True):
    source: Annotated[
        str, Meta(description="microphone, topic (reads `audio`), or the path of an audio file.")
    ] = MICROPHONE
    device: Annotated[
        str, Meta(description="The microphone's number or part of its name; empty for the default.")
    ] = ""
    channel: Annotated[
        int, Meta(description="The one channel to hear, from 1; 0 mixes them.", ge=0, le=128)
    ] = 0
    lang: Lang = "de"
    speech_model: Annotated[
        str,
        Meta(
            description="Folder of a Vosk model; empty for the one from `pactref fetch`; "
            "tiny for the test model, which knows synthetic speech only."
        ),
    ] = ""
    vocabulary: Annotated[
        str,
        Meta(
            description="Text file of the only words to hear; empty for all that the model knows."
        ),
    ] = ""
    alternatives: Annotated[
        int, Meta(description="Other hypotheses to pass on with a final result.", ge=0, le=20)
    ] = 4
    audio_rate: Annotated[
        int, Meta(description="Samples a second on the topic `audio`.", ge=8000, le=192_000)
    ] = 16_000
    publish_audio: Annotated[
        bool, Meta(description="Publish the microphone or file on `audio`, for a bag to record.")
    ] = False
    realtime: Annotated[
        bool, Meta(description="Play a file at its own pace, not as fast as it is recognised.")
    ] = True
    wait_for: Annotated[
        str, Meta(description="Nodes, with spaces between, that must be ready before a file plays.")
    ] = ""
    push_to_talk: Annotated[
        bool, Meta(description="Start paused, until true arrives on `listen`.")
    ] = False
    echo: Annotated[
        float, Meta(description="Seconds to stay muted after the robot has spoken.", ge=0, le=5)
    ] = 0.2


class SpeechLanguage(msgspec.Struct, forbid_unknown_fields=True):
    model: str = ""  # the name of the official small Vosk model
    ghosts: frozenset[str] = frozenset()


def speech_language(lang: str) -> SpeechLanguage:
    return section(lang, "speech", SpeechLanguage)
