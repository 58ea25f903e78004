"""What the window needs from ROS."""

from typing import Protocol

from pactref_ros.dialogue.topics import STATE

Data = str | bool  # a String's or a Bool's

SCENE = "scene"
STOP = "stop"
EVENTS_IN = ("control", "speech/fluent", "resolution", "trials", "say", STOP)
STATES_IN = (STATE, "arm/state")
OUT = ("feedback", "text", "control", STOP)


class Link(Protocol):
    namespace: str

    def take(self) -> list[tuple[str, Data]]:
        """Topic and data of the messages since the last call."""

    def send(self, topic: str, data: Data) -> None: ...

    def is_heard(self, topic: str) -> bool:
        """Whether another node subscribes to it."""

    def close(self) -> None: ...
