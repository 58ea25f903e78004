"""What all nodes share: the lifecycle, parameters, diagnostics, and surviving bad messages."""

import logging
import time
import traceback
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import UnionType
from typing import Any, ClassVar, Generic

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.lifecycle import LifecycleNode, LifecycleState, TransitionCallbackReturn
from rclpy.parameter import Parameter
from rclpy.publisher import Publisher, PublisherEventCallbacks
from rclpy.qos import QoSProfile
from rclpy.subscription import Subscription
from rclpy.timer import Timer
from std_msgs.msg import Empty, String

from pactref_ros import records
from pactref_ros.errors import UserError
from pactref_ros.nodes import parameters
from pactref_ros.nodes.qos import EVENTS
from pactref_ros.nodes.readiness import Peers, last_topic
from pactref_ros.settings import S

OK, WARN, ERROR = DiagnosticStatus.OK, DiagnosticStatus.WARN, DiagnosticStatus.ERROR
_DIAGNOSTICS_PERIOD = 0.5
_SKIP_WARNING_SECONDS = 10.0


@dataclass(frozen=True)
class Health:
    level: bytes = OK
    message: str = "active"
    values: Mapping[str, object] = field(default_factory=dict)


class RosLog(logging.Handler):
    """Hands the core's warnings to a node's logger, and so to /rosout."""

    def __init__(self, node: LifecycleNode) -> None:
        super().__init__(logging.WARNING)
        self._node = node

    def emit(self, record: logging.LogRecord) -> None:
        self._node.get_logger().warning(record.getMessage())


