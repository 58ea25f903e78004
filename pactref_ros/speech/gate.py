"""Tells sound that may be speech from silence and steady noise."""

from collections import deque

import numpy as np

from pactref_ros.speech.audio import BLOCK, BLOCK_SECONDS, Samples

_WINDOW = round(0.5 / BLOCK_SECONDS)
_CONTRAST = 2.0  # in power, so 3 dB; hiss varies by about 1 dB from block to block
_FAINTEST = 4.0  # the power of a signal of about one bit


class Gate:
    """Speech rises and falls within half a second, however loud the room is. A fan does not."""

    def __init__(self) -> None:
        self._recent: deque[float] = deque(maxlen=_WINDOW)

    def sounding(self, power: float) -> bool:
        self._recent.append(power)
        return stands_out(max(self._recent), min(self._recent))


def stands_out(power: float, background: float) -> bool:
    return power > _CONTRAST * max(background, _FAINTEST)


def powers(samples: Samples) -> list[float]:
    """One for each whole block. Differences of samples leave out hum, rumble and any offset."""
    blocks = samples.reshape(-1, BLOCK).astype(np.float32)
    steps = blocks[:, 1:] - blocks[:, :-1]
    return [float(row.dot(row)) / BLOCK for row in steps]
