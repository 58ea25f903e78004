"""Plays rendered video to the detector node over DDS, and counts the scenes that come back.

The camera has no Fast DDS profile, like a driver as it is installed.
"""

import os
import time
from contextlib import closing
from pathlib import Path

import numpy as np
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image
from std_msgs.msg import Header, String
from vision_renders import moves

from pactref_ros.nodes.client import Client
from pactref_ros.nodes.images import to_message
from pactref_ros.nodes.launcher import Processes, private_domain
from pactref_ros.records import loads
from pactref_ros.sim.camera import Camera
from pactref_ros.sim.table import Table


def throughput(size, rate, reliable):
    """Frames sent, scenes received, median delay in ms, and the node's CPU ms for each scene."""
    video = moves(Table(camera=Camera(size)), 3, np.random.default_rng(0))
    frames = [to_message(frame, Header()) for frame, _ in video]
    policy = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
    delays = []
    with private_domain(), closing(Processes("bench")) as nodes, closing(Client("bench")) as client:
        camera = client.publisher(Image, "image_raw", QoSProfile(depth=1, reliability=policy))
        client.subscribe(String, "scene", lambda m: delays.append(time.time() - loads(m.data).time))
        nodes.start("detector", {"timeout": 60.0})
        client.wait_ready(["detector"])
        client.pause(1)
        start, cpu = time.monotonic(), _cpu_seconds(nodes.running["detector"].pid)
        for number, frame in enumerate(frames, 1):
            frame.header.stamp = client.node.get_clock().now().to_msg()
            camera.publish(frame)
            client.pause(start + number / rate - time.monotonic())
        client.pause(0.5)
        cpu = _cpu_seconds(nodes.running["detector"].pid) - cpu
        return len(frames), len(delays), 1000 * np.median(delays), 1000 * cpu / len(delays)


def _cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
