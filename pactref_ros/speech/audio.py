"""Brings audio of any rate and number of channels into the one form that the recogniser takes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from pactref_ros.errors import UserError

RATE = 16_000  # Hz
BLOCK_SECONDS = 0.05
BLOCK = round(RATE * BLOCK_SECONDS)
FULL_SCALE = 32768

Samples = NDArray[np.int16]  # mono, at RATE


class Converter:
    """Mixes and resamples one stream. `channel` counts from 1; 0 mixes them all."""

    def __init__(
        self, rate: int, channels: int = 1, channel: int = 0, *, to_rate: int = RATE
    ) -> None:
        if channel > channels:
            raise UserError(f"there is no channel {channel}: the audio has {channels}")
        chosen = np.eye(channels)[channel - 1] if channel else np.full(channels, 1 / channels)
        self._weights = (chosen * FULL_SCALE).astype(np.float32)
        self._resampler = None
        if rate != to_rate:
            self._resampler = soxr.ResampleStream(rate, to_rate, 1, quality="MQ")

    def __call__(self, frames: NDArray[np.float32], last: bool = False) -> Samples:
        """`frames` has a column for each channel, with values from -1 to 1."""
        mono = frames.dot(self._weights)
        if not np.isfinite(mono).all():
            raise UserError("the audio has samples that are not numbers")
        if self._resampler:
            mono = self._resampler.resample_chunk(mono, last)
        return mono.round().clip(-FULL_SCALE, FULL_SCALE - 1).astype(np.int16)

    def mono(self, samples: Samples) -> Samples:
        """For a stream that is mono int16 already."""
        if not self._resampler:
            return samples
        return self(np.divide(samples[:, None], FULL_SCALE, dtype=np.float32))


def read_file(path: str | Path, channel: int = 0) -> Iterator[Samples]:
    """A WAV, FLAC, Ogg or MP3 file, a few seconds at a time. A bad header raises at once."""
    path = Path(path).expanduser()
    if not path.exists():
        raise UserError(f"{path}: no such audio file")
    with _naming(path):
        file = soundfile.SoundFile(path)
        if not file.frames:
            cure = "if the recorder was interrupted, `sox --ignore-length IN OUT` mends it"
            raise UserError(f"its header says that it holds no audio; {cure}")
        return _chunks(path, file, Converter(file.samplerate, file.channels, channel))


def _chunks(path: Path, file: soundfile.SoundFile, convert: Converter) -> Iterator[Samples]:
    with _naming(path), file:
        while len(frames := file.read(2 * file.samplerate, "float32", always_2d=True)):
            yield convert(frames)
        yield convert(frames, last=True)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    except (soundfile.SoundFileError, TypeError) as error:  # TypeError: a .raw file has no header
        cause = getattr(error, "error_string", error)
        raise UserError(f"{path}: not readable as WAV, FLAC, Ogg or MP3 ({cause})") from None
