"""pactref transcribe: the asr node's recogniser, without ROS."""

import argparse
import logging
import time
from collections.abc import Iterator
from threading import Event

from msgspec.structs import replace

from pactref_ros import records, settings
from pactref_ros.errors import UserError
from pactref_ros.speech import microphone
from pactref_ros.speech.audio import RATE, read_file
from pactref_ros.speech.listener import Heard, Listener
from pactref_ros.speech.settings import MICROPHONE, AsrSettings

_OPTIONS = ("lang", "speech_model", "device", "channel", "vocabulary", "alternatives")
_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="WAV, FLAC, Ogg or MP3; none for the microphone."
    )
    settings.add_options(parser, AsrSettings, _OPTIONS)
    parser.add_argument(
        "--json", action="store_true", help="Write `utterance` records, as `pactref resolve` reads."
    )
    parser.add_argument("--partials", action="store_true", help="With --json: partials too.")
    parser.add_argument("--list-devices", action="store_true", help="List the microphones.")


def run(options: argparse.Namespace) -> None:
    if options.list_devices:
        _list_devices()
        return
    if options.partials and not options.json:
        raise UserError("--partials needs --json")
    chosen = settings.from_options(options, AsrSettings)
    files = [name for name in options.files if name != MICROPHONE]
    if files and len(files) < len(options.files):
        raise UserError("give files or the microphone, not both")
    for event in _from_files(chosen, files) if files else _from_microphone(chosen):
        if not isinstance(event, records.Utterance):
            continue
        if options.partials or (event.final and event.text):
            print(records.dumps(event) if options.json else event.text, flush=True)


def _list_devices() -> None:
    found = microphone.devices()
    if not found:
        raise UserError("no microphone is present")
    for device in found:
        print(f"{device.number}\t{device.name}\t{device.rate} Hz\t{device.channels} channels")


def _from_files(chosen: AsrSettings, files: list[str]) -> Iterator[Heard]:
    """Times count from the start of the first file, and run on through the others."""
    listener = Listener(replace(chosen, source=files[0]), id_prefix="file")
    heard = 0
    for name in files:
        before = listener.utterances
        for samples in read_file(name, chosen.channel):
            heard += len(samples)
            yield from listener.hear(samples, heard / RATE)
        yield from listener.flush()
        if listener.utterances == before:
            _log.warning("%s: no words were heard", name)


def _from_microphone(chosen: AsrSettings) -> Iterator[Heard]:
    listener = Listener(chosen)
    source = microphone.Microphone(chosen.device, chosen.channel)
    announced = False
    try:
        for samples in source.stream_until(Event()):
            if samples is not None:
                if not announced and source.device:
                    _log.info("listening to %s; Ctrl-C ends", source.device.name)
                announced = True
                yield from listener.hear(samples, time.time() - source.lag)
            elif source.device:
                _log.warning("%s; trying again every second", source.problem)
                announced = False
                yield from listener.flush()
            else:
                raise UserError(source.problem)
    except KeyboardInterrupt:
        yield from listener.flush()
