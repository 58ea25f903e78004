"""For `pactref doctor`. Each check says what it found, or raises UserError with the cure."""

from itertools import islice

import numpy as np

from pactref_ros.errors import UserError
from pactref_ros.speech.audio import BLOCK_SECONDS, FULL_SCALE
from pactref_ros.speech.listener import Listener
from pactref_ros.speech.microphone import Microphone
from pactref_ros.speech.settings import AsrSettings

_CLIPPED_SHARE = 0.01


def check_model(settings: AsrSettings) -> str:
    return f"{Listener(settings).model} loads"


def check_microphone(settings: AsrSettings, seconds: float = 0.5) -> str:
    """Records for a moment, and keeps nothing but the level."""
    microphone = Microphone(settings.device, settings.channel)
    blocks = list(islice(microphone.stream(), round(seconds / BLOCK_SECONDS)))
    samples = np.concatenate(blocks) / FULL_SCALE
    assert microphone.device
    _, name, rate, _ = microphone.device
    if not samples.std():
        raise UserError(f"{name!r} is silent: unmute it, or choose another with --microphone")
    if np.mean(abs(samples) > 0.99) > _CLIPPED_SHARE:
        raise UserError(f"{name!r} is clipping: lower its gain")
    return f"{name} records at {rate} Hz, at {20 * np.log10(samples.std()):.0f} dB of full scale"
