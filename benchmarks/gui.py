"""What an open window costs, beside a process that only subscribes to the same topics."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path

from pactref_ros.nodes.client import Client
from pactref_ros.nodes.launcher import Processes, private_domain
from pactref_ros.records import Feedback, Piece, Utterance
from pactref_ros.sim.table import Table

FRAME_RATE = 15
FRAMES_A_WORD = 5
FLOOR = """
import time
from pactref_ros.nodes.gui_bridge import Bridge
bridge = Bridge("pactref")
while True:
    time.sleep(1)
    bridge.take()
"""


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def talk(pieces: tuple[Piece, ...], name: str) -> Iterator[tuple[str, Utterance | Feedback]]:
    """Requests word by word, each followed by its confirmation."""
    for number in count():
        piece = pieces[number % len(pieces)]
        words = f"take uh the {piece.colour} {piece.shape}".lower().split()
        for end in range(1, len(words) + 1):
            text, final = " ".join(words[:end]), end == len(words)
            yield "speech/heard", Utterance(text, f"{name}{number}", final=final)
        yield "feedback", Feedback(piece=piece.id, utterance=f"{name}{number}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=15, help="of each kind of traffic")
    parser.add_argument("--requests", type=int, default=3000, help="for the memory figures")
    options = parser.parse_args()
    scene = Table().scene()
    steps = talk(scene.pieces, "paced")
    with ExitStack() as stack:
        stack.enter_context(private_domain())
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        nodes = stack.enter_context(closing(Processes("pactref")))
        client = stack.enter_context(closing(Client("pactref", nodes.check)))
        nodes.start("disfluency", {"lang": "en"})
        nodes.start("resolver", {"lang": "en", "remember": False})
        pids = []
        for command in (["-m", "pactref_ros", "gui"], ["-c", FLOOR]):
            process = stack.enter_context(subprocess.Popen([sys.executable, *command]))
            stack.callback(process.terminate)
            pids.append(process.pid)
        client.wait(lambda: client.node.count_subscribers("trials") == 2, "the window")
        resolutions = client.collect_records("resolution")
        client.wait_ready(nodes.running)
        client.pause(3)

        for traffic in ("none", "camera", "camera and speech"):
            before, start = [cpu_seconds(pid) for pid in pids], time.monotonic()
            for frame in range(round(options.seconds * FRAME_RATE)):
                if traffic != "none":
                    client.send("scene", scene)
                if "speech" in traffic and frame % FRAMES_A_WORD == 0:
                    client.send(*next(steps))
                client.pause(start + (frame + 1) / FRAME_RATE - time.monotonic())
            wall = time.monotonic() - start
            window, floor = ((cpu_seconds(p) - b) / wall for p, b in zip(pids, before, strict=True))
            print(f"{traffic}: window {window:.1%} of a core, subscribing alone {floor:.1%}")

        steps = talk(scene.pieces, "fast")
        for request in range(1, options.requests + 1):
            resolutions.clear()
            for topic, record in steps:
                client.send(topic, record)
                if topic == "feedback":
                    break
            client.wait(lambda: any(r.final for r in resolutions), "the resolver")
            if request % (options.requests // 4) == 0:
                window, floor = map(megabytes, pids)
                print(f"{request} requests: window {window:.1f} MB, subscribing alone {floor:.1f}")


if __name__ == "__main__":
    main()
