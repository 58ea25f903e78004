"""Speech and pronunciations from espeak-ng."""

import io
import subprocess
from pathlib import Path

import msgspec
import numpy as np
import soundfile
import soxr

from pactref_ros.speech.audio import RATE


class Script(msgspec.Struct):
    voice: str
    words: str
    unknown: str


def script(lang: str) -> Script:
    text = Path(__file__).with_name("words.toml").read_bytes()
    return msgspec.toml.decode(text, type=dict[str, Script])[lang]


def speak(text: str, voice: str, words_per_minute: int, pitch: int = 50) -> np.ndarray:
    """Samples from -1 to 1 at RATE."""
    wav = _espeak("--stdout", "-v", voice, "-s", str(words_per_minute), "-p", str(pitch), text)
    samples, rate = soundfile.read(io.BytesIO(wav))
    return soxr.resample(samples, rate, RATE)


def phonemes(word: str, voice: str) -> tuple[str, ...]:
    """Without marks of stress, pauses and changes of language."""
    marked = _espeak("-q", "-x", "--sep= ", "-v", voice, word).decode().split()
    plain = (phoneme.strip("',") for phoneme in marked)
    return tuple(phoneme for phoneme in plain if phoneme[0] not in "_(;")


def _espeak(*arguments: str) -> bytes:
    return subprocess.check_output(["espeak-ng", *arguments])
