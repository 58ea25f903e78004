"""Picks with corrections, and the time to a halt, through all nodes on the simulated table.

The halt is timed where it ends: at the jog cancel that reaches an emulated GRBL board.
"""

import argparse
import os
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
from std_msgs.msg import Bool

from pactref_ros.nodes.homing import home, release

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "test"))

from arm_partner import PATIENT, QUICK, Partner, all_nodes, name
from grbl_board import Board
from ros_graph import running_graph

NEVER = 2.0  # seconds counted for a halt that brings no jog cancel
FLOOR = "`stop` true (one hop: the floor)"
HALTS = {
    FLOOR: ("stop", Bool(data=True)),
    'typed "stop"': ("text", "stop"),
    "`confirm` false": ("confirm", Bool(data=False)),
    'typed "no"': ("text", "no"),
}


def picks(folder: Path, count: int, seed: int) -> list[str]:
    with running_graph(folder) as graph:
        partner = Partner(graph)
        graph.start(**all_nodes(**QUICK))
        outcomes = Counter(partner.picks(count, seed))
    kinds = dict.fromkeys(kind for kind, _ in outcomes)
    return [
        *(f"{k:12} {outcomes[k, True]} of {outcomes[k, True] + outcomes[k, False]}" for k in kinds),
        f"{len(partner.outside_the_limits())} of {len(partner.path)} positions outside the limits",
    ]


def halts(folder: Path, count: int, seed: int) -> list[str]:
    chance = random.Random(seed)
    times: dict[str, list[float]] = {kind: [] for kind in HALTS}
    loads = []
    with Board.over_the_simulated_table().running() as board, running_graph(folder) as graph:
        partner = Partner(graph)
        for topic, message in HALTS.values():
            if not isinstance(message, str):
                graph.publisher(type(message), topic)
        nodes = all_nodes(board.calibration(folder), backend="grbl", port=board.port, **PATIENT)
        graph.start(**{**nodes, "table": {"rate": 30.0, "idle_rate": 30.0}})
        partner.wait_for("halted: not homed")
        home(graph)
        release(graph)
        partner.wait_until_ready()
        began, frames = time.monotonic(), int(graph.status_values("detector")["frames"])
        for _ in range(count):
            for kind, (topic, message) in HALTS.items():
                partner.ask(f"take {name('T' if board.joints.x < 0.24 else 'F')}")
                graph.wait(lambda: board.state == "Jog", "the gantry to move")
                graph.pause(chance.uniform(0.05, 0.12))
                board.cancels.clear()
                sent = time.monotonic()
                graph.send(topic, message)
                while not board.cancels and time.monotonic() - sent < NEVER:
                    time.sleep(0.05)  # spinning here would keep the board's thread waiting
                times[kind].append(1000 * (board.cancels[0] - sent if board.cancels else NEVER))
                if not board.cancels:
                    print(
                        f"no cancel after {kind}: the board is {board.state}, arm {partner.state}"
                    )
                graph.pause(0.05)
                graph.send("stop", Bool(data=False))
            loads.append(os.getloadavg()[0])
        frames = int(graph.status_values("detector")["frames"]) - frames
        rate = frames / (time.monotonic() - began)
    lines = [f"{'ms to the jog cancel':34} median     95%     99%   worst  median/floor"]
    for kind, values in times.items():
        figures = "".join(f"{v:8.1f}" for v in np.percentile(values, (50, 95, 99, 100)))
        lines.append(f"{kind:33}{figures}{np.median(values) / np.median(times[FLOOR]):8.1f}")
    load = f"load {np.mean(loads):.1f} on {os.cpu_count()} cores"
    return [*lines, f"{count} of each, {rate:.0f} frames a second, {load}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--picks", type=int, default=50)
    parser.add_argument("--halts", type=int, default=200, help="of each kind")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for measure, count in ((picks, options.picks), (halts, options.halts)):
        if count:
            with tempfile.TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
                lines = measure(Path(folder), count, options.seed)
            print(*lines, sep="\n")


if __name__ == "__main__":
    main()
