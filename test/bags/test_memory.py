import subprocess
import sys

import pytest
from talk import TABLE

from pactref_ros.bags.contents import FORMAT, TRUTH, About, Truth
from pactref_ros.bags.writer import BagWriter
from pactref_ros.records import Feedback, Utterance

# From a small process of its own, since a child's peak starts at its parent's size.
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
)


def peak_megabytes(path, storage, utterances):
    with BagWriter(path, About(FORMAT, lang="en"), storage) as bag:
        for n in range(utterances):
            piece = TABLE.pieces[n % len(TABLE.pieces)]
            bag.record(n, TABLE)
            bag.json(n, TRUTH, Truth(str(n), (piece.id,)))
            bag.record(n, Utterance(f"the {piece.colour} {piece.shape}", str(n)))
            bag.record(n, Feedback(piece=piece.id, utterance=str(n)))
    replay = [sys.executable, "-m", "pactref_ros", "replay", path, "--json"]
    figures, peak = subprocess.check_output([sys.executable, "-c", PEAK, *replay]).splitlines()
    assert f'"correct": {utterances},'.encode() in figures
    print(storage, utterances, "utterances:", round(float(peak)), "MB")
    return float(peak)


@pytest.mark.slow
@pytest.mark.parametrize("storage", ["sqlite3", "mcap"])
def test_the_largest_process_of_a_replay_does_not_grow_with_the_bag(tmp_path, storage):
    short, long = (peak_megabytes(tmp_path / str(n), storage, n) for n in (3000, 30_000))
    assert long < short * 1.05
