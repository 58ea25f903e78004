import re
import signal
from xml.etree import ElementTree

import msgspec
import pytest
from arm_partner import PATIENT, QUICK, Partner, all_nodes
from arm_rig import FREE, own_calibration
from geometry_msgs.msg import PoseStamped
from grbl_board import Board
from msgspec.structs import replace
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, String
from trajectory_msgs.msg import JointTrajectory

from pactref_ros.arm.commands import Command
from pactref_ros.arm.description import JOINTS
from pactref_ros.errors import UserError
from pactref_ros.nodes.homing import home, release
from pactref_ros.nodes.qos import LATCHED
from pactref_ros.sim.table import Table

slow = pytest.mark.slow


def command(graph, kind, piece="", age=0.0):
    sent = graph.node.get_clock().now().nanoseconds / 1e9 - age
    order = Command(kind, sent, piece, piece, place=FREE)
    graph.send("arm/command", msgspec.json.encode(order).decode())


def keep_alive(graph, frame, **topics):
    """Stands in for the resolver and the camera, with the twelve pieces."""
    scene = replace(Table().scene(), frame=frame)

    def beat():
        command(graph, "alive")
        graph.send("scene", scene)
        for topic, message in topics.items():
            graph.send(topic, message)

    beat()
    graph.node.create_timer(0.1, beat)


def home_when_ready(graph):
    """An arm that is not homed does not tell whether it has heard the camera and the resolver."""

    def homed():
        try:
            return home(graph) == "halted: homed, and waiting to be released"
        except UserError as refusal:
            assert re.search("cannot home: .* silent|no joint states", str(refusal))
            return False

    graph.wait(homed, "the arm to be homed")


def kill_and_restart(graph, node, parameters, meanwhile=lambda: None):
    """Not with `graph.start`, which waits for 20 s, until DDS has given the killed node up."""
    graph.processes.end(node, signal.SIGKILL)
    meanwhile()
    graph.processes.start(node, parameters)


@pytest.mark.parametrize("count", [3, pytest.param(50, marks=slow)])
def test_picks_with_corrections_end_with_the_intended_piece(graph, count):
    partner = Partner(graph)
    graph.start(**all_nodes(**QUICK))
    assert [kind for kind, well in partner.picks(count, seed=1) if not well] == []
    assert not partner.outside_the_limits()


@pytest.mark.parametrize(
    "node",
    ["resolver", *(pytest.param(n, marks=slow) for n in ("detector", "table", "disfluency"))],
)
def test_a_killed_node_halts_the_arm_and_a_restart_lets_it_go_on(graph, node):
    partner, nodes = Partner(graph), all_nodes(speed=0.03, **PATIENT)
    graph.start(**nodes)
    partner.wait_until_ready()
    partner.ask("take the green t")
    partner.wait_for("moving", "hovering")
    graph.processes.end(node, signal.SIGKILL)
    partner.wait_for("halted")
    assert "silent" in partner.state
    assert partner.stands_still()
    graph.start(**{node: nodes[node]})
    partner.wait_until_ready()
    assert partner.ask("take the red x") == "X"
    partner.wait_for("moving", "hovering")


def test_a_stop_outlives_the_arm_and_the_dialogue_outlives_the_table(graph):
    partner, nodes = Partner(graph), all_nodes(**QUICK)
    graph.start(**nodes)
    partner.wait_until_ready()
    partner.ask("take the green t")
    partner.wait_for("hovering")

    def stop():
        partner.state = ""
        partner.say("stop")

    def goes_on():
        partner.say("go on")  # again, if the resolver has not found the new arm yet
        return graph.waited(lambda: partner.state != "halted: stopped", 0.5)

    kill_and_restart(graph, "arm", nodes["arm"], meanwhile=stop)
    partner.wait_for("halted: stopped")
    graph.wait(goes_on, "the arm to be released")
    partner.wait_until_ready()
    assert partner.ask("take the red x") == "X"
    partner.wait_for("hovering")

    def halted():
        partner.wait_for("halted: the camera is silent")

    kill_and_restart(graph, "table", nodes["table"], meanwhile=halted)
    partner.wait_until_ready()
    assert partner.ask("take the yellow u") == "U"
    partner.say("yes")
    graph.wait(lambda: partner.lifted and partner.state == "idle", "the take to end")
    assert partner.lifted == ["U"]


