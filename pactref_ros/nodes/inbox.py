"""Subscriptions that the node reads by itself, in the order of arrival.

The executor takes one message of each topic in turn, so a yes would overtake the words that
wait before it. It also spends more time on a block of audio than the recogniser does.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from rclpy.callback_groups import CallbackGroup
from rclpy.impl.implementation_singleton import rclpy_implementation

from pactref_ros.nodes.base import PactNode


class Arrival(NamedTuple):
    time: float  # on the system's clock
    topic: str
    message: Any


class _HiddenFromExecutor(CallbackGroup):
    def can_execute(self, entity: Any) -> bool:
        return False  # not even for QoS events: waiting for them wakes it on every message


class Inbox:
    def __init__(self, node: PactNode[Any], topics: Mapping[str, type]) -> None:
        group = _HiddenFromExecutor()
        self._subscriptions = {
            topic: node.subscribe(kind, topic, lambda _: None, callback_group=group)
            for topic, kind in topics.items()
        }
        context: Any = node.context.handle
        self._wait_set = rclpy_implementation.WaitSet(len(topics), 0, 0, 0, 0, 0, context)

    def wait(self, seconds: float) -> None:
        """Until a message is there."""
        self._wait_set.clear_entities()
        for subscription in self._subscriptions.values():
            self._wait_set.add_subscription(subscription.handle)
        self._wait_set.wait(round(seconds * 1e9))

    def take(self) -> list[Arrival]:
        return in_order({topic: drain(one) for topic, one in self._subscriptions.items()})


class OrderedSubscriptions:
    """The same order on the executor's thread: any message makes it take all that wait."""

    def __init__(
        self, node: PactNode[Any], topics: Mapping[str, type], callback: Callable[[str, Any], None]
    ) -> None:
        self._node, self._callback = node, callback
        self._subscriptions = {
            topic: node.subscribe(kind, topic, partial(self._deliver, topic), with_info=True)
            for topic, kind in topics.items()
        }

    def take(self, first: Mapping[str, list[tuple[Any, float]]] | None = None) -> None:
        """Passes on all that wait, after those that the executor has taken `first`."""
        taken = first or {}
        waiting = {
            topic: [*taken.get(topic, ()), *drain(one)]
            for topic, one in self._subscriptions.items()
        }
        for arrival in in_order(waiting):
            self._node.guarded(arrival.topic, self._callback, arrival.topic, arrival.message)

    def _deliver(self, topic: str, message: Any, info: Mapping[str, int] | None) -> None:
        self.take({topic: [(message, _arrived(info) if info else 0.0)]})


def in_order(topics: Mapping[str, Iterable[tuple[Any, float]]]) -> list[Arrival]:
    """A message that had to be sent again arrives after its successors, yet stays before them."""
    arrivals = []
    for topic, messages in topics.items():
        latest = 0.0
        for message, arrived in messages:
            latest = max(latest, arrived)
            arrivals.append(Arrival(latest, topic, message))
    return sorted(arrivals, key=lambda arrival: arrival.time)


def drain(subscription: Any) -> Iterator[tuple[Any, float]]:
    while taken := subscription.handle.take_message(subscription.msg_type, False):
        message, info = taken
        yield message, _arrived(info)


def _arrived(info: Mapping[str, int]) -> float:
    return info["received_timestamp"] / 1e9 or time.time()  # some middleware gives 0
