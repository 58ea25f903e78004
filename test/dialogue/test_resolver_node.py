import json
import signal

import pytest
from geometry_msgs.msg import PoseStamped
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from msgspec.structs import replace
from rcl_interfaces.srv import DescribeParameters, SetParameters
from rclpy.parameter import Parameter
from std_msgs.msg import Bool, Float32MultiArray, String
from talk import TABLE

from pactref_ros.records import Feedback, Partner, Utterance


class Robot:
    def __init__(self, graph, **settings):
        self.graph = graph
        self.resolutions = graph.collect_records("resolution")
        self.trials = graph.collect(String, "trials")
        self.picks = graph.collect(PoseStamped, "pick")
        for topic in ("text", "scene", "correct", "feedback", "control", "speech/heard"):
            graph.publisher(String, topic)
        graph.publisher(Bool, "confirm")
        self.settings = {"lang": "en", "scene_timeout": 600, **settings}
        graph.start(disfluency={"lang": "en"}, resolver=self.settings)
        self.show_table()

    def show_table(self):
        self.graph.send("scene", TABLE)
        self.graph.wait(lambda: self.graph.status_values("resolver")["pieces"] != "0", "the scene")

    def say(self, text):
        self.resolutions.clear()
        self.graph.send("text", text)
        self.graph.wait(lambda: self.resolutions, "a resolution")
        return self.resolutions[0]

    def confirmed(self, count):
        def pairs():
            rows = {row["trial"]: row for row in (json.loads(m.data) for m in self.trials)}
            return [(row["text"], row["confirmed"]) for row in rows.values() if row["confirmed"]]

        self.graph.wait(lambda: len(pairs()) >= count, "the confirmations")
        return pairs()

    def call(self, kind, service, **request):
        client = self.graph.node.create_client(kind, f"resolver/{service}")
        self.graph.wait(client.service_is_ready, service)
        self.graph.pause(0.2)
        answer = client.call_async(kind.Request(**request))
        self.graph.wait(answer.done, service)
        return answer.result()


def test_words_in_and_the_choice_out_on_every_topic(graph):
    scores = graph.collect(Float32MultiArray, "scores")
    ids, poses = graph.collect(String, "chosen/id"), graph.collect(PoseStamped, "chosen/pose")
    robot = Robot(graph)
    resolution = robot.say("Take the, uh, the red cross.")
    graph.wait(lambda: scores and ids and poses, "the choice")
    assert (resolution.piece, ids[0].data, poses[0].header.frame_id) == ("X", "X", "table")
    by_id = dict(zip(scores[0].layout.dim[0].label.split(","), scores[0].data, strict=True))
    assert by_id == pytest.approx(resolution.scores, abs=1e-6)
    assert robot.picks == []
    graph.send("confirm", Bool(data=True))
    graph.wait(lambda: robot.picks, "the pick")
    assert (robot.picks[0].pose.position.x, robot.picks[0].pose.position.y) == (0.2, 0.2)
    assert [graph.processes.end(node) for node in ("resolver", "disfluency")] == [0, 0]
    assert "Traceback" not in graph.log()


def test_feedback_that_overtakes_its_words_still_answers_them(graph):
    robot = Robot(graph)
    robot.say("the red cross")
    graph.send("text", "the wibble")
    graph.send("correct", "L")
    assert robot.confirmed(1) == [("the wibble", "L")]
    graph.send("feedback", Feedback(piece="U", utterance="later"))
    graph.pause(0.2)
    graph.send("speech/heard", Utterance("the zorp", id="later"))
    assert robot.confirmed(2)[1] == ("the zorp", "U")
    assert [robot.say(name).piece for name in ("the wibble", "the zorp")] == ["L", "U"]


def test_messages_that_wait_together_are_taken_in_the_order_of_sending(graph):
    robot = Robot(graph)
    robot.say("the red cross")
    script = [
        ("confirm", Bool(data=True)),
        ("text", "the wibble"),
        ("control", Partner("bob")),
        ("correct", "U"),
        ("text", "the zorp"),
        ("correct", "L"),
    ]
    for topic, message in script:
        graph.send(topic, message)
    assert robot.confirmed(2) == [("the red cross", "X"), ("the zorp", "L")]


def test_malformed_messages_are_logged_with_their_cause_and_skipped(graph):
    robot = Robot(graph)
    causes = {
        "scene": ('{"type": "scene", "pieces": [{"x": 1}]}', "`id`"),
        "speech/heard": ("{", "not a valid record"),
        "feedback": ('{"type": "feedback"}', "exactly one of"),
        "control": ('{"type": "utterance", "text": "hi"}', "does not belong here"),
        "correct": ("X", "no recent choice"),
    }
    for topic, (message, cause) in causes.items():
        graph.send(topic, message)
        graph.wait(lambda cause=cause: cause in graph.log(), f"the warning about {topic}")
    assert robot.say("the yellow u").piece == "U"


def test_a_killed_resolver_comes_back_with_the_partner_and_their_pacts(graph):
    robot = Robot(graph, run="r1", partner="anna")
    graph.send("control", Partner())
    graph.pause(0.3)
    robot.say("the wibble")
    graph.send("correct", "L")
    robot.confirmed(1)
    graph.processes.end("resolver", signal.SIGKILL)
    graph.processes.start("resolver", robot.settings)
    graph.wait(lambda: graph.status_values("resolver")["pieces"] == "0", "the new resolver")
    graph.pause(1.0)
    robot.show_table()
    assert robot.say("the wibble").piece == "L"
    graph.wait(lambda: len(robot.trials) == 3, "the trial")
    assert json.loads(robot.trials[-1].data)["partner"] is None


def test_a_bag_neither_picks_nor_touches_stored_pacts(graph, pactref):
    commands = graph.collect(String, "arm/command")
    robot = Robot(graph)
    graph.send("feedback", Feedback(piece="L", seq=3))
    graph.send("speech/heard", Utterance("the wibble", seq=2))
    graph.send("scene", replace(TABLE, seq=1))
    graph.send("control", Partner("anna", seq=0))
    assert robot.confirmed(1) == [("the wibble", "L")]
    graph.pause(0.3)
    assert robot.picks == []
    assert {json.loads(command.data)["kind"] for command in commands} == {"alive"}
    assert "wibble" not in pactref("pacts", "export").stdout


def test_the_lifecycle_and_the_parameters(graph):
    robot = Robot(graph)
    (margin,) = robot.call(
        DescribeParameters, "describe_parameters", names=["commit_margin"]
    ).descriptors
    assert "Lead over" in margin.description
    assert margin.floating_point_range[0].to_value == 1.0
    changes = [
        Parameter("learning", value=False),
        Parameter("lang", value="de"),
        Parameter("place_x", value=7),
    ]
    answer = robot.call(
        SetParameters, "set_parameters", parameters=[c.to_parameter_msg() for c in changes]
    )
    assert [result.successful for result in answer.results] == [True, False, False]

    def change(step):
        return robot.call(ChangeState, "change_state", transition=Transition(id=step)).success

    assert change(Transition.TRANSITION_DEACTIVATE)
    graph.send("text", "the red cross")
    graph.pause(0.5)
    assert robot.resolutions == []
    steps = (
        Transition.TRANSITION_CLEANUP,
        Transition.TRANSITION_CONFIGURE,
        Transition.TRANSITION_ACTIVATE,
    )
    assert all(change(step) for step in steps)
    graph.wait_ready(["resolver"])
    graph.pause(0.5)
    robot.show_table()
    assert robot.say("the red cross").piece == "X"
