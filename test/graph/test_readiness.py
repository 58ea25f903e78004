from std_msgs.msg import String

from pactref_ros.nodes.readiness import Peers, connected


def test_a_subscriber_that_nobody_has_found_yet_is_waited_for(graph):
    graph.publisher(String, "text")
    assert connected(graph.node, [])
    assert not connected(graph.node, [Peers({}, {"/pactref/text": 1})])


def test_both_ends_of_a_topic_must_have_found_each_other(graph):
    graph.publisher(String, "text")
    graph.collect(String, "text")
    graph.wait(lambda: connected(graph.node, []), "the client to find itself")
    assert not connected(graph.node, [Peers({"/pactref/text": 0}, {})])
    assert not connected(graph.node, [Peers({"/pactref/text": 1}, {})])


def test_a_node_lists_its_peers_in_its_diagnostics(graph):
    graph.publisher(String, "text")
    graph.collect(String, "speech/fluent")
    graph.start(disfluency={})
    peers = Peers.from_values(graph.status_values("disfluency"))
    assert peers.publishers["/pactref/text"] == 1
    assert peers.publishers["/pactref/speech/heard"] == 0
    assert peers.subscribers["/pactref/speech/fluent"] == 1
