"""A listener with the tiny model that keeps what it has heard."""

from pactref_ros.records import Utterance
from pactref_ros.speech.audio import RATE
from pactref_ros.speech.listener import Listener, Stop
from pactref_ros.speech.settings import AsrSettings


class Ear(Listener):
    def __init__(self, lang="en", **settings):
        super().__init__(AsrSettings(source="topic", lang=lang, speech_model="tiny", **settings))
        self.clock = 0.0
        self.events = []

    def play(self, *clips):
        for clip in clips:
            self.clock += len(clip) / RATE
            self.events += self.hear(clip, self.clock)
        return self

    @property
    def records(self):
        return [event for event in self.events if isinstance(event, Utterance)]

    @property
    def finals(self):
        return finals(self.records)

    @property
    def stops(self):
        return sum(isinstance(event, Stop) for event in self.events)


def finals(utterances):
    return [utterance.text for utterance in utterances if utterance.final]
