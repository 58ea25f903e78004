import pytest
from rclpy import Parameter
from talk import TABLE

from pactref_ros.nodes import backlog
from pactref_ros.nodes.disfluency import DisfluencyNode
from pactref_ros.nodes.resolver import ResolverNode


@pytest.fixture
def start(graph, monkeypatch):
    """Nodes in this process, whose patience does not depend on the machine's speed."""
    monkeypatch.setattr(backlog, "_PATIENCE", 600.0)
    executor = graph.node.executor
    nodes = []

    def start(kind):
        english = [Parameter("lang", value="en")]
        node = kind(context=graph.node.context, namespace="pactref", parameter_overrides=english)
        node.trigger_configure()
        node.trigger_activate()
        executor.add_node(node)
        nodes.append(node)

    yield start
    for node in nodes:
        node.on_shutdown(None)
        executor.remove_node(node)
        node.destroy_node()


def test_words_wait_for_the_resolver_and_for_its_first_scene(graph, start):
    resolutions = graph.collect_records("resolution")
    start(DisfluencyNode)
    graph.send("text", "take the red cross")
    graph.wait(lambda: graph.status_values("disfluency").get("utterances") == "1", "the filter")
    start(ResolverNode)
    graph.wait_ready(["disfluency", "resolver"])
    assert not resolutions
    graph.send("scene", TABLE)
    graph.wait(lambda: resolutions, "the choice")
    assert [resolution.piece for resolution in resolutions] == ["X"]
