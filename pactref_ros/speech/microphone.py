"""Any microphone that PortAudio can open, at its own rate and with its own channels."""

import queue
import re
from collections.abc import Iterator
from contextlib import closing
from threading import Event
from typing import Any, NamedTuple

from pactref_ros.errors import UserError
from pactref_ros.speech.audio import BLOCK_SECONDS, Converter, Samples

_BACKLOG_SECONDS = 5.0  # older audio is of no use to a live dialogue
_SILENT_SECONDS = 2.0  # a device that delivers nothing for this long is gone
_RETRY_SECONDS = 1.0
_MOST_REAL_CHANNELS = 16  # sound servers offer 32 or more, whatever is behind them
_CARD_NUMBER = re.compile(r" \(hw:\d+,\d+\)$")


class Device(NamedTuple):
    number: int
    name: str
    rate: int
    channels: int


def portaudio() -> Any:
    """Imported late, because files and topics must work without the PortAudio library."""
    try:
        import sounddevice
    except (ImportError, OSError) as error:
        cure = "`sudo apt install libportaudio2` and `pip install sounddevice`"
        raise UserError(f"a microphone needs {cure} ({error})") from None
    return sounddevice


def devices() -> list[Device]:
    return [
        Device(d["index"], d["name"], round(d["default_samplerate"]), d["max_input_channels"])
        for d in portaudio().query_devices()
        if d["max_input_channels"]
    ]


def choose(wanted: str, present: list[Device], default: int) -> Device:
    """By number, by name, or by a part of the name, in any letter case."""
    wanted = wanted.strip()
    if not wanted or wanted.isdecimal():
        found = [d for d in present if d.number == (int(wanted) if wanted else default)]
    else:
        found = [d for d in present if wanted.lower() in d.name.lower()]
        found = [d for d in found if wanted.lower() == d.name.lower()] or found
    if len(found) == 1:
        return found[0]
    listed = ", ".join(f"{d.number} ({d.name})" for d in found or present)
    if found:
        raise UserError(f"several microphones match {wanted!r}: {listed}")
    missing = f"no microphone {wanted!r}" if wanted else "no default microphone"
    raise UserError(f"{missing}; present: {listed or 'none'}")


class Microphone:
    def __init__(self, wanted: str = "", channel: int = 0) -> None:
        self._portaudio = portaudio()
        self._wanted = wanted
        self._channel = channel
        self._waiting: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.device: Device | None = None  # the latest that was opened
        self.problem = ""  # why there is no audio at present
        self.overflows = 0

    @property
    def lag(self) -> float:
        """Seconds of audio that were captured and have not been taken yet."""
        return self._waiting.qsize() * BLOCK_SECONDS

    def stream(self) -> Iterator[Samples]:
        """Audio until the device fails, which raises UserError."""
        self._waiting = queue.SimpleQueue()
        device = self._find()
        channels = device.channels
        if channels > _MOST_REAL_CHANNELS:
            channels = min(channels, max(2, self._channel))
        convert = Converter(device.rate, channels, self._channel)
        try:
            stream = self._portaudio.InputStream(
                device.rate,
                round(device.rate * BLOCK_SECONDS),
                device.number,
                channels,
                "float32",
                callback=self._capture,
            )
            with closing(stream):
                stream.start()
                while True:
                    yield convert(self._take(device))
        except self._portaudio.PortAudioError as error:
            raise UserError(f"the microphone {device.name!r} failed: {error}") from None

    def stream_until(self, stopping: Event) -> Iterator[Samples | None]:
        """Waits for a missing device to come back. None says that `problem` has changed."""
        reported = ""
        while not stopping.is_set():
            try:
                for samples in self.stream():
                    if stopping.is_set():
                        return
                    reported = ""
                    yield samples
            except UserError as error:
                self.problem = str(error)
                if self.problem != reported:
                    reported = self.problem
                    yield None
                stopping.wait(_RETRY_SECONDS)

    def _take(self, device: Device) -> Any:
        try:
            frames = self._waiting.get(timeout=_SILENT_SECONDS)
        except queue.Empty:
            # Noted at once, because closing a device that hangs can hang too.
            self.problem = f"the microphone {device.name!r} delivers no audio"
            raise UserError(self.problem) from None
        self.device, self.problem = device, ""
        return frames

    def _find(self) -> Device:
        try:
            # PortAudio lists devices only when it starts, and sounddevice has no public restart.
            if self._portaudio._initialized:
                self._portaudio._terminate()
            self._portaudio._initialize()
        except self._portaudio.PortAudioError as error:
            raise UserError(f"PortAudio does not start: {error}") from None
        wanted = self._wanted
        if self.device and wanted.strip().isdecimal():
            # Numbers shift when a device is unplugged, and another microphone must not step in.
            names = [device.name for device in devices()]
            name = self.device.name
            wanted = name if name in names else _CARD_NUMBER.sub("", name)
        return choose(wanted, devices(), self._portaudio.default.device[0])

    def _capture(self, frames: Any, _count: int, _times: Any, status: Any) -> None:
        if self.lag < _BACKLOG_SECONDS:
            self.overflows += status.input_overflow
            self._waiting.put(frames.copy())
        else:
            self.overflows += 1
