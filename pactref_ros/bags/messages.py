"""The ROS messages in a bag, without ROS."""

from functools import cache
from typing import Any

from rosbags.typesys import Stores, get_typestore
from rosbags.typesys.store import Typestore

from pactref_ros.bags.formats import Stored

STRING = "std_msgs/msg/String"
BOOL = "std_msgs/msg/Bool"
SAMPLES = "std_msgs/msg/Int16MultiArray"
IMAGE = "sensor_msgs/msg/Image"
COMPRESSED = "sensor_msgs/msg/CompressedImage"


@cache
def message_types() -> Typestore:
    return get_typestore(Stores.ROS2_JAZZY)


def decoded(stored: Stored) -> Any:
    return message_types().deserialize_cdr(stored.data, stored.kind)
