"""Bags through the real nodes."""

import csv
import json
import subprocess
import sys

import pytest
from msgspec.structs import replace
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Bool, Int16MultiArray, String
from talk import TABLE

from pactref_ros.bags.contents import FORMAT, INPUT_TOPICS, TRUTH, About, Truth, topic_of
from pactref_ros.bags.from_corpus import Rendition, inputs
from pactref_ros.bags.reader import Bag
from pactref_ros.bags.writer import BagWriter, message_types
from pactref_ros.corpus.pentoref import read_corpus
from pactref_ros.corpus.script import Protocol
from pactref_ros.dialogue.offline import Listener
from pactref_ros.dialogue.settings import DialogueSettings
from pactref_ros.records import Feedback, Input, Partner, Utterance, dumps, loads
from pactref_ros.resolver.model import Model
from pactref_ros.sim.speaker import Speaker


@pytest.fixture
def replay(pactref, tmp_path):
    def run(bag, *options):
        file = tmp_path / "choices.jsonl"
        figures = json.loads(pactref("replay", bag, "--json", "--choices", file, *options).stdout)
        return figures, [loads(line) for line in file.read_text().splitlines()]

    return run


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
    clock = graph.collect(Clock, "/clock")
    graph.start(disfluency={"lang": "en"}, resolver={"lang": "en", "use_sim_time": True})
    for _ in range(2):
        done = pactref("replay", small_bag(tmp_path / str(_)), "--attach", "--json", "--rate=8")
        assert json.loads(done.stdout)["accuracy"] == 1.0
    graph.pause(0.3)
    assert "wibble" not in pactref("pacts", "export").stdout
    assert all(1 <= tick.clock.sec <= 5 for tick in clock)


def test_a_bag_that_someone_else_plays_is_scored(graph, tmp_path):
    path = small_bag(tmp_path / "bag")
    for topic in INPUT_TOPICS:
        graph.publisher(String, topic)
    graph.start(disfluency={"lang": "en"}, resolver={"lang": "en"})
    command = [sys.executable, "-m", "pactref_ros", "replay", path, "--listen", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as scorer:
        assert b"waiting" in scorer.stderr.readline()
        graph.wait_ready(["resolver"])
        for _, item in Bag(path):
            if isinstance(item, Input):
                graph.send(topic_of(item), item)
        assert json.loads(scorer.communicate(timeout=60)[0])["accuracy"] == 1.0


def test_recorded_sound_is_recognised_again(replay, tmp_path):
    types = message_types().types
    with BagWriter(tmp_path / "bag", About(FORMAT, lang="en")) as bag:
        bag.record(1.0, TABLE)
        layout = types["std_msgs/msg/MultiArrayLayout"]([], 0)
        sound = Speaker("en").say("take the yellow u")
        bag.message(5.0, "audio", types["std_msgs/msg/Int16MultiArray"](layout, sound))
    _, (choice,) = replay(tmp_path / "bag", "--speech-model=tiny")
    assert choice.piece == "U"


def test_a_live_run_is_recorded_replayed_exported_and_trained_on(graph, pactref, replay, tmp_path):
    store, bag = tmp_path / "pacts.db", tmp_path / "run"
    earlier = [Partner("anna"), TABLE, Utterance("the zorp"), Feedback(piece="I")]
    pactref("resolve", "--lang=en", "--store", store, stdin="\n".join(map(dumps, earlier)))
    live, trials = graph.collect_records("resolution"), graph.collect(String, "trials")
    graph.publisher(Int16MultiArray, "audio").publish(Int16MultiArray(data=[1, 2]))
    resolver = {"lang": "en", "partner": "anna", "store": str(store)}
    graph.start(disfluency={"lang": "en"}, resolver=resolver, recorder={"bag": str(bag)})
    graph.send("scene", TABLE)
    graph.wait(lambda: graph.status_values("resolver")["pieces"] != "0", "the scene")
    script = [
        ("the zorp", "confirm", Bool(data=True)),
        ("the uh wibble", "correct", "L"),
        ("=the red cross", "text", "yes"),
        ("the wibble", "confirm", Bool(data=True)),
    ]
    for n, (words, topic, answer) in enumerate(script, 1):
        graph.send("text", words)
        graph.wait(lambda n=n: len(trials) == 2 * n - 1, "the choice")
        graph.send(topic, answer)
        graph.wait(lambda n=n: len(trials) == 2 * n, "the answer")
    graph.processes.end("recorder")
    stored = store.read_bytes()

    figures, choices = replay(bag)
    assert [(c.piece, c.scores) for c in choices] == [(c.piece, c.scores) for c in live]
    assert (figures["references"], figures["same_as_recorded"], choices[0].piece) == (4, 1.0, "I")
    assert replay(bag, "--method=paper")[0]["references"] == 4
    assert store.read_bytes() == stored
    assert not Bag(bag).has("audio")

    pactref("trials", bag, "-o", tmp_path / "trials.csv")
    rows = list(csv.DictReader((tmp_path / "trials.csv").read_text("utf-8-sig").splitlines()))
    assert [row["confirmed"] for row in rows] == ["I", "L", "X", "L"]
    assert {(row["partner"], row["model_version"]) for row in rows} == {("anna", figures["model"])}
    assert all(float(row["seconds_to_answer"]) > 0 for row in rows)

    pactref("train", bag, "-o", tmp_path / "model")
    assert Model.load(tmp_path / "model").dialogues == ("recording/run",)
    assert "trained on" in pactref("replay", bag, "--model", tmp_path / "model", status=2).stderr
