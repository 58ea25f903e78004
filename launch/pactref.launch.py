"""The live graph. `ros2 launch pactref_ros pactref.launch.py --show-args` lists its arguments."""

from launch import LaunchDescription
from pactref_ros.graph import GraphSettings, live_graph
from pactref_ros.nodes import launching


def _actions(graph: GraphSettings) -> list[object]:
    return [launching.node(spec, graph.namespace) for spec in live_graph(graph)]


def generate_launch_description() -> LaunchDescription:
    return launching.description(GraphSettings, _actions)
