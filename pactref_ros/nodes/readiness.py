"""Tells when DDS has connected a graph. A message published before that is lost without a trace.

Discovery reaches each process at its own pace, and one that knows of no subscriber cannot tell
that it misses any. So each node lists its topics in its diagnostics, with the peers it has found.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rclpy.node import Node

_SUBSCRIBERS, _PUBLISHERS = "subscribers to ", "publishers of "


class Peers(NamedTuple):
    """How many one node has found, by topic."""

    subscribers: dict[str, int]  # for each topic that it publishes
    publishers: dict[str, int]  # for each topic that it subscribes to

    @classmethod
    def of(cls, node: Node) -> "Peers":
        return cls(
            {p.topic_name: p.get_subscription_count() for p in node.publishers},
            {s.topic_name: node.count_publishers(s.topic_name) for s in node.subscriptions},
        )

    @classmethod
    def from_values(cls, values: Mapping[str, str]) -> "Peers":
        def counts(prefix: str) -> dict[str, int]:
            keys = (key for key in values if key.startswith(prefix))
            return {key.removeprefix(prefix): int(values[key]) for key in keys}

        return cls(counts(_SUBSCRIBERS), counts(_PUBLISHERS))

    def values(self) -> dict[str, int]:
        return {
            **{_SUBSCRIBERS + topic: count for topic, count in self.subscribers.items()},
            **{_PUBLISHERS + topic: count for topic, count in self.publishers.items()},
        }


def connected(observer: Node, others: Iterable[Peers]) -> bool:
    """Whether these nodes and the observer have all found each other.

    Publishers must also have found any further subscriber that the observer knows, such as rqt.
    """
    nodes = [Peers.of(observer), *others]
    publishing = Counter(topic for node in nodes for topic in node.subscribers)
    subscribing = Counter(topic for node in nodes for topic in node.publishers)
    known = {topic: observer.count_subscribers(topic) for topic in publishing | subscribing}
    return (
        all(known[topic] >= count for topic, count in subscribing.items())
        and all(n >= known[topic] for node in nodes for topic, n in node.subscribers.items())
        and all(n >= publishing[topic] for node in nodes for topic, n in node.publishers.items())
    )
