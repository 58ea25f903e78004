import json

import pytest

from pactref_ros.records import loads


@pytest.fixture
def replay(pactref, tmp_path):
    """`pactref replay`: its figures, and its choices."""

    def run(bag, *options):
        file = tmp_path / "choices.jsonl"
        figures = json.loads(pactref("replay", bag, "--json", "--choices", file, *options).stdout)
        return figures, [loads(line) for line in file.read_text().splitlines()]

    return run
