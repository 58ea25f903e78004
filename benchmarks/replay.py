"""Every PENTO-CV dialogue as a full bag through the real nodes, beside the same records offline.

python benchmarks/replay.py ROOT [--models FOLDER] [PAIR...]
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pactref_ros.bags.playlist import playlist
from pactref_ros.bags.reader import Bag
from pactref_ros.bags.score import Score
from pactref_ros.dialogue.offline import resolve_all
from pactref_ros.records import loads
from pactref_ros.resolver.model import Model

BAGS = {
    "expressions": [],
    "expressions, tracked": ["--tracked"],
    "whole": ["--whole"],
    "whole, tracked": ["--whole", "--tracked"],
}


def pactref(*arguments):
    """Its output, and the seconds that it took."""
    began = time.monotonic()
    command = [sys.executable, "-m", "pactref_ros", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout, time.monotonic() - began


def measure(root, pair, model, options, scratch):
    bag, choices = scratch / "bag", scratch / "choices"
    pactref("bag", root, "--pair", pair, "-o", bag, *options)
    output, seconds = pactref("replay", bag, "--model", model, "--json", "--choices", choices)
    began = time.monotonic()
    records = (record for _, record in playlist(Bag(bag), Score()))
    offline = [r.mentions for r in resolve_all(Model.load(model), records, "de") if r.final]
    floor = time.monotonic() - began
    same = offline == [loads(line).mentions for line in choices.read_text().splitlines()]
    minutes = max(at for at, _ in Bag(bag)) / 60
    print(
        f"{minutes:3.0f} min, replayed in {seconds:4.1f} s ({floor:4.1f} s offline), "
        f"{'the same' if same else 'OTHER'} choices"
    )
    return json.loads(output)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root")
    parser.add_argument("pairs", nargs="*", default=[f"r{n}" for n in range(1, 9)])
    parser.add_argument("--models", type=Path, help="keeps the trained models for the next run")
    options = parser.parse_args()
    results = {name: [] for name in BAGS}
    with tempfile.TemporaryDirectory() as folder:
        for pair in options.pairs:
            model = (options.models or Path(folder)) / pair
            if not model.exists():
                pactref("train", options.root, "-o", model, f"--exclude=pentocv/{pair}")
            for name, flags in BAGS.items():
                print(f"{pair} {name:21}", end="", flush=True)
                with tempfile.TemporaryDirectory() as scratch:
                    results[name].append(measure(options.root, pair, model, flags, Path(scratch)))
    for name, figures in results.items():
        references, correct = (sum(f[key] for f in figures) for key in ("references", "correct"))
        f1 = (
            f", mean F1 {sum(f['f1'] for f in figures) / len(figures):.3f}"
            if "f1" in figures[0]
            else ""
        )
        print(f"{name:21}{references} references, {correct / references:.1%} right{f1}")


if __name__ == "__main__":
    main()
