"""Live runs of the real nodes, recorded."""

import csv
import signal

from msgspec.structs import replace
from std_msgs.msg import Bool, Int16MultiArray, String
from talk import TABLE

from pactref_ros.bags.contents import FORMAT, RECORDED, About
from pactref_ros.bags.formats import Stored
from pactref_ros.bags.messages import decoded
from pactref_ros.bags.reader import Bag
from pactref_ros.bags.recordings import trial_table
from pactref_ros.bags.writer import BagWriter
from pactref_ros.dialogue.report import TrialRow
from pactref_ros.records import Feedback, Partner, Utterance, dumps
from pactref_ros.resolver.model import Model

YES = ("confirm", Bool(data=True))


class Run:
    """A graph with a recorder, and a partner who waits for each answer."""

    def __init__(self, graph, recorder, **resolver):
        self.graph = graph
        self.choices = graph.collect_records("resolution")
        self._trials = graph.collect(String, "trials")
        for topic in ("scene", "text", "correct"):
            graph.publisher(String, topic)
        graph.publisher(Bool, "confirm")
        english = {"lang": "en"}
        graph.start(disfluency=english, resolver=english | resolver, recorder=recorder)
        graph.send("scene", TABLE)
        graph.wait(lambda: graph.status_values("resolver")["pieces"] != "0", "the scene")

    def trial(self, words, answer):
        rows = len(self._trials)
        self.graph.send("text", words)
        self.graph.wait(lambda: len(self._trials) == rows + 1, "the choice")
        self.graph.send(*answer)
        self.graph.wait(lambda: len(self._trials) == rows + 2, "the answer")

    def wait_until_saved(self, counts):
        def saved():
            values = self.graph.status_values("recorder")
            return all(int(values.get(f"saved {topic}", 0)) >= n for topic, n in counts.items())

        self.graph.wait(saved, f"the recorder to save {counts}")


def test_a_live_run_is_recorded_replayed_exported_and_trained_on(graph, pactref, replay, tmp_path):
    store, bag = tmp_path / "pacts.db", tmp_path / "run"
    earlier = [Partner("anna"), TABLE, Utterance("the zorp"), Feedback(piece="I")]
    pactref("resolve", "--lang=en", "--store", store, stdin="\n".join(map(dumps, earlier)))
    run = Run(graph, {"bag": str(bag)}, partner="anna", store=str(store))
    assert not graph.node.count_subscribers("audio")
    run.trial("the zorp", YES)
    run.trial("the uh wibble", ("correct", "L"))
    run.trial("=the red cross", ("text", "yes"))
    run.trial("the wibble", YES)
    run.wait_until_saved({"dialogue/journal": 11, "resolution": 5, "trials": 8})
    graph.wait(lambda: len(run.choices) == 5, "every resolution")
    graph.processes.end("recorder")
    stored = store.read_bytes()

    figures, choices = replay(bag)
    assert [(c.piece, c.scores) for c in choices] == [(c.piece, c.scores) for c in run.choices]
    assert (figures["references"], figures["same_as_recorded"], choices[0].piece) == (4, 1.0, "I")
    assert not figures["cut_short"]
    assert replay(bag, "--method=paper")[0]["references"] == 4
    assert store.read_bytes() == stored

    pactref("trials", bag, "-o", tmp_path / "trials.csv")
    rows = list(csv.DictReader((tmp_path / "trials.csv").read_text("utf-8-sig").splitlines()))
    assert [row["confirmed"] for row in rows] == ["I", "L", "X", "L"]
    assert {(row["partner"], row["model_version"]) for row in rows} == {("anna", figures["model"])}
    assert all(float(row["seconds_to_answer"]) > 0 for row in rows)

    pactref("train", bag, "-o", tmp_path / "model")
    assert Model.load(tmp_path / "model").dialogues == ("recording/run",)
    assert "trained on" in pactref("replay", bag, "--model", tmp_path / "model", status=2).stderr


def test_a_killed_recorder_leaves_its_bag_and_goes_on_in_another(graph, replay, tmp_path):
    first, second = tmp_path / "run", tmp_path / "run-2"
    recorder = {"bag": str(first), "audio": True}
    sound = [("speaking", Bool(data=True)), ("audio", Int16MultiArray(data=[1, 2]))]
    for topic, message in sound:
        graph.publisher(type(message), topic)
    run = Run(graph, recorder)
    run.trial("the wibble", ("correct", "L"))
    for topic, message in sound:
        graph.send(topic, message)
    run.wait_until_saved({"dialogue/journal": 5, "trials": 2, "speaking": 1, "audio": 1})
    graph.send("text", "hello")  # perhaps written, and not yet saved
    graph.wait(lambda: len(run.choices) == 2, "the last resolution")
    graph.processes.end("recorder", signal.SIGKILL)
    left = {file: file.read_bytes() for file in first.iterdir()}

    graph.processes.start("recorder", recorder)
    graph.wait(lambda: str(second) in graph.status("recorder").message, "the new recorder")
    run.wait_until_saved({"dialogue/journal": 2, "dialogue/state": 1})
    graph.wait_ready(graph.processes.running)
    run.trial("the wibble", YES)
    run.wait_until_saved({"dialogue/journal": 4, "resolution": 1, "trials": 2})
    graph.processes.end("recorder")

    killed = Bag(first, {"audio": "/pactref/audio"})
    assert killed.cut_short
    assert [(row["text"], row["confirmed"]) for row in trial_table(killed)] == [("the wibble", "L")]
    kept = {item.topic: decoded(item).data for _, item in killed if isinstance(item, Stored)}
    assert (kept["speaking"], list(kept["audio"])) == (True, [1, 2])
    assert {file: file.read_bytes() for file in first.iterdir()} == left
    assert not any(file.stat().st_mode & 0o077 for file in left)

    figures, (choice,) = replay(second)  # it needs the table and the pact from before the kill
    assert (choice.piece, figures["same_as_recorded"]) == ("L", 1.0)
    assert figures["dialogue"] == killed.dialogue


def test_a_trial_is_not_replaced_by_a_restarted_resolvers_with_the_same_id(tmp_path):
    blank = dict.fromkeys(TrialRow.__struct_fields__)
    needed = {"before": "", "target": True, "probability": 1.0, "action": "take", "scores": {}}
    row = TrialRow(**blank | needed | {"trial": "u1:1", "utterance": "u1", "rejected": []})
    with BagWriter(tmp_path / "bag", About(FORMAT)) as bag:
        for started, text in (1.0, "the cross"), (9.0, "the bridge"):
            bag.record(started, Utterance(text, "u1"))
            bag.json(started, RECORDED + "trials", replace(row, started=started, text=text))
    assert [row["text"] for row in trial_table(Bag(tmp_path / "bag"))] == [
        "the cross",
        "the bridge",
    ]
