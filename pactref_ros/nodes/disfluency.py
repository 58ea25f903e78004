"""Removes fillers and repaired words from recognised and typed speech."""

from uuid import uuid4

from std_msgs.msg import Bool, String

from pactref_ros.dialogue.ordering import TYPED
from pactref_ros.language.replies import Replies
from pactref_ros.language.settings import DisfluencySettings
from pactref_ros.language.taggers import Taggers
from pactref_ros.nodes.backlog import Backlog
from pactref_ros.nodes.base import Health, PactNode
from pactref_ros.nodes.inbox import Arrival, OrderedSubscriptions
from pactref_ros.records import Utterance, dumps, loads_as


class DisfluencyNode(PactNode[DisfluencySettings]):
    node_name = "disfluency"
    settings_type = DisfluencySettings

    def setup(self) -> None:
        self._filter = Taggers.of_model(self.settings.model).disfluency_filter(self.settings.lang)
        self._replies = Replies(self.settings.lang)
        self._counts = {"utterances": 0, "words": 0, "words removed": 0}
        fluent = self.publisher(String, "speech/fluent")
        self._fluent: Backlog[String] = Backlog(self, fluent.get_subscription_count, fluent.publish)
        self._halt = self.publisher(Bool, "stop")
        OrderedSubscriptions(self, {"speech/heard": String, "text": String}, self._on_words)

    def health(self) -> Health:
        return Health(values=self._counts)

    def _on_words(self, arrival: Arrival) -> None:
        text, typed = arrival.message.data, arrival.topic == "text"
        if typed and self._replies.stop_in(text):
            self._halt.publish(Bool(data=True))
        arrival.refuse_if_late()
        if not typed:
            self._pass_on(loads_as(text, Utterance))
        elif text.strip():
            self._pass_on(Utterance(text, id=TYPED + uuid4().hex[:12], time=self.now()))

    def _pass_on(self, utterance: Utterance) -> None:
        fluent = self._filter.clean(utterance)
        self._fluent.put(String(data=dumps(fluent)))
        if fluent.final:
            self._counts["utterances"] += 1
            self._counts["words"] += len(fluent.words)
            self._counts["words removed"] += sum(word.tag != "fluent" for word in fluent.words)


NODE = DisfluencyNode
