"""Tells when DDS has connected a graph. A message published before that is lost without a trace.

Discovery reaches each process at its own pace, and one that knows of no subscriber cannot tell
that it misses any. So each node lists its topics in its diagnostics, with the peers it has found.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from uuid import uuid4

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node
from rclpy.publisher import Publisher

_SUBSCRIBERS, _PUBLISHERS = "subscribers to ", "publishers of "


def last_topic() -> str:
    """A hidden topic of its own, to which a node subscribes after all the others.

    DDS announces subscriptions in order, so whoever has found this one has found them all. Counts
    alone cannot show that: a killed node's subscriptions stay in the graph for 20 s.
    """
    return f"~/_{uuid4().hex[:8]}"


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


class Reports:
    """The latest diagnostics of each node. Give it every message on `/diagnostics`."""

    def __init__(self, observer: Node) -> None:
        self._observer = observer
        self._statuses: dict[str, DiagnosticStatus] = {}

    def note(self, report: DiagnosticArray) -> None:
        self._statuses.update({status.name: status for status in report.status})

    def forget(self) -> None:
        self._statuses.clear()

    def status(self, node: str) -> DiagnosticStatus | None:
        return self._statuses.get(self._observer.resolve_topic_name(node))

    def values(self, node: str) -> dict[str, str]:
        status = self.status(node)
        return {pair.key: pair.value for pair in status.values} if status else {}

    def ready(self, nodes: Iterable[str]) -> bool:
        reports = [self.values(node) for node in nodes]
        active = all(values.get("active") == "True" for values in reports)
        return active and connected(self._observer, map(Peers.from_values, reports))

    def healthy(self, nodes: Iterable[str]) -> bool:
        return all(s and s.level == DiagnosticStatus.OK for s in map(self.status, nodes))

    def heard(self, publisher: Publisher) -> bool:
        """A node that has not found it yet gets its message late, after those of other topics."""
        topic = publisher.topic_name
        readers = self._observer.get_subscriptions_info_by_topic(topic)
        names = {f"{reader.node_namespace.rstrip('/')}/{reader.node_name}" for reader in readers}
        found = (Peers.from_values(self.values(n)) for n in names & self._statuses.keys())
        publishers = self._observer.count_publishers(topic)
        return publisher.get_subscription_count() >= max(1, len(readers)) and all(
            peers.publishers.get(topic, publishers) >= publishers for peers in found
        )
