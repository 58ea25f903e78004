import json
import random
import signal
import sqlite3
import string
import time
from collections import Counter
from contextlib import closing

import pytest
from arm_partner import QUICK, Partner, all_nodes
from std_msgs.msg import String
from talk import TABLE

from pactref_ros.nodes.client import Client
from pactref_ros.nodes.launcher import Processes
from pactref_ros.records import Feedback, Utterance
from pactref_ros.resolver.store import PactStore

slow = pytest.mark.slow


def confirm_until_killed(namespace, settings, names, dice):
    """Returns the names whose confirmation the resolver had announced."""
    with closing(Processes(namespace)) as processes, closing(Client(namespace)) as client:
        trials = client.collect(String, "trials")
        for topic in ("scene", "speech/fluent", "feedback"):
            client.publisher(String, topic)
        processes.start("resolver", settings)
        client.wait_ready(["resolver"])
        client.send("scene", TABLE)
        for name in names:
            client.send("speech/fluent", Utterance(name, name, mention=True))
            for _ in range(2):
                client.send("feedback", Feedback(piece="L", utterance=name))
        enough = dice.randint(2, 12)
        client.wait(lambda: sum('"confirmed":"L"' in m.data for m in trials) >= enough, "writes")
        time.sleep(dice.random() / 200)
        processes.end("resolver", signal.SIGKILL)
        client.pause(0.1)
    return {row["text"] for message in trials if (row := json.loads(message.data))["confirmed"]}


@pytest.mark.parametrize("kills", [4, pytest.param(200, marks=slow)])
def test_a_resolver_killed_while_it_writes_loses_and_doubles_nothing(graph, tmp_path, kills):
    path, dice = tmp_path / "pacts.db", random.Random(kills)
    settings = {"lang": "en", "partner": "anna", "run": "r", "store": str(path)}
    acknowledged, interrupted = set(), 0
    for n in range(kills):
        names = ["the " + "".join(dice.choices(string.ascii_lowercase, k=9)) for _ in range(150)]
        # DDS takes 20 s to give a killed node up, so each life has a namespace of its own.
        acknowledged |= confirm_until_killed(f"life_{n}", settings, names, dice)
        with closing(PactStore(path)) as store:
            stored = Counter(row.text for row in store.rows("anna"))
        assert acknowledged <= stored.keys()
        assert set(stored.values()) == {1}
        interrupted += not stored.keys() >= set(names)
    assert interrupted > kills // 2
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=slow) for n in range(1, 6))])
def test_nodes_start_in_any_order(graph, seed):
    partner, nodes = Partner(graph), all_nodes(**QUICK)
    order = random.Random(seed).sample(list(nodes), len(nodes)) if seed else reversed(nodes)
    for node in order:
        graph.start(**{node: nodes[node]})
    partner.wait_for("idle")
    assert partner.ask("take the red cross") == "X"
    partner.say("yes")
    graph.wait(lambda: partner.table.carried == "X", "the cross to be lifted")


def test_a_take_that_a_dying_camera_cuts_short_is_announced(graph):
    partner, said = Partner(graph), graph.collect(String, "say")
    graph.start(**all_nodes(speed=0.02))
    partner.wait_for("idle")
    partner.ask("take the green t")
    partner.say("yes")
    graph.wait(lambda: partner.takes, "the take")
    graph.processes.end("table", signal.SIGKILL)
    graph.wait(lambda: said, "the robot's words")
    assert said[0].data == "I could not take that piece."
