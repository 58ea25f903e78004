"""Tells sound that may be speech from silence and steady noise."""

from collections import deque

import numpy as np

from pactref_ros.speech.audio import BLOCK, BLOCK_SECONDS, Samples

_WINDOW = round(0.5 / BLOCK_SECONDS)
_CONTRAST = 2.0  # in power, so 3 dB; hiss varies by about 1 dB from block to block
_FAINTEST = 2.0  # the power of a signal of about one bit
_BAND_PASS = np.array([1, 1, 1, -1, -1, -1], np.float32) / 3  # 1-3 kHz: no hum, and little hiss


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
    """One for each block, in the band of speech."""
    blocks = samples.reshape(-1, BLOCK).astype(np.float32)
    filtered = (np.correlate(block, _BAND_PASS) for block in blocks)
    return [float(block.dot(block)) / BLOCK for block in filtered]
