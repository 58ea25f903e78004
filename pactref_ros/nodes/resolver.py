"""Runs the dialogue: words, scenes and feedback in; choices, questions and commands out."""

import time
from collections.abc import Iterable
from types import UnionType

from msgspec.structs import replace
from std_msgs.msg import Bool, String

from pactref_ros.arm.commands import Command
from pactref_ros.arm.interlocks import STOPPED_STATE
from pactref_ros.dialogue.behaviour import Behaviour, Guess
from pactref_ros.dialogue.conversation import Conversation
from pactref_ros.dialogue.floor import Goal
from pactref_ros.dialogue.offline import open_conversation, store_of
from pactref_ros.dialogue.ordering import Restart, Sequencer, TypedFirst
from pactref_ros.dialogue.settings import DialogueSettings
from pactref_ros.dialogue.topics import PLAIN_FEEDBACK, plain_feedback
from pactref_ros.dialogue.trial import Trial
from pactref_ros.nodes.backlog import Backlog
from pactref_ros.nodes.base import ERROR, OK, WARN, Health, PactNode
from pactref_ros.nodes.dialogue_topics import DialogueTopics
from pactref_ros.nodes.inbox import Arrival, OrderedSubscriptions
from pactref_ros.nodes.qos import LATCHED
from pactref_ros.records import (
    Feedback,
    Game,
    Input,
    Partner,
    Resolution,
    Scene,
    Utterance,
    loads_as,
)
from pactref_ros.resolver.model import Model

_TICK = 0.1  # seconds
_ACKNOWLEDGE_EVERY = 32  # records of a bag
_RECORDS: dict[str, type | UnionType] = {
    "scene": Scene,
    "control": Game | Partner,
    "speech/fluent": Utterance,
    "feedback": Feedback,
}
_INPUTS = {**dict.fromkeys(("text", *_RECORDS, "correct"), String), "confirm": Bool}
_PERISHABLE = {"text", "speech/fluent", *PLAIN_FEEDBACK}  # they do not name what they answer


class ResolverNode(PactNode[DialogueSettings]):
    node_name = "resolver"
    settings_type = DialogueSettings
    live_settings = frozenset(DialogueSettings.__struct_fields__) - {
        *("lang", "model", "method", "partner", "store", "remember", "run")
    }

    def setup(self) -> None:
        settings = self.settings
        self._model = Model.load(settings.model)
        self._live = open_conversation(self._model, settings, store_of(settings))
        self._behaviour = Behaviour(self._live, settings.lang)
        # A bag has a conversation of its own, which stores nothing and moves nothing.
        self._replayed: Conversation | None = None
        self._sequencer, self._typed_first = Sequencer(), TypedFirst()
        self._out = DialogueTopics(self, self._model)
        self._heard_stop = self._has_seen = False
        self._early: Backlog[Input] = Backlog(self, lambda: self._has_seen, self._take_live)
        self.subscribe(Bool, "stop", self._on_stop)
        self.subscribe(String, "arm/state", self._on_arm_state, LATCHED)
        self.subscribe(String, "arm/failed", self._on_failed_take)
        self._inbox = OrderedSubscriptions(self, _INPUTS, self._on_message)
        self.every(_TICK, self._tick, wall=True)

    def start(self) -> None:
        self._out.state(self._live, replaying=False)

    def stop(self) -> None:
        self._out.act(self._behaviour.follow(Goal(None), self.now()), self._live.scene)

    def teardown(self) -> None:
        self._live.resolver.close()

    def health(self) -> Health:
        pieces = len((self._replayed or self._live).scene.pieces)
        values = {"pieces": pieces, "model": self._model.version, "lost": self._sequencer.lost}
        if problem := self._live.resolver.problem:
            return Health(ERROR, problem, values)
        return Health(OK, "listening", values) if pieces else Health(WARN, "no pieces", values)

    def _on_message(self, arrival: Arrival) -> None:
        topic, message = arrival.topic, arrival.message
        if topic in _PERISHABLE:
            arrival.refuse_if_late()
        if topic in PLAIN_FEEDBACK:
            self._receive(plain_feedback(message.data))
        elif topic in _RECORDS:
            self._receive(loads_as(message.data, _RECORDS[topic]))
        elif message.data.strip():
            self._typed_first.typed(time.monotonic())

    def _on_stop(self, message: Bool) -> None:
        self._live.halted, self._heard_stop = message.data, True

    def _on_arm_state(self, message: String) -> None:
        """The arm remembers a stop from before this node started."""
        if message.data == STOPPED_STATE and not self._heard_stop:
            self._live.halted = True

    def _on_failed_take(self, message: String) -> None:
        self._out.act(self._behaviour.take_failed(message.data), self._live.scene)

    def _receive(self, record: Input) -> None:
        if record.seq is None:
            self._each(self._typed_first.push(record, time.monotonic()))
        else:
            self._each(self._sequencer.push(record.seq, record, time.monotonic()))

    def _tick(self) -> None:
        self._each(self._sequencer.tick(time.monotonic()))
        self._each(self._typed_first.tick(time.monotonic()))
        now = self.now()
        alive = Command("alive", now, stopped=self._live.halted)
        self._out.act([alive, *self._behaviour.tick(now)], self._live.scene)
        self._out.open_journal(self._live)
        if self._replayed:
            self._out.progress(self._sequencer.next)

    def _each(self, records: Iterable[Input | Restart]) -> None:
        for record in records:
            if isinstance(record, Restart):
                settings = replace(self.settings, partner="")
                self._replayed = open_conversation(self._model, settings)
            elif record.seq is None:
                take = self._see if isinstance(record, Scene) else self._early.put
                self.guarded(type(record).__name__.lower(), take, record)
            else:
                self.guarded(f"record {record.seq} of the bag", self._take_replayed, record)
                if record.seq % _ACKNOWLEDGE_EVERY == 0:
                    self._out.progress(self._sequencer.next)

    def _see(self, scene: Scene) -> None:
        self._take_live(scene)
        if scene.pieces and not self._has_seen:
            self._has_seen = True
            self.get_logger().info(f"ready: {len(scene.pieces)} pieces are on the table")

    def _take_live(self, record: Input) -> None:
        now, live = self.now(), self._live
        record = replace(record, received=now)
        if isinstance(record, Utterance):
            record = live.ids.identify(record)
        live.settings = self.settings
        self._out.open_journal(live)
        before = live.scene
        try:
            for output in live.stream(record):
                if isinstance(output, Goal):
                    self._out.act(self._behaviour.follow(output, now), live.scene)
                self._out.show(output, live)
        finally:
            if not (isinstance(record, Scene) and record.pieces == before.pieces):
                self._out.journal(record, live)
        if isinstance(record, Scene):
            self._out.act(self._behaviour.saw_scene(now), record)
        elif not isinstance(record, Utterance) or record.final:
            self._out.state(live, replaying=False)

    def _take_replayed(self, record: Input) -> None:
        replayed = self._replayed
        assert replayed is not None
        for output in replayed.stream(record):
            if isinstance(output, Resolution):
                self._out.act([Guess(output.piece or "")], replayed.scene)
            if isinstance(output, Resolution | Trial):
                self._out.show(output, replayed)
        if isinstance(record, Feedback | Partner):
            self._out.state(replayed, replaying=True)


NODE = ResolverNode
