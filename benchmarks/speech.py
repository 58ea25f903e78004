"""What the asr node costs beside a bare Vosk loop, and how early the right choice is published.

The speech is synthetic. Linux only.
"""

import argparse
import ctypes
import json
import statistics
import subprocess
import sys
import tempfile
import time
from array import array
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

import numpy as np
import rclpy
import soundfile
import vosk
from std_msgs.msg import Int16MultiArray, String

from pactref_ros import records
from pactref_ros.nodes.client import Client
from pactref_ros.nodes.launcher import Processes, private_domain
from pactref_ros.sim.speaker import Speaker
from pactref_ros.speech.audio import BLOCK, BLOCK_SECONDS, RATE, Samples
from pactref_ros.speech.models import find_model
from pactref_ros.speech.settings import TINY, TOPIC, AsrSettings

COLOURS = {
    "F": "grey", "I": "blue", "L": "orange", "N": "purple", "P": "pink", "T": "green",
    "U": "yellow", "V": "blue", "W": "green", "X": "red", "Y": "brown", "Z": "blue",
}  # fmt: skip
REQUESTS = [
    ("nimm das rote kreuz", "X"),
    ("jetzt das grüne w", "W"),
    ("dann bitte das blaue z", "Z"),
    ("gib mir das gelbe u", "U"),
    ("nimm das äh das rote, nee, das grüne t", "T"),
    ("das blaue v", "V"),
    ("nimm den blauen balken", "I"),
    ("und dann das orange l", "L"),
    ("jetzt ähm das lila teil", "N"),
    ("nimm das braune y und leg es oben links hin", "Y"),
    ("das graue f bitte", "F"),
    ("als nächstes das rosa p", "P"),
]


@contextmanager
def graph(**nodes: dict[str, object]) -> Iterator[tuple[Client, Processes]]:
    with private_domain(), closing(Processes("pactref")) as processes:
        for name, parameters in nodes.items():
            processes.start(name, parameters, "--log-level", "warn")
        with closing(Client("pactref", processes.check)) as client:
            client.wait_ready(nodes)
            yield client, processes


def cpu_seconds(process: subprocess.Popen[bytes]) -> float:
    """Of all its threads, those of DDS included."""
    clock = ctypes.c_int()
    ctypes.CDLL(None).clock_getcpuclockid(process.pid, ctypes.byref(clock))
    return time.clock_gettime(clock.value)


class BareLoop:
    """The loop of Vosk's own examples, and the CPU time that it has taken."""

    def __init__(self, model: str) -> None:
        vosk.SetLogLevel(-1)
        folder = find_model(AsrSettings(source=TOPIC, speech_model=model))
        self._recogniser = vosk.KaldiRecognizer(vosk.Model(str(folder)), RATE)
        self.seconds = 0.0

    def hear(self, block: Samples) -> dict[str, str]:
        began = time.thread_time()
        ended = self._recogniser.AcceptWaveform(block.tobytes())
        heard = json.loads(self._recogniser.Result() if ended else self._recogniser.PartialResult())
        self.seconds += time.thread_time() - began
        return heard


def plain_node(model: str) -> None:
    """The same loop as the least node that could be written: it publishes what has changed."""
    rclpy.init()
    node, bare = rclpy.create_node("plain", namespace="pactref"), BareLoop(model)
    publisher, last = node.create_publisher(String, "plain", 10), {}

    def hear(message: Int16MultiArray) -> None:
        nonlocal last
        if (heard := bare.hear(message.data)) != last:
            publisher.publish(String(data=json.dumps(last := heard)))

    node.create_subscription(Int16MultiArray, "audio", hear, 100)
    rclpy.spin(node)


def blocks(samples: Samples) -> list[Samples]:
    return np.split(samples, range(BLOCK, len(samples), BLOCK))


def paced(client: Client, samples: Samples) -> Iterator[Samples]:
    """Publishes each block when a microphone would."""
    began = time.monotonic()
    for number, block in enumerate(blocks(samples), 1):
        client.pause(began + number * BLOCK_SECONDS - time.monotonic())
        client.send("audio", Int16MultiArray(data=array("h", block.tobytes())))
        yield block


def talk(seconds: float, pause: float) -> Samples:
    """Requests with `pause` seconds between them, over faint hiss."""
    speaker = Speaker("de")
    once = np.concatenate([speaker.say(text, pause) for text, _ in REQUESTS])
    samples = np.resize(once, round(seconds * RATE))
    return samples + np.random.default_rng(0).normal(0, 10, len(samples)).astype(np.int16)


