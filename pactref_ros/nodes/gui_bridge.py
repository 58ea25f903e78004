"""The window's ROS side: a node on a thread of its own, which only queues what it receives.

It does not use rqt's shared node, whose multi-threaded executor reorders and drops messages, and
whose namespace is the same for all plugins.
"""

import math
import os
import threading
import time
from collections import deque
from collections.abc import Sequence
from functools import partial
from itertools import count

import rclpy
from rclpy.exceptions import InvalidNamespaceException
from rclpy.executors import SingleThreadedExecutor
from rclpy.publisher import Publisher
from rclpy.signals import SignalHandlerOptions
from rclpy.validate_namespace import validate_namespace
from std_msgs.msg import Bool, String

from pactref_ros.errors import UserError
from pactref_ros.gui.link import EVENTS_IN, OUT, SCENE, STATES_IN, STOP, Data
from pactref_ros.nodes.qos import EVENTS, LATCHED, NEWEST

_BACKLOG = 2000  # messages; a window that is stuck loses the oldest
_SCENE_PERIOD = 0.1  # seconds; a camera sends more scenes than are worth reading
_serial = count(1)


class Bridge:
    def __init__(self, namespace: str, arguments: Sequence[str] = (), *, insist: bool = False):
        """A `__ns` among the ROS `arguments` wins over `namespace`, unless we `insist`."""
        namespace = "/" + namespace.strip().strip("/")
        name = f"pactref_gui_{os.getpid()}_{next(_serial)}"
        self._context = rclpy.Context()
        try:
            validate_namespace(namespace)
            rclpy.init(
                args=list(arguments),
                context=self._context,
                signal_handler_options=SignalHandlerOptions.NO,
            )
        except (InvalidNamespaceException, RuntimeError) as error:
            raise UserError(" ".join(str(error).split())) from None
        # A node's own rules come before those of the process, which may name rqt's node.
        own = ["-r", f"__node:={name}", *(["-r", f"__ns:={namespace}"] if insist else [])]
        node = self._node = rclpy.create_node(
            name,
            namespace=namespace,
            context=self._context,
            cli_args=["--ros-args", *own],
            start_parameter_services=False,
            enable_rosout=False,
            # The window needs no clock, and /clock would wake it hundreds of times a second.
            parameter_overrides=[rclpy.Parameter("use_sim_time", value=False)],
        )
        self.namespace: str = node.get_namespace()
        self._inbox: deque[tuple[str, Data]] = deque(maxlen=_BACKLOG)
        self._scene: deque[tuple[str, Data]] = deque(maxlen=1)
        self._scene_taken = -math.inf
        for topics, qos in ((EVENTS_IN, EVENTS), (STATES_IN, LATCHED), ((SCENE,), NEWEST)):
            for topic in topics:
                node.create_subscription(_kind(topic), topic, partial(self._queue, topic), qos)
        self._publishers: dict[str, Publisher] = {
            topic: node.create_publisher(_kind(topic), topic, EVENTS) for topic in OUT
        }
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(node)
        self._closing = False
        self._thread = threading.Thread(target=self._spin, name=name, daemon=True)
        self._thread.start()

    def take(self) -> list[tuple[str, Data]]:
        messages = [self._inbox.popleft() for _ in range(len(self._inbox))]
        if self._scene and (messages or time.monotonic() - self._scene_taken >= _SCENE_PERIOD):
            self._scene_taken = time.monotonic()
            messages.insert(0, self._scene.popleft())
        return messages

    def send(self, topic: str, data: Data) -> None:
        if self._context.ok():
            self._publishers[topic].publish(_kind(topic)(data=data))

    def is_heard(self, topic: str) -> bool:
        own = topic in EVENTS_IN
        return bool(self._context.ok() and self._publishers[topic].get_subscription_count() > own)

    def close(self) -> None:
        if self._closing:
            return
        self._closing = True
        self._executor.wake()
        self._thread.join()
        self._executor.shutdown()
        self._node.destroy_node()
        rclpy.try_shutdown(context=self._context)

    def _spin(self) -> None:
        try:
            while not self._closing and self._context.ok():
                self._executor.spin_once(timeout_sec=1.0)
        except Exception:
            # On Ctrl-C, rqt's signal handler ends every context, wherever its executor stands.
            if self._context.ok():
                raise

    def _queue(self, topic: str, message: String | Bool) -> None:
        (self._scene if topic == SCENE else self._inbox).append((topic, message.data))


def _kind(topic: str) -> type:
    return Bool if topic == STOP else String
