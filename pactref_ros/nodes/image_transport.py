"""Fast DDS's buffers are smaller than one raw frame. Profiles in config/ enlarge them."""

import os
from importlib.metadata import version
from pathlib import Path

from pactref_ros.graph import config_folder

_SOCKET_BUFFER = 4 * 2**20  # bytes, as fastdds_detector.xml asks for
_SOCKET_LIMIT = Path("/proc/sys/net/core/rmem_max")


def make_room_for_images(node: str) -> None:
    """Call it before ROS starts. A profile that the user has named stays."""
    # Fast DDS 3, which came with rclpy 9, renamed the variable and warns about the old name.
    old, new = (f"{prefix}_DEFAULT_PROFILES_FILE" for prefix in ("FASTRTPS", "FASTDDS"))
    if node in ("table", "detector") and not (os.environ.get(old) or os.environ.get(new)):
        by_udp = node == "detector" and can_receive_by_udp()
        profile = config_folder() / ("fastdds_detector.xml" if by_udp else "fastdds_images.xml")
        renamed = int(version("rclpy").partition(".")[0]) >= 9
        os.environ[new if renamed else old] = str(profile)


def can_receive_by_udp() -> bool:
    # A transport of our own would get round Humble's switch, and round the user's choice of one.
    if os.environ.get("ROS_LOCALHOST_ONLY") == "1" or os.environ.get("FASTDDS_BUILTIN_TRANSPORTS"):
        return False
    return _sockets_are_large()


def loss_advice() -> str:
    cure = "use the compressed topic, or start its driver with the profile fastdds_images.xml"
    if not _sockets_are_large():
        cure += f", or run `sysctl -w net.core.rmem_max={_SOCKET_BUFFER}` and restart the detector"
    return f"Fast DDS drops a best-effort camera's frames if they exceed its buffers: {cure}"


def _sockets_are_large() -> bool:
    return _SOCKET_LIMIT.exists() and int(_SOCKET_LIMIT.read_text()) >= _SOCKET_BUFFER