def file_cost(model: str, samples: Samples) -> tuple[float, ...]:
    bare = BareLoop(model)
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        soundfile.write(file.name, samples, RATE)
        asr = {"source": file.name, "speech_model": model, "realtime": False}
        with graph(asr=asr) as (client, processes):
            before = cpu_seconds(processes.running["asr"])
            client.collect(String, "speech/heard")  # the file waits for a subscriber
            for block in blocks(samples):  # meanwhile, so that both meet the same load
                bare.hear(block)
            client.wait(lambda: "ended" in client.status("asr").message, "the file", 3600)
            return cpu_seconds(processes.running["asr"]) - before, bare.seconds


def live_cost(model: str, samples: Samples) -> tuple[float, ...]:
    bare = BareLoop(model)
    with ExitStack() as stack:
        client, processes = stack.enter_context(graph(asr={"source": TOPIC, "speech_model": model}))
        command = [sys.executable, __file__, "--plain-node", "--speech-model", model]
        plain = stack.enter_context(subprocess.Popen(command))
        stack.callback(plain.kill)
        client.collect(String, "speech/heard")
        client.collect(String, "plain")
        client.wait(lambda: client.node.count_subscribers("audio") == 2, "the plain node")
        client.send("audio", Int16MultiArray())
        nodes = processes.running["asr"], plain
        before = list(map(cpu_seconds, nodes))
        for block in paced(client, samples):
            bare.hear(block)
        ours, theirs = (cpu_seconds(node) - cpu for node, cpu in zip(nodes, before, strict=True))
        return ours, bare.seconds, theirs


def report_cost(model: str, file_seconds: float, live_seconds: float) -> None:
    print("CPU ms for each second of audio: node, bare Vosk loop (ratio), plain node (ratio)")
    for name, cost, seconds in [
        ("file", file_cost, file_seconds),
        ("live", live_cost, live_seconds),
    ]:
        for pause in (1.0, 5.0):
            node, *others = (1000 * cpu / seconds for cpu in cost(model, talk(seconds, pause)))
            beside = ", ".join(f"{other:.1f} ({node / other:.2f})" for other in others)
            print(f"  {name}, pauses of {pause:g} s: {node:.1f}, {beside}", flush=True)


def report_lead(model: str) -> None:
    """From the first resolution that is right and stays so, to the final on `speech/heard`."""
    speaker = Speaker("de")
    table = records.Scene(tuple(records.Piece(s, s, colour) for s, colour in COLOURS.items()))
    asr: dict[str, object] = {"source": TOPIC, "speech_model": model}
    arrivals: list[tuple[float, records.Record]] = []
    leads = []
    with graph(asr=asr, disfluency={}, resolver={}) as (client, processes):
        for topic in ("speech/heard", "resolution"):
            client.subscribe(
                String, topic, lambda m: arrivals.append((time.monotonic(), records.loads(m.data)))
            )
        client.wait_ready(processes.running)
        client.send("scene", table)
        for text, piece in REQUESTS:
            client.send("control", records.Game())
            arrivals.clear()
            for _ in paced(client, speaker.say(text, pause=1.5)):
                pass
            final = max(t for t, r in arrivals if isinstance(r, records.Utterance) and r.final)
            right_since = None
            for moment, record in arrivals:
                if isinstance(record, records.Resolution):
                    right_since = (right_since or moment) if record.piece == piece else None
            leads.append(final - right_since if right_since else -np.inf)
    print(
        f"seconds from the right choice to Vosk's final: median {statistics.median(leads):.2f}, "
        f"least {min(leads):.2f}; right in {np.isfinite(leads).sum()} of {len(leads)} requests"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speech-model", default=TINY, help="A German model's folder.")
    parser.add_argument("--file-seconds", type=float, default=600)
    parser.add_argument("--live-seconds", type=float, default=30)
    parser.add_argument("--only", choices=["cost", "lead"])
    parser.add_argument("--plain-node", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.plain_node:
        plain_node(options.speech_model)
    if options.only != "lead":
        report_cost(options.speech_model, options.file_seconds, options.live_seconds)
    if options.only != "cost":
        report_lead(options.speech_model)


if __name__ == "__main__":
    main()
