"""Bags through the real nodes."""

import json
import subprocess
import sys
import time

import numpy as np
import pytest
from annotation_files import naming_table
from diagnostic_msgs.msg import DiagnosticArray
from msgspec.structs import replace
from std_msgs.msg import String
from talk import TABLE

from pactref_ros.bags.contents import FORMAT, INPUT_TOPICS, TRUTH, About, Truth, topic_of
from pactref_ros.bags.fair_model import fair_graph
from pactref_ros.bags.from_corpus import Rendition, inputs
from pactref_ros.bags.messages import BOOL, SAMPLES, message_types
from pactref_ros.bags.reader import Bag
from pactref_ros.bags.score import Score
from pactref_ros.bags.writer import BagWriter
from pactref_ros.corpus.pentoref import read_corpus
from pactref_ros.corpus.script import Protocol
from pactref_ros.dialogue.offline import Listener
from pactref_ros.dialogue.settings import DialogueSettings
from pactref_ros.graph import SharedSettings
from pactref_ros.nodes.player import Player
from pactref_ros.nodes.qos import EVENTS
from pactref_ros.records import Feedback, Input, Partner, Utterance
from pactref_ros.resolver.model import Model
from pactref_ros.sim.speaker import Speaker
from pactref_ros.speech.audio import RATE


def offline(pentoref, model, rendition, method="default"):
    (r6,) = read_corpus(pentoref, only=["pentocv/r6"])
    listener = Listener(Model.load(model), DialogueSettings(method=method))
    return [r for r in map(listener.handle, inputs(r6, rendition)) if r and r.final]


@pytest.mark.parametrize(("method", "least"), [("ranker", 0.9), ("paper", 0.87)])
def test_r6_through_the_nodes_makes_the_offline_choices(
    pactref, pentoref, model_without_r6, replay, tmp_path, method, least
):
    pactref("bag", pentoref, "--pair", "r6", "-o", tmp_path / "r6")
    figures, choices = replay(tmp_path / "r6", "--model", model_without_r6, "--method", method)
    assert (figures["references"], figures["unanswered"], figures["method"]) == (258, 0, method)
    assert figures["accuracy"] >= least
    expected = offline(pentoref, model_without_r6, Rendition(), method)
    assert [(c.utterance, c.piece) for c in choices] == [(c.utterance, c.piece) for c in expected]


def test_the_dialogue_as_it_happened_makes_the_offline_choices(
    pactref, pentoref, model_without_r6, replay, tmp_path
):
    options = ("--whole", "--tracked", "--feedback=yes-no", "--until=600", "--storage=mcap")
    pactref("bag", pentoref, "--pair=r6", "-o", tmp_path / "r6", *options)
    figures, choices = replay(tmp_path / "r6", "--model", model_without_r6)
    rendition = Rendition(Protocol(feedback="yes-no"), whole=True, tracked=True, until=600)
    expected = offline(pentoref, model_without_r6, rendition)
    assert [c.mentions for c in choices] == [c.mentions for c in expected]
    assert figures["references"] > 30
    assert figures["f1"] > 0.4


def test_rendered_frames_go_through_the_detector(
    pactref, pentoref, model_without_r6, replay, tmp_path
):
    pactref("bag", pentoref, "--pair=r6", "-o", tmp_path / "r6", "--frames", "--until=130")
    figures, choices = replay(tmp_path / "r6", "--model", model_without_r6)
    assert figures["rendered"]
    assert figures["correct"] > 0
    assert all(choice.piece.isdigit() for choice in choices)


def test_no_accuracy_is_reported_on_training_data(pactref, pentoref, tmp_path):
    pactref("bag", pentoref, "--pair=r1", "-o", tmp_path / "r1")
    done = pactref("replay", tmp_path / "r1", "--json", status=2)
    assert done.stdout == ""
    assert "pactref train ROOT --exclude pentocv/r1" in done.stderr


