import csv
import json
from contextlib import closing

import pytest

from pactref_ros.cli.main import main
from pactref_ros.resolver.store import PactStore, Row, default_store

ROWS = [
    Row("Anna", "der grüne kaktus", "1", "W", "green"),
    Row("Anna", "der grüne kaktus", "7", "W", "green"),
    Row("Ben'; --", '=SUM(1), "so"\x1b[2J', "mug", None, None),
]


@pytest.fixture
def pacts(capsys):
    with closing(PactStore(default_store())) as store:
        for row in ROWS:
            store.add(row, "")

    def run(*arguments, status=0):
        assert main(["pacts", *arguments]) == status
        captured = capsys.readouterr()
        return (captured.err if status else captured.out).splitlines()

    return run


def test_list_counts_each_expression(pacts):
    assert pacts("list", "anna")[1].split() == "Anna green W 2 der grüne kaktus".split()  # noqa: SIM905
    assert len(pacts()) == 3
    assert "\x1b" not in pacts()[2]


def test_export_keeps_text_as_text(pacts):
    assert [json.loads(line)["text"] for line in pacts("export")] == [row.text for row in ROWS]
    assert list(csv.DictReader(pacts("export", "--csv")))[2]["text"] == "'" + ROWS[2].text


def test_delete_leaves_no_trace_and_spares_the_others(pacts):
    pacts("delete", "ANNA")
    assert [json.loads(line)["partner"] for line in pacts("export")] == ["Ben'; --"]
    assert b"kaktus" not in default_store().read_bytes()
    pacts("delete", "--all")
    assert pacts("export") == []


def test_delete_one_expression(pacts):
    pacts("delete", "--all", "--text", "der grüne kaktus")
    assert len(pacts("export")) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["delete"], "whose"),
        (["delete", "carl"], "carl"),
        (["delete", ""], "no pacts"),
        (["delete", "anna", "--text", "das kreuz"], "not among"),
        (["--store", "missing.sqlite"], "no store"),
    ],
)
def test_mistakes_get_one_line_and_delete_nothing(pacts, arguments, cause):
    (line,) = pacts(*arguments, status=2)
    assert cause in line
    assert len(pacts("export")) == 3
