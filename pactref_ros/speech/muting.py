"""Remembers which stretches of the audio the robot must not listen to."""

import math


class Muting:
    """Positions are seconds of audio."""

    def __init__(self) -> None:
        self._since: dict[str, float] = {}
        self._past: list[tuple[float, float]] = []

    @property
    def reasons(self) -> list[str]:
        return list(self._since)

    def set(self, reason: str, muted: bool, position: float, tail: float = 0.0) -> None:
        if muted:
            self._since.setdefault(reason, position)
        elif (since := self._since.pop(reason, position)) < position:
            self._past.append((since, position + tail))

    def touches(self, start: float, end: float) -> bool:
        if min(self._since.values(), default=math.inf) <= end:
            return True
        return any(since <= end and start < until for since, until in self._past)

    def forget_before(self, position: float) -> None:
        self._past = [(since, until) for since, until in self._past if until > position]
