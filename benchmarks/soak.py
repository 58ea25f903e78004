"""Hours of dialogue in simulated time, through the real filter and resolver nodes.

python benchmarks/soak.py [HOURS]
"""

import random
import string
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median
from typing import NamedTuple

from msgspec.structs import replace
from rclpy.time import Time
from rosgraph_msgs.msg import Clock

from pactref_ros.nodes.client import Client
from pactref_ros.nodes.launcher import Processes, private_domain
from pactref_ros.nodes.qos import NEWEST
from pactref_ros.records import Feedback, Game, Utterance
from pactref_ros.sim.table import Table

PERIOD = 6.0  # simulated seconds from one request to the next
STRETCHES = 8


class Stretch(NamedTuple):
    megabytes: float  # of both nodes, at its end
    milliseconds: float  # from a word to its resolution, median


def resident(pid):
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmRSS:")[2].split()[0]) / 1024


def requests(pieces, dice):
    """Descriptions and nicknames, of which one in thirty is new."""
    names = {}
    while True:
        piece = dice.choice(pieces)
        if piece.id not in names or dice.random() < 1 / 30:
            names[piece.id] = "".join(dice.choices(string.ascii_lowercase, k=7))
        looks = f"{piece.best_colour()} {piece.best_shape()}"
        yield piece.id, f"now take the uh the {dice.choice([looks, names[piece.id]])}".split()


def soak(hours):
    scene, dice = Table().scene(), random.Random(0)
    with ExitStack() as stack:
        stack.enter_context(private_domain())
        store = Path(stack.enter_context(tempfile.TemporaryDirectory()), "pacts")
        processes = stack.enter_context(closing(Processes("pactref")))
        shared = {"lang": "en", "use_sim_time": True}
        processes.start("disfluency", shared)
        # There is one scene a period, and it may arrive just before the clock moves on.
        resolver = {"partner": "anna", "store": str(store), "scene_timeout": 2 * PERIOD}
        processes.start("resolver", {**shared, **resolver})
        client = stack.enter_context(closing(Client("pactref", processes.check)))
        answers = client.collect_records("resolution")
        client.publisher(Clock, "/clock", NEWEST)
        client.wait_ready(processes.running)
        each, delays = round(hours * 3600 / PERIOD / STRETCHES), []
        for n, (piece, words) in zip(
            range(1, each * STRETCHES + 1), requests(scene.pieces, dice), strict=False
        ):
            client.send("/clock", Clock(clock=Time(seconds=n * PERIOD).to_msg()))
            client.send("scene", replace(scene, time=n * PERIOD))
            if n % 50 == 0:
                client.send("control", Game())
            for end in range(1, len(words) + 1):
                answers.clear()
                began = time.perf_counter()
                said = Utterance(" ".join(words[:end]), str(n), n * PERIOD, final=end == len(words))
                client.send("speech/heard", said)
                client.wait(lambda: answers, "a resolution")
                delays.append(time.perf_counter() - began)
            client.send("feedback", Feedback(piece=piece, utterance=str(n)))
            if n % each == 0:
                megabytes = sum(resident(process.pid) for process in processes.running.values())
                yield Stretch(megabytes, median(delays) * 1000)
                delays.clear()


def main():
    hours = float(sys.argv[1]) if len(sys.argv) > 1 else 8
    for n, stretch in enumerate(soak(hours), 1):
        print(f"{hours * n / STRETCHES:4.1f} h", "{:6.1f} MB {:5.2f} ms a word".format(*stretch))


if __name__ == "__main__":
    main()
