"""The resolver node's outputs, as messages."""

import math
from collections.abc import Iterable
from typing import Any

import msgspec
from geometry_msgs.msg import PoseStamped
from msgspec.structs import asdict, replace
from std_msgs.msg import Bool, Float32MultiArray, MultiArrayDimension, String, UInt64

from pactref_ros import records
from pactref_ros.dialogue import report, topics
from pactref_ros.dialogue.behaviour import Act, Guess, Say
from pactref_ros.dialogue.conversation import Conversation
from pactref_ros.dialogue.floor import Halt, Output
from pactref_ros.dialogue.picks import Pick
from pactref_ros.dialogue.trial import Trial
from pactref_ros.nodes.base import PactNode
from pactref_ros.nodes.qos import LATCHED
from pactref_ros.resolver.model import Model


class DialogueTopics:
    def __init__(self, node: PactNode[Any], model: Model) -> None:
        self._node, self._model = node, model
        self._resolution = node.record_publisher("resolution")
        self._scores = node.publisher(Float32MultiArray, "scores")
        self._chosen_id = node.publisher(String, "chosen/id")
        self._chosen_pose = node.publisher(PoseStamped, "chosen/pose")
        self._pick = node.publisher(PoseStamped, "pick")
        self._say = node.publisher(String, "say")
        self._stop = node.publisher(Bool, "stop")
        self._command = node.publisher(String, "arm/command")
        self._trials = node.publisher(String, "trials")
        self._state = node.publisher(String, topics.STATE, LATCHED)
        self._journal = node.publisher(String, topics.JOURNAL)
        self._progress = node.publisher(UInt64, topics.PROGRESS)
        self._last_state: report.State | None = None
        self._journalled = self._listeners = 0

    def show(self, output: Output, conversation: Conversation) -> None:
        if isinstance(output, records.Resolution):
            self._resolution(output)
            if output.scores and self._scores.get_subscription_count():
                self._scores.publish(_score_array(output.scores))
        elif isinstance(output, Halt):
            self._stop.publish(Bool(data=output.on))
        elif isinstance(output, Trial) and self._trials.get_subscription_count():
            self._trials.publish(_json(report.row(output, conversation.resolver.partner)))

    def act(self, acts: Iterable[Act], scene: records.Scene) -> None:
        for act in acts:
            if isinstance(act, Guess):
                self._chosen_id.publish(String(data=act.piece))
                if act.pose and scene.frame:
                    self._chosen_pose.publish(self._stamped(act.pose, scene.frame))
            elif isinstance(act, Pick):
                self._pick.publish(self._stamped(act.pose, act.frame))
            elif isinstance(act, Say):
                self._say.publish(String(data=act.text))
            else:
                self._command.publish(_json(act))

    def state(self, conversation: Conversation, *, replaying: bool) -> None:
        names = {p.id: conversation.resolver.name_of(p.id) for p in conversation.scene.pieces}
        method = conversation.settings.method
        state = report.State(
            conversation.resolver.partner,
            {piece: name for piece, name in names.items() if name},
            self._model.method if method == "default" else method,
            self._model.version,
            self._model.dialogues,
            asdict(conversation.settings),
            replaying,
        )
        if state != self._last_state:
            self._last_state = state
            self._state.publish(_json(state))

    def open_journal(self, conversation: Conversation) -> None:
        """Each new listener gets the partner and the table first. A repeat has no `seq`."""
        before, self._listeners = self._listeners, self._journal.get_subscription_count()
        if not self._listeners:
            self._journalled = 0
        elif self._listeners > before:
            now, resolver, repeat = self._node.now(), conversation.resolver, self._journalled > 0
            partner = records.Partner(resolver.partner, pacts=tuple(resolver.pacts()), received=now)
            for record in partner, replace(conversation.scene, received=now):
                if repeat:
                    self._journal.publish(String(data=records.dumps(record)))
                else:
                    self.journal(record, conversation)

    def journal(self, record: records.Input, conversation: Conversation) -> None:
        """Every live input in the order that it was taken: all that a replay needs."""
        opened = self._journalled or isinstance(record, records.Partner)
        if opened and self._journal.get_subscription_count():
            if isinstance(record, records.Partner) and record.pacts is None:
                record = replace(record, pacts=tuple(conversation.resolver.pacts()))
            self._journal.publish(String(data=records.dumps(replace(record, seq=self._journalled))))
            self._journalled += 1

    def progress(self, taken: int) -> None:
        self._progress.publish(UInt64(data=taken))

    def _stamped(self, pose: records.Pose, frame: str) -> PoseStamped:
        message = PoseStamped()
        message.header.stamp = self._node.get_clock().now().to_msg()
        message.header.frame_id = frame
        position, orientation = message.pose.position, message.pose.orientation
        position.x, position.y, position.z = pose.x, pose.y, pose.z
        orientation.z, orientation.w = math.sin(pose.yaw / 2), math.cos(pose.yaw / 2)
        return message


def _json(value: msgspec.Struct) -> String:
    return String(data=msgspec.json.encode(value).decode())


def _score_array(scores: dict[str, float]) -> Float32MultiArray:
    # Sorted, so that a curve in rqt_plot stays with its piece.
    ids = sorted(scores)
    message = Float32MultiArray(data=[scores[piece] for piece in ids])
    message.layout.dim = [MultiArrayDimension(label=",".join(ids), size=len(ids), stride=len(ids))]
    return message
