"""For `pactref doctor`."""

from contextlib import closing

from rclpy.utilities import get_rmw_implementation_identifier
from std_msgs.msg import String

from pactref_ros.nodes.client import Client
from pactref_ros.nodes.launcher import private_domain


def check_ros() -> str:
    with private_domain(), closing(Client("doctor")) as client:
        echoes = client.collect(String, "echo")
        client.send("echo", "hello")
        client.wait(lambda: echoes, "a message over DDS: check the loopback interface", 5)
    return f"a message went through {get_rmw_implementation_identifier()}"