@slow
def test_a_stop_outlives_the_resolver_and_then_the_arm(graph):
    partner, nodes = Partner(graph), all_nodes(**QUICK)
    picks = graph.collect(PoseStamped, "pick")
    graph.start(**nodes)
    partner.wait_until_ready()
    partner.say("stop")
    partner.wait_for("halted: stopped")
    for node in ("resolver", "arm"):
        graph.processes.end(node, signal.SIGKILL)
        graph.start(**{node: nodes[node]})
    partner.ask("take the red x")
    partner.confirm(True)
    graph.wait(lambda: partner.takes, "the take")
    assert partner.stands_still()
    assert (partner.state, picks) == ("halted: stopped", [])


def test_old_latched_and_broken_commands_move_nothing(graph):
    states = graph.collect(String, "arm/state", LATCHED)
    descriptions = graph.collect(String, "robot_description", LATCHED)
    latched = graph.node.create_publisher(String, "arm/command", LATCHED)
    now = graph.node.get_clock().now().nanoseconds / 1e9
    latched.publish(String(data=msgspec.json.encode(Command("take", now, "a", "X")).decode()))
    graph.start(arm=PATIENT)
    keep_alive(graph, "table")
    graph.wait(lambda: descriptions and states and states[-1].data == "idle", "an idle arm")
    command(graph, "take", "X", age=60)
    command(graph, "take", "X", age=-60)
    graph.send("arm/command", '{"kind": "take", "time": "now"}')
    graph.wait(lambda: graph.status_values("arm")["skipped"] == "3", "three refusals")
    assert "moving" not in [state.data for state in states]
    robot = ElementTree.fromstring(descriptions[0].data)
    assert {joint.get("name") for joint in robot.iter("joint")} == set(JOINTS)


def test_a_killed_grbl_arm_runs_out_and_must_be_homed_and_released_again(graph, tmp_path):
    with Board.over_the_simulated_table().running() as board:
        states = graph.collect(String, "arm/state", LATCHED)

        def unhomed():
            return states and states[-1].data == "halted: not homed"

        arm = {"backend": "grbl", "port": board.port, "calibration": board.calibration(tmp_path)}
        arm |= {"speed": 0.1, "park_x": 0.1, "park_y": 0.9, **PATIENT}
        graph.start(arm=arm)
        keep_alive(graph, "machine")
        graph.wait(unhomed, "the board to be found")
        home_when_ready(graph)
        release(graph)
        command(graph, "hover", "P")
        graph.wait(lambda: board.joints.x > 0.05, "the gantry to move")

        def runs_out():
            killed_at = board.joints.x
            graph.wait(lambda: board.state == "Idle", "the queue to run out")
            assert board.joints.x - killed_at <= 0.1 * 0.3
            board.lines.clear()

        def refused():
            command(graph, "hover", "P")
            return "refused a command: not homed" in graph.log()

        kill_and_restart(graph, "arm", arm, meanwhile=runs_out)
        graph.wait(unhomed, "the board to be found")
        graph.wait(refused, "a refusal")
        with pytest.raises(UserError, match="still halted: not homed"):
            release(graph, patience=0.5)
        assert board.lines == ["$$", "$I", "$N"]


def test_a_controller_gets_a_short_trajectory_and_then_a_hold(graph, tmp_path):
    sent = graph.collect(JointTrajectory, "joint_trajectory")
    calibration, names = own_calibration(tmp_path), ["a", "b", "c"]
    graph.start(
        arm={"backend": "trajectory", "calibration": calibration, "joints": "a b c", **PATIENT}
    )
    keep_alive(graph, "machine", joint_states=JointState(name=names, position=[0.24, 0.1, 0.05]))
    home_when_ready(graph)
    assert not sent
    graph.send("stop", Bool(data=False))
    graph.wait(lambda: sent, "a trajectory towards the parking place")
    assert sent[0].joint_names == names
    assert list(sent[0].points[0].positions) == pytest.approx([0.24, 0.115, 0.05])
    graph.send("stop", Bool(data=True))
    graph.wait(lambda: list(sent[-1].points[0].positions) == [0.24, 0.1, 0.05], "a hold")


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [({}, "calibration of its own table"), ({"use_sim_time": True}, "use_sim_time")],
)
def test_hardware_does_not_start_in_a_simulation(graph, parameters, cause):
    with pytest.raises(UserError, match="status 2"):
        graph.start(arm={"backend": "grbl", **parameters})
    assert cause in graph.log()
