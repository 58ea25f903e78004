from std_msgs.msg import Bool

from pactref_ros.records import Utterance


def test_heard_and_typed_words_come_out_fluent(graph):
    fluent, stops = graph.collect_records("speech/fluent"), graph.collect(Bool, "stop")
    graph.start(disfluency={"lang": "en"})

    graph.send("speech/heard", "{not a record")
    graph.send("speech/heard", Utterance("the red no the", "u1", 3.0, "A", False, seq=4))
    graph.send("speech/heard", Utterance("the red no the blue one", "u1", 4.0, "A", seq=5))
    graph.send("speech/heard", Utterance("uh", "u2", seq=6, received=9.0))
    graph.wait(lambda: len(fluent) == 3, "what was heard")
    partial, final, empty = fluent
    assert (partial.id, partial.final, partial.seq) == ("u1", False, 4)
    assert (final.text, final.time, final.speaker, final.seq) == ("the blue one", 4.0, "A", 5)
    assert (empty.text, empty.seq, empty.received) == ("", 6, 9.0)
    assert "not a valid record" in graph.log()

    for text in ("No, the the green one!", "  ", "word " * 2000, "?"):
        graph.send("text", text)
    graph.wait(lambda: len(fluent) == 5, "what was typed")
    reply, no_words = fluent[3:]
    assert (reply.text, no_words.text) == ("no the green one", "")
    assert reply.id.startswith("typed-")
    assert reply.id != no_words.id
    assert 0 < reply.time <= no_words.time
    assert "at most 1000 words" in graph.log()
    assert not stops

    graph.send("text", "word " * 2000 + "STOP!")
    graph.wait(lambda: stops, "a stop, even in text that is refused")
    assert stops[0].data is True
