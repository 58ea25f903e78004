"""What the demo's speaker says."""

import msgspec

from pactref_ros.language.files import section


class Request(msgspec.Struct, frozen=True):
    says: str
    means: str  # a shape of the simulated table
    correction: str  # said if the robot chooses another piece


class Story(msgspec.Struct, frozen=True):
    yes: str
    requests: tuple[Request, ...]


def story(lang: str) -> Story:
    return section(lang, "story", Story)
