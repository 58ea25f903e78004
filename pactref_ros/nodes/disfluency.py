"""Removes fillers and repaired words from recognised and typed speech."""

from uuid import uuid4

from std_msgs.msg import Bool, String

from pactref_ros.errors import UserError
from pactref_ros.language.replies import Replies
from pactref_ros.language.settings import DisfluencySettings
from pactref_ros.language.taggers import Taggers
from pactref_ros.nodes.base import Health, PactNode
from pactref_ros.records import Utterance


class DisfluencyNode(PactNode[DisfluencySettings]):
    node_name = "disfluency"
    settings_type = DisfluencySettings

    def setup(self) -> None:
        self._filter = Taggers.of_model(self.settings.model).disfluency_filter(self.settings.lang)
        self._replies = Replies(self.settings.lang)
        self._counts = {"utterances": 0, "words": 0, "words removed": 0}
        self._publish = self.record_publisher("speech/fluent")
        self._halt = self.publisher(Bool, "stop")
        self.subscribe_records("speech/heard", Utterance, self._pass_on)
        self.subscribe(String, "text", self._typed)

    def health(self) -> Health:
        return Health(values=self._counts)

    def _typed(self, message: String) -> None:
        if self._replies.stop_in(message.data):
            self._halt.publish(Bool(data=True))
        if not message.data.strip():
            return
        try:
            utterance = Utterance(message.data, id=f"typed-{uuid4().hex[:12]}", time=self.now())
        except ValueError as error:
            raise UserError(str(error)) from None
        self._pass_on(utterance)

    def _pass_on(self, utterance: Utterance) -> None:
        fluent = self._filter.clean(utterance)
        self._publish(fluent)
        if fluent.final:
            self._counts["utterances"] += 1
            self._counts["words"] += len(fluent.words)
            self._counts["words removed"] += sum(word.tag != "fluent" for word in fluent.words)


NODE = DisfluencyNode
