"""Carries out the dialogue's commands on a gantry, and enforces the safety rules by itself."""

import math
import time

from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, String
from std_srvs.srv import Trigger

from pactref_ros.arm.commands import read_command
from pactref_ros.arm.controller import Arm
from pactref_ros.arm.description import JOINTS, describe
from pactref_ros.arm.settings import ArmSettings
from pactref_ros.arm.workspace import Workspace
from pactref_ros.errors import UserError
from pactref_ros.nodes.base import ERROR, OK, WARN, Health, PactNode
from pactref_ros.nodes.gantries import open_gantry
from pactref_ros.nodes.qos import LATCHED
from pactref_ros.records import Scene

_BUSY_TICK = 0.025  # seconds
_IDLE_TICK = 0.5  # for a gantry at rest: every message is a tick too
_JOINTS_REPEAT = 1.0  # seconds, for those who start listening while the gantry stands


class ArmNode(PactNode[ArmSettings]):
    node_name = "arm"
    settings_type = ArmSettings

    def setup(self) -> None:
        if self.settings.hardware and self.get_parameter("use_sim_time").value:
            raise UserError(
                "hardware does not run on `use_sim_time`: a bag's commands would be new"
            )
        workspace = Workspace(self.settings)
        self._watched = {self.resolve_topic_name(n): n for n in self.settings.watch.split()}
        # Of messages that wait together, the executor takes the earlier subscription's first.
        self.subscribe(Bool, "stop", self._on_stop)
        self.subscribe(String, "arm/command", self._on_command)
        self.subscribe_records("scene", Scene, self._on_scene)
        if self._watched:
            self.subscribe(DiagnosticArray, "/diagnostics", self._on_diagnostics)
        self._state = self.publisher(String, "arm/state", LATCHED)
        self._joints = None
        if self.settings.backend != "trajectory":  # whose controller describes itself
            self._joints = self.publisher(JointState, "joint_states")
            description = self.publisher(String, "robot_description", LATCHED)
            description.publish(String(data=describe(workspace)))
        self._busy_timer = self.every(_BUSY_TICK, self._tick, wall=True)
        self.every(_IDLE_TICK, self._tick, wall=True)
        self._gantry = open_gantry(self, workspace)
        self._arm = Arm(self._gantry, workspace, self.settings)
        failed = self.publisher(String, "arm/failed")
        self._arm.on_failed_take = lambda piece: failed.publish(String(data=piece))
        self._homing = self.create_service(Trigger, "arm/home", self._on_home)

    def start(self) -> None:
        self._arm.activate(time.monotonic())
        self._shown = ""
        self._positions: list[float] = []
        self._positions_sent = -math.inf
        self._show()

    def stop(self) -> None:
        self._arm.deactivate(time.monotonic())
        self._state.publish(String(data="halted: the arm node is not active"))

    def teardown(self) -> None:
        self._gantry.close()
        self.destroy_service(self._homing)

    def health(self) -> Health:
        state = self._arm.state
        level = ERROR if self._gantry.problem else WARN if state.startswith("halted") else OK
        return Health(level, state, {"backend": self.settings.backend})

    def _on_stop(self, message: Bool) -> None:
        self._arm.stop(message.data, time.monotonic())
        self._show()

    def _on_command(self, message: String) -> None:
        command = read_command(message.data)
        self._arm.command(command, time.monotonic(), self.now() - command.time)
        self._show()

    def _on_scene(self, scene: Scene) -> None:
        age = 0.0 if scene.time is None else self.now() - scene.time
        self._arm.see(scene, time.monotonic(), age)
        self._show()

    def _on_diagnostics(self, report: DiagnosticArray) -> None:
        for status in report.status:
            node = self._watched.get(status.name)
            if node and any((v.key, v.value) == ("active", "True") for v in status.values):
                self._arm.heard(node, time.monotonic())

    def _on_home(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        try:
            if not self.active:
                raise UserError("the arm node is not active")
            self._arm.home(time.monotonic())
        except UserError as error:
            response.message = str(error)
        else:
            self._show()
            response.success, response.message = True, self._arm.state
        return response

    def _tick(self) -> None:
        self._arm.tick(time.monotonic())
        self._show()

    def _show(self) -> None:
        if (state := self._arm.state) != self._shown:
            self._shown = state
            self._state.publish(String(data=state))
        self._show_joints()
        if not self._arm.busy:
            self._busy_timer.cancel()
        elif self._busy_timer.is_canceled():
            self._busy_timer.reset()

    def _show_joints(self) -> None:
        pose, now = self._gantry.position, time.monotonic()
        if self._joints is None or pose is None:
            return
        positions = [pose.x, pose.y, pose.z, pose.yaw, float(self._gantry.magnet)]
        if positions != self._positions or now - self._positions_sent >= _JOINTS_REPEAT:
            self._positions, self._positions_sent = positions, now
            message = JointState(name=JOINTS, position=positions)
            message.header.stamp = self.get_clock().now().to_msg()
            self._joints.publish(message)


NODE = ArmNode
