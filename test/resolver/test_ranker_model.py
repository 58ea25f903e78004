"""Training, the model's file, a third language, and input that nobody planned for."""

import json
import math

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ranker_table import TWELVE, Talk, ranker, shipped

from pactref_ros.corpus.pentoref import read_corpus
from pactref_ros.corpus.types import Dialogue, Expression, Turn
from pactref_ros.corpus.variants import repainted
from pactref_ros.errors import UserError
from pactref_ros.records import Piece, Scene, Utterance
from pactref_ros.resolver.lexicon import lexicon
from pactref_ros.resolver.partners import PartnerResolver
from pactref_ros.resolver.ranker import RankerModel
from pactref_ros.resolver.ranker_training import train


def dialogue(name, scene, *said):
    turns = (
        Turn("A", 5.0 * i, 5.0 * i + 1, (), (Expression(text, piece),), scene)
        for i, (text, piece) in enumerate(said)
    )
    return Dialogue(f"own/{name}", tuple(turns))


def best(model, text, scene=TWELVE):
    talk = Talk(scene, resolver=model.resolver("de", None))
    talk.say(text)
    return talk.best


def test_a_word_is_learned_from_the_given_dialogues_alone(tmp_path):
    said = [("das huhn", "Y"), ("das kreuz", "X")] * 5
    train([dialogue(name, TWELVE, *said) for name in "ab"]).save(tmp_path)
    model = RankerModel.load(tmp_path)
    assert best(model, "das huhn") == "Y"
    assert set(model.counts.uses["clear"]) == {"word", "shape", "shape:cross", "de:huhn"}


def test_one_dialogue_about_objects_without_looks_is_enough():
    scene = Scene((Piece("a"), Piece("b")))
    model = train([dialogue("a", scene, ("die tasse", "a"), ("der löffel", "b"))])
    assert best(model, "das rote kreuz") == "X"


def test_nothing_to_train_on():
    with pytest.raises(UserError, match="nothing to train on"):
        train([dialogue("a", TWELVE)])


def test_a_part_can_be_left_out():
    model = train([dialogue("a", TWELVE, ("das kreuz", "X"))], without={"experience"})
    talk = Talk(TWELVE, resolver=model.resolver("de", None))
    talk.say("das kreuz")
    assert set(talk.reading.evidence["parts"]["experience"].values()) == {0}


def test_a_pair_that_was_not_trained_on_in_other_colours(pentoref):
    *others, tested = read_corpus(pentoref, only=["pentocv/r1", "pentocv/r2", "pentocv/r4"])
    tested = repainted(tested)
    talk = Talk(tested.turns[0].scene, resolver=train(others).resolver("de", None))
    right = []
    for reference in tested.references():
        talk.say(reference.expression.text, time=reference.turn.end)
        right.append(talk.best == reference.piece)
        talk.resolver.confirm(talk.reading, reference.piece)
    assert sum(right) / len(right) > 0.9


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda stored: {"format": 99}, "newer"),
        (lambda stored: [], "damaged"),
        (lambda stored: stored | {"weights": {}}, "damaged"),
        (lambda stored: stored | {"experience": {"uses": {"clear": {}}}}, "damaged"),
        (lambda stored: stored | {"experience": {"tints": {"red": [[9.0]]}}}, "damaged"),
    ],
)
def test_a_model_that_cannot_be_read(tmp_path, change, message):
    shipped()[0].save(tmp_path)
    file = tmp_path / "ranker.json"
    file.write_text(json.dumps(change(json.loads(file.read_text()))))
    with pytest.raises(UserError, match=message):
        RankerModel.load(tmp_path)


@pytest.fixture
def language(monkeypatch):
    """Makes a `[grounding]` table the one that any language has."""

    def use(table):
        monkeypatch.setattr(
            "pactref_ros.resolver.lexicon.section",
            lambda lang, name, form: msgspec.toml.decode(table, type=form),
        )
        monkeypatch.setattr("pactref_ros.language.formation.section", lambda _, __, form: form())

    yield use
    lexicon.cache_clear()


def test_a_third_language_needs_only_its_words(language):
    language('endings = "e"\ncolour = { green = "groen" }\nshape = { stairs = "trap" }')
    assert Talk(TWELVE, resolver=shipped()[0].resolver("nl", None)).say("de groene trap") == "W"


def test_an_unknown_concept_in_a_language_is_named(language):
    language('colour = { greeen = "groen" }')
    with pytest.raises(UserError, match="greeen"):
        lexicon("nl")


def test_a_request_is_found_at_either_end_of_a_monologue():
    chatter = " so well okay" * 200
    for text in ("take the red cross" + chatter, chatter + " take the red cross"):
        assert Talk(TWELVE).say(text) == "X"


WORDS = (
    "the a it not other same red blue light cross T cactus one left rightmost second middle corner "
    "of above between next to far from with and or is put take on which to its left"
)
PIECES = st.builds(
    Piece,
    id=st.sampled_from("abcde"),
    shape=st.sampled_from([None, "X", "T", "cactus", {"X": 0.5, "T": 0.5}, {}]),
    colour=st.sampled_from([None, "red", "Blue", "teal", {"red": 0.6, "grey": 0.4}]),
    rgb=st.sampled_from([None, (0, 0, 0), (255, 0, 0)]),
    x=st.sampled_from([None, 0.0, 0.5, -3.0, 1e300]),
    y=st.sampled_from([None, 0.5, 1.0]),
    visible=st.booleans(),
)
STEPS = st.tuples(
    st.lists(PIECES, max_size=5, unique_by=lambda piece: piece.id),
    st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join),
    st.booleans(),
    st.sampled_from(["confirm", "reject"]),
    st.booleans(),
)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(st.lists(STEPS, max_size=4))
def test_any_words_on_any_table_give_probabilities(steps):
    resolver = PartnerResolver(lambda: ranker("en"), None)
    for pieces, text, mention, feedback, undo in steps:
        resolver.see(Scene(tuple(pieces)))
        readings = resolver.read(Utterance(text, mention=mention), {"a"})
        resolver.hear(readings)
        assert sum(reading.target for reading in readings) == (mention or bool(readings))
        for reading in readings:
            json.dumps(reading.evidence, allow_nan=False)
            candidates = {piece.id for piece in pieces} - ({"a"} if reading.target else set())
            assert math.isclose(sum(reading.scores.values()), bool(candidates))
            lesson = getattr(resolver, feedback)(reading, "b")
            if undo:
                resolver.retract(lesson)
