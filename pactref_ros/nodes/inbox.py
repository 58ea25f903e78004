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

from pactref_ros.errors import UserError
from pactref_ros.nodes.base import PactNode

_LONGEST_DELAY = 5.0  # seconds; DDS may take three to send a lost message again


class Arrival(NamedTuple):
    time: float  # on the system's clock
    topic: str
    message: Any
    delay: float = 0.0  # seconds on the way

    def refuse_if_late(self) -> None:
        """A yes that a broken link has held up would answer whichever choice stands now."""
        if self.delay > _LONGEST_DELAY:
            causes = "the link was down, or the sender's clock is wrong"
            raise UserError(f"sent {self.delay:.0f} s before it arrived: {causes}")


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
        return in_order(_waiting(topic, one) for topic, one in self._subscriptions.items())


class OrderedSubscriptions:
    """The same order on the executor's thread: any message makes it take all that wait."""

    def __init__(
        self, node: PactNode[Any], topics: Mapping[str, type], callback: Callable[[Arrival], None]
    ) -> None:
        self._node, self._callback = node, callback
        self._subscriptions = {
            topic: node.subscribe(kind, topic, partial(self._deliver, topic), with_info=True)
            for topic, kind in topics.items()
        }

    def take(self, first: Arrival | None = None) -> None:
        """Passes on all that wait, with the one that the executor has taken `first`."""
        waiting = {topic: _waiting(topic, one) for topic, one in self._subscriptions.items()}
        if first:
            waiting[first.topic].insert(0, first)
        for arrival in in_order(waiting.values()):
            self._node.guarded(arrival.topic, self._callback, arrival)

    def _deliver(self, topic: str, message: Any, info: Mapping[str, int] | None) -> None:
        self.take(_arrival(topic, message, info) if info else Arrival(0.0, topic, message))


def in_order(topics: Iterable[Iterable[Arrival]]) -> list[Arrival]:
    """A message that had to be sent again arrives after its successors, yet stays before them."""
    arrivals = []
    for topic in topics:
        latest = 0.0
        for arrival in topic:
            latest = max(latest, arrival.time)
            arrivals.append(arrival._replace(time=latest))
    return sorted(arrivals, key=lambda arrival: arrival.time)


def drain(subscription: Any) -> Iterator[tuple[Any, Mapping[str, int]]]:
    """Each message that waits, with the middleware's notes on it."""
    while taken := subscription.handle.take_message(subscription.msg_type, False):
        yield taken


def _waiting(topic: str, subscription: Any) -> list[Arrival]:
    return [_arrival(topic, message, info) for message, info in drain(subscription)]


def _arrival(topic: str, message: Any, info: Mapping[str, int]) -> Arrival:
    # Some middleware gives 0 for either.
    received, sent = info["received_timestamp"] / 1e9, info["source_timestamp"] / 1e9
    return Arrival(received or time.time(), topic, message, received and sent and received - sent)
