"""The simulated table's camera. The gantry's `joint_states` move its pieces."""

import math

import cv2
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import Header

from pactref_ros.errors import UserError
from pactref_ros.nodes.base import PactNode
from pactref_ros.nodes.images import to_message
from pactref_ros.nodes.qos import NEWEST
from pactref_ros.sim.camera import Camera
from pactref_ros.sim.settings import TableSettings
from pactref_ros.sim.table import Table
from pactref_ros.sim.world import Joints


class TableNode(PactNode[TableSettings]):
    node_name = "table"
    settings_type = TableSettings

    def setup(self) -> None:
        cv2.setNumThreads(1)
        width = self.settings.width
        self._table = Table(camera=Camera(size=(width, width * 3 // 4)))
        self._frame: Image | None = None  # None once something has moved
        self._sent = -math.inf
        self._images = self.publisher(Image, "image_raw", NEWEST)
        self.subscribe(JointState, "joint_states", self._follow)
        self.every(1 / self.settings.rate, self._shoot)

    def _follow(self, state: JointState) -> None:
        given = dict(zip(state.name, state.position, strict=False))
        if not all(math.isfinite(given.get(name, math.nan)) for name in Joints._fields):
            raise UserError(f"needs a finite position for each of {', '.join(Joints._fields)}")
        joints = Joints(given["x"], given["y"], given["z"], given["yaw"], given["magnet"] > 0.5)
        if joints != self._table.gantry:
            self._table.drive(joints)
            self._frame = None

    def _shoot(self) -> None:
        if self._frame is None:
            self._frame = to_message(self._table.render(), Header(frame_id="camera"))
        elif 0 <= self.now() - self._sent < 1 / self.settings.idle_rate - 0.5 / self.settings.rate:
            return
        self._sent = self.now()
        self._frame.header.stamp = self.get_clock().now().to_msg()
        self._images.publish(self._frame)


NODE = TableNode
