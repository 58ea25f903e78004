"""Makes the gantry that the arm node's settings name."""

import time

from rclpy.duration import Duration
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from pactref_ros.arm.gantry import Gantry
from pactref_ros.arm.grbl import GrblGantry
from pactref_ros.arm.settings import ArmSettings
from pactref_ros.arm.simulated import SimulatedGantry
from pactref_ros.arm.trajectory import TrajectoryGantry
from pactref_ros.arm.workspace import Workspace
from pactref_ros.nodes.base import PactNode


def open_gantry(node: PactNode[ArmSettings], workspace: Workspace) -> Gantry:
    if node.settings.backend == "grbl":
        return GrblGantry(node.settings, workspace, time.monotonic())
    if node.settings.backend == "trajectory":
        return _behind_controller(node)
    return SimulatedGantry(workspace.park)


def _behind_controller(node: PactNode[ArmSettings]) -> Gantry:
    trajectories = node.publisher(JointTrajectory, "joint_trajectory")
    magnet = node.publisher(Bool, "magnet")

    def send(positions: list[float], seconds: float) -> None:
        duration = Duration(seconds=seconds).to_msg()
        point = JointTrajectoryPoint(positions=positions, time_from_start=duration)
        # Stamped, so that a controller drops it if it arrives after its end, or from a bag.
        message = JointTrajectory(joint_names=gantry.joints, points=[point])
        message.header.stamp = node.get_clock().now().to_msg()
        trajectories.publish(message)

    def report(state: JointState) -> None:
        gantry.report(dict(zip(state.name, state.position, strict=False)), time.monotonic())

    gantry = TrajectoryGantry(node.settings, send, lambda on: magnet.publish(Bool(data=on)))
    node.subscribe(JointState, "joint_states", report, qos_profile_sensor_data)
    return gantry
