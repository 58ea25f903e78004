"""The live graph. `ros2 launch pactref_ros pactref.launch.py --show-args` lists its arguments."""

from launch import LaunchDescription
from pactref_ros.graph import GraphSettings, live_graph
from pactref_ros.nodes import launching


def generate_launch_description() -> LaunchDescription:
    return launching.description(
        GraphSettings, lambda graph: launching.nodes(live_graph(graph), graph)
    )
