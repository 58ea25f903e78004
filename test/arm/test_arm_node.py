import signal
from xml.etree import ElementTree

import msgspec
import pytest
from arm_partner import PATIENT, QUICK, Partner, all_nodes
from arm_rig import FREE, own_calibration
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


def stands_still(graph, path):
    graph.pause(0.3)
    before = len(path)
    graph.pause(0.7)
    return len(path) == before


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
    partner, nodes = Partner(graph), all_nodes(speed=0.05)
    graph.start(**nodes)
    partner.wait_until_ready()
    partner.ask("take the green t")
    partner.wait_for("moving")
    graph.processes.end(node, signal.SIGKILL)
    partner.wait_for("halted")
    assert "silent" in partner.state
    assert stands_still(graph, partner.path)
    graph.start(**{node: nodes[node]})
    partner.wait_until_ready()
    assert partner.ask("take the red x") == "X"
    partner.wait_for("hovering")


def test_old_latched_and_broken_commands_move_nothing(graph):
    states = graph.collect(String, "arm/state", LATCHED)
    descriptions = graph.collect(String, "robot_description", LATCHED)
    latched = graph.node.create_publisher(String, "arm/command", LATCHED)
    now = graph.node.get_clock().now().nanoseconds / 1e9
    latched.publish(String(data=msgspec.json.encode(Command("take", now, "a", "X")).decode()))
    graph.start(arm=PATIENT)
    keep_alive(graph, "table")
    graph.wait(lambda: states and states[-1].data == "idle", "the arm to be ready")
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
        graph.pause(0.3)
        assert home(graph) == "halted: homed, and waiting to be released"
        release(graph)
        command(graph, "hover", "P")
        graph.wait(lambda: board.joints.x > 0.05, "the gantry to move")
        graph.processes.end("arm", signal.SIGKILL)
        killed_at = board.joints.x
        graph.wait(lambda: board.state == "Idle", "the queue to run out")
        assert board.joints.x - killed_at <= 0.1 * 0.3
        board.lines.clear()
        graph.start(arm=arm)
        graph.wait(unhomed, "the board to be found")
        command(graph, "hover", "P")
        with pytest.raises(UserError, match="still halted: not homed"):
            release(graph)
        assert board.lines == ["$$", "$I", "$N"]


def test_a_controller_gets_a_short_trajectory_and_then_a_hold(graph, tmp_path):
    sent = graph.collect(JointTrajectory, "joint_trajectory")
    calibration, names = own_calibration(tmp_path), ["a", "b", "c"]
    graph.start(
        arm={"backend": "trajectory", "calibration": calibration, "joints": "a b c", **PATIENT}
    )
    keep_alive(graph, "machine", joint_states=JointState(name=names, position=[0.24, 0.1, 0.05]))
    graph.pause(0.5)
    home(graph)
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
