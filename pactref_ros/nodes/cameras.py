"""Where the detector's frames come from. Either source delivers only its newest frame."""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from pactref_ros.nodes.base import PactNode
from pactref_ros.nodes.image_transport import loss_advice
from pactref_ros.nodes.images import to_array
from pactref_ros.vision.capture import Capture

Deliver = Callable[[np.ndarray, Header], None]
_TOPICS = {"image_raw": Image, "image_raw/compressed": CompressedImage}
_MATCH_PERIOD = 0.25  # seconds
_LOYALTY = 1.0  # seconds of silence on one topic before the other's frames are taken
_RETRY_PERIOD = 0.5


class TopicCamera:
    """Subscribes as reliably as the camera publishes.

    A reliable subscriber hears nothing from a best-effort camera, and a best-effort one loses
    most large frames.
    """

    def __init__(self, node: PactNode[Any], deliver: Deliver):
        self.name = " or ".join(node.resolve_topic_name(topic) for topic in _TOPICS)
        self._node, self._deliver = node, deliver
        self._subscriptions: dict[str, Subscription] = {}
        self._topic, self._heard = "", -_LOYALTY
        self._match()
        node.every(_MATCH_PERIOD, self._match, wall=True)

    @property
    def advice(self) -> str:
        """The likely cause, if no frames come."""
        raw = self._subscriptions["image_raw"]
        lossy = raw.qos_profile.reliability == ReliabilityPolicy.BEST_EFFORT
        return loss_advice() if lossy and self._node.count_publishers(raw.topic_name) else ""

    def close(self) -> None:
        """The node destroys what was created through it."""

    def _match(self) -> None:
        node = self._node
        for topic, kind in _TOPICS.items():
            publishers = node.get_publishers_info_by_topic(node.resolve_topic_name(topic))
            offered = {publisher.qos_profile.reliability for publisher in publishers}
            reliable = offered == {ReliabilityPolicy.RELIABLE}
            wanted = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
            old = self._subscriptions.get(topic)
            if old is None or (offered and old.qos_profile.reliability != wanted):
                qos = QoSProfile(depth=1, reliability=wanted)
                self._subscriptions[topic] = node.subscribe(
                    kind, topic, partial(self._take, topic), qos
                )
                if old is not None:
                    node.destroy_subscription(old)

    def _take(self, topic: str, message: Image | CompressedImage) -> None:
        # A camera may send each frame on both topics; mixing them would turn time backwards.
        if topic == self._topic or time.monotonic() - self._heard >= _LOYALTY:
            image = to_array(message)
            self._topic, self._heard = topic, time.monotonic()
            self._deliver(image, message.header)


class DirectCamera:
    """Reads a webcam or a file on a thread of its own, so that no driver's buffer fills up."""

    def __init__(self, node: PactNode[Any], deliver: Deliver, source: str):
        self.name, self.advice = source, ""
        self._node, self._deliver = node, deliver
        self._capture = Capture(source)
        self._newest: list[tuple[np.ndarray, Header]] = []
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._read, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join(timeout=2)

    def _read(self) -> None:
        due = time.monotonic()
        while not self._closing.wait(due - time.monotonic()):
            frame = self._capture.read() if self._node.active else None
            pause = _RETRY_PERIOD if frame is None else self._capture.period
            due = max(due + pause, time.monotonic() + pause / 2)
            if frame is not None:
                header = Header(stamp=self._node.get_clock().now().to_msg(), frame_id="camera")
                self._newest[:] = [(frame, header)]
                self._node.call_soon(self._take)
        self._capture.close()

    def _take(self) -> None:
        if self._newest:
            self._deliver(*self._newest.pop())
