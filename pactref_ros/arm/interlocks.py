"""The reasons, outside the gantry itself, for which the arm must not move."""

import math

from pactref_ros.arm.settings import ArmSettings

RESOLVER, CAMERA = "the resolver", "the camera"
_STOPPED = "stopped"
STOPPED_STATE = f"halted: {_STOPPED}"
_HAND_GONE = 0.5  # seconds without a hand, since a detector can miss one for a frame or two


class Interlocks:
    def __init__(self, settings: ArmSettings) -> None:
        self._settings = settings
        self.stopped = False
        self.unreleased = ""  # why hardware waits for `stop` false, although nobody sent true
        self.camera_fault = ""  # why the latest scene was of no use
        self._heard = dict.fromkeys((RESOLVER, CAMERA), -math.inf)
        self._released = -math.inf
        self._overruled = False  # the resolver's present stop has been released here
        self._hand = False
        self._hand_left = -math.inf

    def heard(self, source: str, when: float) -> None:
        self._heard[source] = max(when, self._heard.get(source, when))

    def see_hand(self, hand: bool, now: float) -> None:
        if self._hand and not hand:
            self._hand_left = now
        self._hand = hand

    def remind(self, stopped: bool, now: float) -> None:
        """The resolver repeats a stop, which the arm may have been dead or cut off for.

        Just after a release, its word may merely be late.
        """
        if not stopped:
            self._overruled = False
        elif not self._overruled and now - self._released > self._settings.resolver_timeout:
            self.stopped = True

    def release(self, now: float) -> None:
        """Also stops waiting for a node that has been ended on purpose."""
        self.stopped, self.unreleased = False, ""
        self._released, self._overruled = now, True
        for source in set(self._silent(now)) - {RESOLVER, CAMERA}:
            del self._heard[source]

    def silence(self, now: float) -> str:
        source = next(iter(self._silent(now)), "")
        if source == CAMERA and self.camera_fault:
            return self.camera_fault
        return source and f"{source} is silent"

    def danger(self, now: float) -> str:
        """What forbids even homing."""
        if self.stopped:
            return _STOPPED
        hand = self._hand or now - self._hand_left < _HAND_GONE
        return self.silence(now) or ("a hand is over the table" if hand else "")

    def _silent(self, now: float) -> list[str]:
        settings = self._settings
        return [
            source
            for source, when in self._heard.items()
            if now - when > (settings.resolver_timeout if source == RESOLVER else settings.timeout)
        ]
