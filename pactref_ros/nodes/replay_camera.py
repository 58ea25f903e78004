"""Takes a bag's camera frames through the detector node, one at a time, so that none is dropped."""

import math
from collections import deque
from collections.abc import Iterable, Iterator

from msgspec.structs import replace
from rclpy.qos import ReliabilityPolicy
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import String

from pactref_ros.bags.contents import Truth
from pactref_ros.bags.formats import Stored
from pactref_ros.bags.reader import Item
from pactref_ros.nodes.client import Client
from pactref_ros.records import Feedback, Scene, loads_as

DETECTED = "replay/detected"  # where the detector's `scene` is remapped to
_SAME_PLACE = 0.04  # of the table


def detected(client: Client, items: Iterable[tuple[float, Item]]) -> Iterator[tuple[float, Item]]:
    """The detector's scenes replace the bag's, whose ids its labels then follow by position."""
    scenes: deque[String] = deque()
    client.subscribe(String, DETECTED, scenes.append)
    client.wait_ready(["detector"])
    tracked = seen = Scene(())
    ids: dict[str, str] = {}
    connected = False
    for time, item in items:
        if isinstance(item, Stored):
            kind = Image if item.topic == "image_raw" else CompressedImage
            if not connected:
                _connect(client, kind, item.topic)
                connected = True
            client.publisher(kind, item.topic).publish(item.data)
            client.wait(lambda: scenes, f"the detector to read the frame at {time:.2f} s")
            seen = loads_as(scenes.popleft().data, Scene)
            ids |= _same_pieces(tracked, seen)
            yield time, seen
        elif isinstance(item, Scene):
            tracked = item
        elif isinstance(item, Truth) and tracked.pieces:
            yield time, replace(item, pieces=tuple(ids.get(p, f"unseen {p}") for p in item.pieces))
        elif isinstance(item, Feedback) and item.piece and tracked.pieces:
            if any(piece.id == ids.get(item.piece) for piece in seen.pieces):
                yield time, replace(item, piece=ids[item.piece])
        else:
            yield time, item


def _connect(client: Client, kind: type, topic: str) -> None:
    """The detector subscribes reliably only once it has seen that we publish so."""
    publisher = client.publisher(kind, topic)

    def connected() -> bool:
        readers = client.node.get_subscriptions_info_by_topic(publisher.topic_name)
        kinds = [r.qos_profile.reliability for r in readers if r.node_name == "detector"]
        matched = publisher.get_subscription_count() == len(readers)
        return matched and kinds == [ReliabilityPolicy.RELIABLE]

    client.wait(connected, f"the detector to subscribe to {topic}")


def _same_pieces(tracked: Scene, seen: Scene) -> dict[str, str]:
    pairs = sorted(
        (math.hypot(a.x - b.x, a.y - b.y), a.id, b.id)
        for a in tracked.pieces
        for b in seen.pieces
        if a.visible and b.visible
        if a.x is not None and a.y is not None and b.x is not None and b.y is not None
    )
    ids: dict[str, str] = {}
    for distance, old, new in pairs:
        if distance < _SAME_PLACE and old not in ids and new not in ids.values():
            ids[old] = new
    return ids
