"""What a bag of ours holds besides the dialogue's records, and on which topics."""

import msgspec

from pactref_ros.records import Feedback, Game, Input, Partner, Scene, Utterance

FORMAT = 1
ABOUT = "bag/about"
TRUTH = "bag/truth"
# A recording keeps outputs under this prefix, so that playing it drives nothing.
RECORDED = "recorded/"

_TOPICS = {
    Scene: "scene",
    Utterance: "speech/heard",
    Feedback: "feedback",
    Game: "control",
    Partner: "control",
}
INPUT_TOPICS = tuple(dict.fromkeys(_TOPICS.values()))


class About(msgspec.Struct, frozen=True):
    """The first message. Not in metadata.yaml, which a bare or interrupted bag lacks."""

    format: int
    dialogue: str = ""  # as a model's manifest names it
    lang: str = ""
    rendered: bool = False  # the camera frames are drawings of tracked positions


class Truth(msgspec.Struct, frozen=True):
    """The right answer for an utterance. The nodes never see it."""

    utterance: str
    pieces: tuple[str, ...]
    whole: bool = False  # a whole utterance, which mentions any number of pieces


def topic_of(record: Input) -> str:
    return _TOPICS[type(record)]
