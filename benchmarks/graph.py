"""The running graph: latency beside a bare relay, load, and how quickly the commands start.

python benchmarks/graph.py [latency] [load] [start] [--seconds N]
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from array import array
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

import numpy as np
import rclpy
from msgspec.structs import replace
from std_msgs.msg import Int16MultiArray, String

from pactref_ros.graph import GraphSettings, live_graph
from pactref_ros.nodes.client import Client
from pactref_ros.nodes.launcher import Processes, private_domain
from pactref_ros.records import Scene, Utterance, dumps, loads
from pactref_ros.sim.speaker import Speaker
from pactref_ros.sim.table import Table
from pactref_ros.speech.audio import RATE

SENTENCES = [
    "now take the uh the red no the blue piece at the top left",
    "please give me the green one to the left of the yellow u",
    "the giraffe",
    "take the long blue bar and put it in the middle",
]


def relay(source, target):
    """The floor: a plain rclpy node that passes a message on."""
    rclpy.init()
    node = rclpy.create_node(f"relay_{source}", namespace="pactref")
    node.create_subscription(String, source, node.create_publisher(String, target, 10).publish, 10)
    rclpy.spin(node)


def table(copies):
    pieces, shift = Table().scene().pieces, random.Random(0)
    return Scene(tuple(
        replace(p, id=f"{p.id}{n}", x=shift.random(), y=shift.random()) if n else p
        for n in range(copies) for p in pieces
    ))  # fmt: skip


def round_trip(client, topic, message, answers):
    answers.clear()
    began = time.perf_counter()
    client.send(topic, message)
    client.wait(lambda: answers, "the answer")
    seconds = time.perf_counter() - began
    client.pause(0.01)
    return seconds


def latency(_):
    with ExitStack() as stack:
        processes = stack.enter_context(closing(Processes("pactref")))
        processes.start("disfluency", {"lang": "en"})
        processes.start("resolver", {"lang": "en", "remember": False})
        for hop in (("bare_in", "bare_between"), ("bare_between", "bare_out")):
            process = stack.enter_context(
                subprocess.Popen([sys.executable, __file__, "--relay", *hop])
            )
            stack.callback(process.kill)
        client = stack.enter_context(closing(Client("pactref", processes.check)))
        ours, bare = client.collect(String, "resolution"), client.collect(String, "bare_out")
        client.wait_ready(processes.running)
        while not client.waited(lambda: bare, 0.5):
            client.send("bare_in", "are you there?")
        client.pause(0.5)
        for copies in (1, 10):
            client.send("scene", table(copies))
            times = []
            for n, sentence in enumerate(SENTENCES * 25):
                words = sentence.split()
                for end in range(1, len(words) + 1):
                    said = Utterance(
                        " ".join(words[:end]), f"{copies}-{n}", final=end == len(words)
                    )
                    times.append([round_trip(client, "speech/heard", said, ours),
                                  round_trip(client, "bare_in", said, bare)])  # fmt: skip
            (mid, floor_mid), (high, floor_high) = np.percentile(times, [50, 95], axis=0) * 1000
            print(
                f"word to resolution, {12 * copies} pieces: median {mid:.2f} ms "
                f"(relay {floor_mid:.2f}), 95th percentile {high:.2f} ms "
                f"(relay {floor_high:.2f}): {high / floor_high:.1f} times"
            )


def usage(pid):
    """CPU seconds, and megabytes with shared pages divided among their users."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    pss = Path(f"/proc/{pid}/smaps_rollup").read_text().partition("\nPss:")[2].split()[0]
    return np.array(
        [(int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"), int(pss) / 1024]
    )


class Stretch(NamedTuple):
    """The totals leave out the table, which stands in for a camera."""

    cores: dict[str, float]
    megabytes: float
    frames: float  # a second
    delay: float  # median seconds from audio to resolution

    @property
    def total_cores(self):
        return sum(share for name, share in self.cores.items() if name != "table")


def under_load(seconds):
    """A person who never pauses, a gantry that never rests, and 30 frames a second."""
    speaker = Speaker("en")
    lines = [
        "take the red cross and put it top left",
        "now the uh the blue, no, the yellow u",
        "take the red cross and put it bottom right",
        "put the yellow u in the middle",
    ]
    sound = np.concatenate([speaker.say(s, pause=2.0) for line in lines for s in (line, "yes")])
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        params = Path(folder, "params.yaml")
        params.write_text("/**/table:\n  ros__parameters:\n    rate: 30.0\n    idle_rate: 30.0\n")
        graph = GraphSettings(
            lang="en",
            speech="topic",
            speech_model="tiny",
            params=str(params),
            store=f"{folder}/pacts",
        )
        processes = stack.enter_context(closing(Processes("pactref")))
        processes.start_graph(live_graph(graph))
        client = stack.enter_context(closing(Client("pactref", processes.check)))
        delays = []
        client.subscribe(
            String, "resolution", lambda m: delays.append(time.time() - loads(m.data).time)
        )
        client.wait_ready(processes.running)
        began, sent, block = time.monotonic(), 0, RATE // 20
        for length in (10, seconds / 2, seconds / 2):
            before = {name: usage(p.pid) for name, p in processes.running.items()}
            frames, since = int(client.status_values("detector")["frames"]), time.monotonic()
            delays.clear()
            while time.monotonic() - since < length:
                chunk = sound.take(range(sent, sent := sent + block), mode="wrap")
                client.send("audio", Int16MultiArray(data=array("h", chunk.tobytes())))
                client.pause(began + sent / RATE - time.monotonic())
            span = time.monotonic() - since
            after = {name: usage(p.pid) for name, p in processes.running.items()}
            cores = {name: (after[name] - before[name])[0] / span for name in after}
            rate = (int(client.status_values("detector")["frames"]) - frames) / span
            megabytes = sum(after[name][1] for name in after if name != "table")
            yield Stretch(cores, megabytes, rate, np.median(delays))


def load(seconds):
    parts = ("warming up", "first half", "second half")
    for part, stretch in zip(parts, under_load(seconds), strict=True):
        print(
            f"{part}: {stretch.total_cores:.2f} cores and {stretch.megabytes:.0f} MB without the "
            f"simulated camera, {stretch.frames:.1f} frames/s, "
            f"audio to resolution {stretch.delay * 1000:.1f} ms; "
            + ", ".join(f"{name} {share:.2f}" for name, share in stretch.cores.items())
        )


def start(_):
    records = f"{dumps(table(1))}\n{dumps(Utterance('das rote kreuz'))}\n".encode()
    pactref = str(Path(sys.executable).with_name("pactref"))
    commands = {
        "python -c pass": [sys.executable, "-c", "pass"],
        "python -c 'import numpy'": [sys.executable, "-c", "import numpy"],
        "pactref --help": [pactref, "--help"],
        "pactref resolve, first answer": [pactref, "resolve"],
    }
    # As from a shell: the ROS wheels restart an interpreter that lacks this variable.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("_ROS_WHEELS")}
    times = {name: [] for name in commands}
    for _ in range(11):
        for name, command in commands.items():
            began = time.perf_counter()
            with subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
            ) as run:
                os.write(run.stdin.fileno(), records)
                run.stdout.readline()
                times[name].append(time.perf_counter() - began)
                run.communicate()
    for name, each in times.items():
        print(f"{name}: {np.median(each):.3f} s")


def main():
    parts = {"latency": latency, "load": load, "start": start}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--seconds", type=float, default=60, help="how long the load lasts")
    parser.add_argument("--relay", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.relay:
        return relay(*options.relay)
    for name in options.parts:
        with private_domain():
            parts[name](options.seconds)
    return None


if __name__ == "__main__":
    main()