def small_bag(path):
    with BagWriter(path, About(FORMAT, "own/anna", "en")) as bag:
        bag.json(1.0, TRUTH, Truth("b", ("L",)))
        said = [Utterance("the wibble", "a"), Feedback(piece="L"), Utterance("the wibble", "b")]
        for seq, record in enumerate([Partner("anna"), TABLE, *said]):
            bag.record(1.0 + seq, replace(record, seq=seq))
    return path


def test_a_rate_paces_the_bag_and_the_clock(graph, tmp_path, pactref):
    reports = graph.collect(DiagnosticArray, "/diagnostics")
    graph.start(disfluency={"lang": "en"}, resolver={"lang": "en", "use_sim_time": True})
    for name in ("first", "second"):
        done = pactref("replay", small_bag(tmp_path / name), "--attach", "--json", "--rate=8")
        figures = json.loads(done.stdout)
        assert figures["accuracy"] == 1.0
        assert figures["seconds"] >= 4 / 8
    assert "wibble" not in pactref("pacts", "export").stdout
    graph.wait(lambda: any(1 <= r.header.stamp.sec <= 5 for r in reports), "the bag's time")


def test_options_that_running_nodes_would_ignore_are_refused(tmp_path, pactref):
    done = pactref("replay", small_bag(tmp_path / "bag"), "--attach", "--method=paper", status=2)
    assert "--method cannot change nodes that already run" in done.stderr


def test_a_bag_that_is_slower_than_the_nodes_loses_no_choice(graph):
    score, count = Score(), EVENTS.depth + 300
    player = Player(graph, score)
    graph.start(disfluency={"lang": "en"}, resolver={"lang": "en"})

    def slowly():
        yield 1.0, Partner()
        for n in range(count):
            time.sleep(0.002)
            yield 1.0, Utterance("hello", str(n))

    player.play(slowly(), rate=0)
    assert score.choices == count


def test_a_bag_that_someone_else_plays_is_scored(graph, tmp_path):
    path = small_bag(tmp_path / "bag")
    for topic in INPUT_TOPICS:
        graph.publisher(String, topic)
    graph.start(disfluency={"lang": "en"}, resolver={"lang": "en"})
    command = [sys.executable, "-m", "pactref_ros", "replay", path, "--listen", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as scorer:
        assert any(b"waiting for the bag" in line for line in scorer.stderr)
        for _, item in Bag(path):
            if isinstance(item, Input):
                graph.send(topic_of(item), item)
        assert json.loads(scorer.communicate(timeout=60)[0])["accuracy"] == 1.0


def test_recorded_sound_is_heard_as_it_was_live(replay, tmp_path):
    types = message_types().types
    layout = types["std_msgs/msg/MultiArrayLayout"]([], 0)
    happened = [
        "the red x",  # before push-to-talk was first pressed
        ("listen", True),
        ("speaking", True),
        "the blue i",
        ("speaking", False),
        "take the yellow u",
        ("listen", False),
        "the green t",
    ]
    with BagWriter(tmp_path / "bag", About(FORMAT, lang="en")) as bag:
        bag.record(1.0, TABLE)
        for n, event in enumerate(happened, 1):
            if isinstance(event, str):
                pause = np.zeros(RATE, np.int16)
                sound = np.concatenate([pause, Speaker("en").say(event), pause])
                bag.message(10 * n, "audio", types[SAMPLES](layout, sound))
            else:
                bag.message(10 * n, event[0], types[BOOL](event[1]))
    _, choices = replay(tmp_path / "bag", "--speech-model=tiny")
    assert [choice.piece for choice in choices] == ["U"]


def test_ones_own_table_trains_the_model_for_its_own_bag(pactref, tmp_path):
    table = tmp_path / "study.csv"
    table.write_text(naming_table(rounds=2))
    pactref("bag", table, "--pair=anna", "-o", tmp_path / "bag")
    with fair_graph(Bag(tmp_path / "bag"), SharedSettings(), [table]) as specs:
        (folder,) = {spec.parameters["model"] for spec in specs}
        assert Model.load(folder).dialogues == ("own/ben", "own/cem")