class PactNode(LifecycleNode, Generic[S]):
    """Subclasses fill in the five hooks. Their callbacks run only while the node is active."""

    node_name: ClassVar[str]
    settings_type: type[S]
    live_settings: ClassVar[frozenset[str]] = frozenset()  # may change without a new `configure`

    def setup(self) -> None:
        """On configure: load models, and create publishers, subscriptions and timers."""

    def start(self) -> None:
        """On activate."""

    def stop(self) -> None:
        """On deactivate, and before shutdown. Publishing still works."""

    def teardown(self) -> None:
        """On cleanup and shutdown, after a `setup` that succeeded."""

    def health(self) -> Health:
        return Health()

    def __init__(self, **options: Any) -> None:
        super().__init__(self.node_name, **options)
        self.active = False
        self.failure: Exception | None = None  # why the last transition failed
        self._configured = False
        self._owned: list[Callable[[], object]] = []
        self._skipped = 0
        self._last_skip = (-_SKIP_WARNING_SECONDS, "")
        self._soon: deque[Callable[[], object]] = deque()
        self._wake = self.create_guard_condition(self._run_soon)
        self._steady = Clock(clock_type=ClockType.STEADY_TIME)
        autostart = ParameterDescriptor(description="Configure and activate at start-up.")
        self.declare_parameter("autostart", True, autostart)
        parameters.declare(self, self.settings_type)
        self.settings: S = parameters.read(self, self.settings_type)
        self.add_on_set_parameters_callback(self._change_settings)
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.create_timer(_DIAGNOSTICS_PERIOD, self._report, clock=self._steady)

    def now(self) -> float:
        """ROS time in seconds: simulated under `use_sim_time`."""
        return self.get_clock().now().nanoseconds / 1e9

    def publisher(self, kind: type, topic: str, qos: QoSProfile = EVENTS) -> Publisher:
        # Each default QoS event handler is more for the executor to poll on every message.
        quiet = PublisherEventCallbacks(use_default_callbacks=False)
        publisher: Publisher = self.create_publisher(kind, topic, qos, event_callbacks=quiet)
        self._owned.append(lambda: self.destroy_publisher(publisher))
        return publisher

    def record_publisher(
        self, topic: str, qos: QoSProfile = EVENTS
    ) -> Callable[[records.Record], None]:
        publisher = self.publisher(String, topic, qos)
        return lambda record: publisher.publish(String(data=records.dumps(record)))

    def subscribe(
        self,
        kind: type,
        topic: str,
        callback: Callable[..., object],
        qos: QoSProfile = EVENTS,
        with_info: bool = False,
        **options: Any,
    ) -> Subscription:
        """`with_info` passes the middleware's notes too; Humble has none to give."""

        def plain(message: Any) -> None:
            self.guarded(topic, callback, message, *([None] if with_info else []))

        def informed(message: Any, info: Any) -> None:
            self.guarded(topic, callback, message, info)

        receive: Any = informed if with_info and hasattr(Subscription, "CallbackType") else plain
        subscription: Subscription = self.create_subscription(kind, topic, receive, qos, **options)
        self._owned.append(lambda: self.destroy_subscription(subscription))
        return subscription

    def subscribe_records(
        self,
        topic: str,
        kind: type | UnionType,
        callback: Callable[[Any], object],
        qos: QoSProfile = EVENTS,
    ) -> Subscription:
        return self.subscribe(
            String, topic, lambda m: callback(records.loads_as(m.data, kind)), qos
        )

    def every(self, seconds: float, callback: Callable[[], object], *, wall: bool = False) -> Timer:
        """A timer on ROS time, or with `wall` on one that runs even while `/clock` stands still."""
        timer = self.create_timer(
            seconds, lambda: self.guarded("timer", callback), clock=self._steady if wall else None
        )
        self._owned.append(lambda: self.destroy_timer(timer))
        return timer

    def call_soon(self, callback: Callable[[], object]) -> None:
        """Hand work from any thread to the node's own."""
        self._soon.append(callback)
        self._wake.trigger()

    def guarded(self, source: str, callback: Callable[..., object], *arguments: object) -> None:
        """Run a callback; whatever goes wrong is logged with its cause, and the node lives on."""
        if not self.active:
            return
        try:
            callback(*arguments)
        except Exception as error:
            self._skipped += 1
            self._last_skip = (time.monotonic(), f"{source}: {error}")
            self.get_logger().warning(f"skipped ({source}): {_cause(error)}")

    def on_configure(self, state: LifecycleState) -> TransitionCallbackReturn:
        self._configured = self._attempt(self.setup)
        if self._configured:
            self.subscribe(Empty, last_topic(), lambda _: None)
        else:
            self._release()
        return _outcome(self._configured)

    def on_activate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.active = self._attempt(self.start)
        return _outcome(self.active)

    def on_deactivate(self, state: LifecycleState) -> TransitionCallbackReturn:
        if self.active:
            self._attempt(self.stop)
        self.active = False
        return TransitionCallbackReturn.SUCCESS

    def on_cleanup(self, state: LifecycleState) -> TransitionCallbackReturn:
        if self._configured:
            self._attempt(self.teardown)
        self._configured = False
        self._release()
        return TransitionCallbackReturn.SUCCESS

    def on_shutdown(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.on_deactivate(state)
        return self.on_cleanup(state)

    def destroy_node(self) -> None:
        # rclpy forgets it. It keeps DDS's participant alive, whose shared memory then outlives us.
        self._state_machine.destroy_when_not_in_use()
        super().destroy_node()

    def _attempt(self, hook: Callable[[], None]) -> bool:
        # rclpy would swallow the exception of a transition without a word.
        try:
            hook()
        except Exception as error:
            self.failure = error
            self.get_logger().error(_cause(error))
            return False
        self.failure = None
        return True

    def _release(self) -> None:
        while self._owned:
            self._owned.pop()()

    def _run_soon(self) -> None:
        while self._soon:
            self.guarded("background work", self._soon.popleft())

    def _change_settings(self, changed: list[Parameter]) -> SetParametersResult:
        names = self.settings_type.__struct_fields__
        changes = {p.name: p.value for p in changed if p.name in names}
        fixed = sorted(changes.keys() - self.live_settings)
        if self._configured and fixed:
            reason = f"{fixed[0]} is read on configure: deactivate and clean up the node first"
            return SetParametersResult(successful=False, reason=reason)
        try:
            self.settings = parameters.read(self, self.settings_type, changes)
        except UserError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _report(self) -> None:
        if self.active:
            health = self.health()
        elif self.failure:
            health = Health(ERROR, str(self.failure))
        else:
            health = Health(WARN, "not active")
        when, cause = self._last_skip
        if health.level == OK and time.monotonic() - when < _SKIP_WARNING_SECONDS:
            health = Health(WARN, f"skipped {cause}", health.values)
        values = {"active": self.active, "skipped": self._skipped, **health.values}
        values |= Peers.of(self).values()
        status = DiagnosticStatus(
            level=health.level,
            name=self.get_fully_qualified_name(),
            message=health.message,
            values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
        )
        report = DiagnosticArray(status=[status])
        report.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(report)


def _outcome(success: bool) -> TransitionCallbackReturn:
    return TransitionCallbackReturn.SUCCESS if success else TransitionCallbackReturn.FAILURE


def _cause(error: Exception) -> str:
    expected = isinstance(error, UserError | OSError)
    return str(error) if expected else "".join(traceback.format_exception(error))
