"""Recognises the speech in a bag that has sound but no words."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from pactref_ros.bags.formats import Stored
from pactref_ros.bags.messages import decoded
from pactref_ros.bags.reader import Bag, Item
from pactref_ros.bags.topics import SOUND
from pactref_ros.records import Utterance
from pactref_ros.speech.audio import Converter
from pactref_ros.speech.listener import Heard, Listener
from pactref_ros.speech.settings import AsrSettings


def recognised(bag: Bag, settings: AsrSettings) -> Iterator[tuple[float, Item]]:
    """Not through the asr node: there, words and feedback would race each other."""
    listener = Listener(settings, id_prefix="heard")
    if bag.has("listen"):
        # A run in which the first switch turns listening on began paused, as push-to-talk does.
        listener.set_listening(not decoded(bag.firsts["listen"]).data)
    converter = Converter(settings.audio_rate)
    time = 0.0

    def words(heard: Iterable[Heard]) -> list[tuple[float, Item]]:
        return [(time, replace(h, received=time)) for h in heard if isinstance(h, Utterance)]

    for time, item in bag:
        if not (isinstance(item, Stored) and item.topic in SOUND):
            yield time, item
        elif item.topic == "speaking":
            listener.set_speaking(decoded(item).data)
        elif item.topic == "listen":
            listener.set_listening(decoded(item).data)
        else:
            yield from words(listener.hear(converter.mono(decoded(item).data), time))
    yield from words(listener.flush())
