"""The analyses of invented names, on dialogues short enough to count by eye."""

import pytest

from pactref_ros.corpus.types import Dialogue, Expression, Turn
from pactref_ros.evaluation.novelty import tables
from pactref_ros.language.novelty import Novelty
from pactref_ros.records import Piece, Scene

SCENE = Scene((Piece("a"), Piece("b")))


def dialogue(name, *said):
    turns = (Turn("A", 0, 0, (), (Expression(text, piece),), SCENE) for text, piece in said)
    return Dialogue(f"own/{name}", tuple(turns))


def rows(*dialogues):
    return [table.rows for table in tables({"own": dialogues}, Novelty("en"), "en")]


def test_types_recurrence_and_convergence():
    anna = dialogue(
        "anna",
        ("the cat that is dressed up for a party", "a"),
        ("the party cat", "a"),
        ("the party cat", "a"),
        ("the greyish one", "b"),
    )
    ben = dialogue("ben", ("the party cat", "b"), ("the one that I had before", "b"))
    types, commonest, convergence = rows(anna, ben)
    by_type = {row[1]: row[2:] for row in types}
    assert by_type["2-noun"] == (3, 1, 2, 50.0, 50.0, 50.0, "party cat")
    assert by_type["affixed"] == (1, 1, 0, None, None, None, "greyish")
    assert commonest[0][1:3] == ("party cat", "2-noun")
    assert commonest[0][4:] == pytest.approx((3, 2, 200 / 3, 200 / 3))
    assert convergence == [("own", 2, 6.0, 4.5, 50.0, 50.0, 2, 50.0)]


def test_a_corpus_without_innovations_or_repeats():
    types, commonest, convergence = rows(dialogue("anna", ("the cat", "a")))
    assert {row[2] for row in types} == {0}
    assert commonest == convergence == []
