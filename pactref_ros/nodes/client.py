"""A plain node from which a script talks to a running graph."""

import os
import time
from collections.abc import Callable, Iterable
from typing import Any

import rclpy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.executors import SingleThreadedExecutor
from rclpy.publisher import Publisher
from rclpy.qos import QoSProfile
from rclpy.signals import SignalHandlerOptions
from rclpy.subscription import Subscription
from std_msgs.msg import String

from pactref_ros import records
from pactref_ros.errors import UserError
from pactref_ros.nodes.qos import EVENTS
from pactref_ros.nodes.readiness import Reports


class Client:
    """Callbacks run in the caller's thread, while it waits."""

    def __init__(self, namespace: str, check: Callable[[], None] = lambda: None) -> None:
        """`check` is called while waiting, and raises if there is no point in going on."""
        self._context = rclpy.Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        self.node = rclpy.create_node(
            f"client_{os.getpid()}",
            namespace=namespace,
            context=self._context,
            start_parameter_services=False,
            enable_rosout=False,
        )
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._check = check
        self._publishers: dict[str, Publisher] = {}
        self._reports = Reports(self.node)
        self.subscribe(DiagnosticArray, "/diagnostics", self._reports.note)

    def publisher(self, kind: type, topic: str, qos: QoSProfile = EVENTS) -> Publisher:
        if topic not in self._publishers:
            self._publishers[topic] = self.node.create_publisher(kind, topic, qos)
        return self._publishers[topic]

    def send(self, topic: str, message: Any) -> None:
        """Publish a message, a record, or a `str` as a String."""
        if isinstance(message, records.Record):
            message = records.dumps(message)
        if isinstance(message, str):
            message = String(data=message)
        if topic not in self._publishers:
            publisher = self.publisher(type(message), topic)
            self.wait(lambda: self._reports.heard(publisher), f"the subscribers to {topic}")
        self._publishers[topic].publish(message)

    def subscribe(
        self, kind: type, topic: str, callback: Callable[[Any], object], qos: QoSProfile = EVENTS
    ) -> Subscription:
        # rclpy inspects the callback's signature, which a built-in method may lack.
        def receive(message: Any) -> None:
            callback(message)

        subscription: Subscription = self.node.create_subscription(kind, topic, receive, qos)
        return subscription

    def collect(self, kind: type, topic: str, qos: QoSProfile = EVENTS) -> list[Any]:
        """A list that grows by each message."""
        messages: list[Any] = []
        self.subscribe(kind, topic, messages.append, qos)
        return messages

    def collect_records(self, topic: str, qos: QoSProfile = EVENTS) -> list[Any]:
        found: list[Any] = []
        self.subscribe(String, topic, lambda m: found.append(records.loads(m.data)), qos)
        return found

    def status(self, node: str) -> DiagnosticStatus | None:
        return self._reports.status(node)

    def status_values(self, node: str) -> dict[str, str]:
        return self._reports.values(node)

    def wait(self, condition: Callable[[], object], what: str, timeout: float = 60.0) -> None:
        if not self.waited(condition, timeout):
            raise UserError(f"waited {timeout:g} s in vain for {what}")

    def waited(self, condition: Callable[..., object], timeout: float) -> bool:
        """Whether the condition came true in time."""
        deadline = time.monotonic() + timeout
        while not condition():
            if (left := deadline - time.monotonic()) <= 0:
                return False
            self._check()
            self._executor.spin_once(timeout_sec=min(left, 0.02))
        return True

    def pause(self, seconds: float) -> None:
        self.waited(lambda: False, seconds)

    def wait_ready(self, nodes: Iterable[str], timeout: float = 60.0) -> None:
        """Until the nodes are active, and every publisher has met all its subscribers."""
        names = list(nodes)
        self.pause(0.05)  # reports that were queued may be those of a node that has since ended
        self._reports.forget()
        self.wait(lambda: self._reports.ready(names), "the nodes " + ", ".join(names), timeout)

    def close(self) -> None:
        self._executor.shutdown()
        self.node.destroy_node()
        rclpy.try_shutdown(context=self._context)
