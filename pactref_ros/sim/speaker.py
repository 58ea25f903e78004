"""A scripted speaker: joins words that espeak-ng recorded into sentences for the tiny models."""

import re
from pathlib import Path

import msgspec
import numpy as np
import soundfile

from pactref_ros.errors import UserError
from pactref_ros.speech.audio import RATE, Samples

VOICES = Path(__file__).parent / "voice"
FORMAT = 1

_LEAD_IN = 0.3  # seconds
_BETWEEN_WORDS = 0.07
_AT_COMMA = 0.15  # short of the pause that ends an utterance


class Voice(msgspec.Struct):
    format: int
    words: dict[str, tuple[int, int]]  # first and last sample in the recording


class Speaker:
    def __init__(self, lang: str) -> None:
        index = VOICES / f"{lang}.json"
        if not index.is_file():
            raise UserError(f"the scripted speaker has no voice for the language {lang!r}")
        voice = msgspec.json.decode(index.read_bytes(), type=Voice)
        if voice.format != FORMAT:
            raise UserError(f"{index} has format {voice.format}; this version reads {FORMAT}")
        recording, _ = soundfile.read(index.with_suffix(".ogg"), dtype="int16")
        self._clips = {word: recording[start:end] for word, (start, end) in voice.words.items()}
        self.vocabulary = tuple(self._clips)

    def say(self, sentence: str, pause: float = 1.2) -> Samples:
        """The sentence and `pause` seconds of silence, by default enough to end the utterance."""
        parts = [silence(_LEAD_IN)]
        for token in re.findall(r"\w+|,", sentence.lower()):
            if token == ",":
                parts.append(silence(_AT_COMMA))
            elif token in self._clips:
                parts += [self._clips[token], silence(_BETWEEN_WORDS)]
            else:
                raise UserError(f"the scripted speaker cannot say {token!r}")
        return np.concatenate([*parts, silence(pause)])


def silence(seconds: float) -> Samples:
    return np.zeros(round(seconds * RATE), np.int16)
