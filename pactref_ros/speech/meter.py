"""Measures whether recognition keeps up with the audio."""

import math

_LATE_SECONDS = 0.5
_OVERFLOW_WARNING_SECONDS = 10.0


class Meter:
    def __init__(self) -> None:
        self.seconds = 0.0  # of audio
        self.lag = 0.0  # seconds that the latest audio had to wait
        self._busy = 0.0
        self._overflows = 0
        self._overflowed_at = -math.inf

    def note(self, seconds: float, busy: float, lag: float) -> None:
        """Recognising so many seconds of audio took `busy` seconds."""
        self.seconds += seconds
        self._busy += busy
        self.lag = lag

    def note_overflows(self, total: int, now: float) -> None:
        if total > self._overflows:
            self._overflows, self._overflowed_at = total, now

    def warning(self, now: float) -> str:
        if now - self._overflowed_at < _OVERFLOW_WARNING_SECONDS:
            return "overflow: audio was lost"
        return f"recognition lags {self.lag:.1f} s behind" if self.lag > _LATE_SECONDS else ""

    def values(self) -> dict[str, object]:
        return {
            "audio seconds": f"{self.seconds:.2f}",
            "lag seconds": f"{self.lag:.2f}",
            "overflows": self._overflows,
            "load": f"{self._busy / self.seconds if self.seconds else 0:.3f}",
        }
