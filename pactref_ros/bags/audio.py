"""Recognises the speech in a bag that has sound but no words."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from pactref_ros.bags.reader import Item
from pactref_ros.bags.storage import Stored
from pactref_ros.bags.topics import decoded
from pactref_ros.records import Utterance
from pactref_ros.speech.audio import Converter
from pactref_ros.speech.listener import Heard, Listener
from pactref_ros.speech.settings import AsrSettings


def recognised(
    items: Iterable[tuple[float, Item]], settings: AsrSettings
) -> Iterator[tuple[float, Item]]:
    """Not through the asr node: there, words and feedback would race each other."""
    listener = Listener(settings, id_prefix="heard")
    converter = Converter(settings.audio_rate)
    time = 0.0

    def words(heard: Iterable[Heard]) -> list[tuple[float, Item]]:
        return [(time, replace(h, received=time)) for h in heard if isinstance(h, Utterance)]

    for time, item in items:
        if isinstance(item, Stored) and item.topic == "audio":
            yield from words(listener.hear(converter.mono(decoded(item).data), time))
        else:
            yield time, item
    yield from words(listener.flush())
