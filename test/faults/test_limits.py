"""Past a limit, the refusal is clear, costs little memory, and the next line is answered."""

import json
import resource
import subprocess
import sys

from talk import TABLE

from pactref_ros.records import MAX_PIECES, MAX_WORDS, dumps

CAP = 1 << 30  # bytes of address space


def test_resolve_refuses_what_is_too_large_and_goes_on(tmp_path):
    many = [
        {"id": str(n), "colour": "red", "x": n / MAX_PIECES, "y": 0.5} for n in range(MAX_PIECES)
    ]
    with (tmp_path / "in").open("wb") as file:
        file.write(b'{"type": "utterance", "text": "')
        file.seek(2 * CAP)  # one endless line, as a sparse file
        for record in (
            {"type": "utterance", "text": "red " * (MAX_WORDS + 1)},
            {"type": "utterance", "text": "r" * 1_000_000},
            {"type": "scene", "pieces": [*many, {"id": "one more"}]},
            {"type": "scene", "pieces": many},
            {"type": "utterance", "text": "the red one left of " * (MAX_WORDS // 5)},
            json.loads(dumps(TABLE)),
            {"type": "utterance", "text": "the red cross"},
        ):
            file.write(b"\n" + json.dumps(record).encode())
    with (tmp_path / "in").open("rb") as lines:
        done = subprocess.run(
            [sys.executable, "-m", "pactref_ros", "resolve", "--lang=en"],
            stdin=lines,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
        )
    causes = ["4000000 bytes", "1000 words", "20000 characters", "length <= 1000"]
    errors = done.stderr.splitlines()
    assert all(cause in line for cause, line in zip(causes, errors, strict=True)), errors
    assert [json.loads(line)["piece"] for line in done.stdout.splitlines()][1:] == ["X"]
    assert done.returncode == 2
