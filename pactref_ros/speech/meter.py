"""Measures whether recognition keeps up with the audio."""

import math

_LATE_SECONDS = 0.5
_OVERFLOW_WARNING_SECONDS = 10.0


class Meter:
    def __init__(self) -> None:
        self.seconds = 0.0  # of audio
        self.lag = 0.0  # seconds that would have queued up behind a source in real time
        self._busy = 0.0
        self._overflows = 0
        self._overflowed_at = -math.inf

    def note(self, seconds: float, busy: float) -> None:
        """Recognising so many seconds of audio took `busy` seconds."""
        self.seconds += seconds
        self._busy += busy
        self.lag = max(0.0, self.lag + busy - seconds)

    def warning(self, lag: float, overflows: int, now: float) -> str:
        if overflows > self._overflows:
            self._overflows, self._overflowed_at = overflows, now
        if now - self._overflowed_at < _OVERFLOW_WARNING_SECONDS:
            return "overflow: audio was lost"
        return f"recognition lags {lag:.1f} s behind" if lag > _LATE_SECONDS else ""

    def values(self, lag: float, overflows: int) -> dict[str, object]:
        return {
            "audio seconds": f"{self.seconds:.2f}",
            "lag seconds": f"{lag:.2f}",
            "overflows": overflows,
            "load": f"{self._busy / self.seconds if self.seconds else 0:.3f}",
        }
