import subprocess
import sys

import numpy as np
import pytest

from pactref_ros.corpus.own import Said, own_dialogues, single_expression
from pactref_ros.errors import UserError
from pactref_ros.language.taggers import Taggers
from pactref_ros.records import Piece, Scene, Utterance, likeliest
from pactref_ros.resolver.paper import PaperModel
from pactref_ros.resolver.paper_equations import bayesian_choice, joint_score, lambda_r
from pactref_ros.resolver.paper_training import experience_pairs, train

TABLE = Scene((Piece("7", {"X": 0.9, "T": 0.1}), Piece("8", "U"), Piece("9", "T"), Piece("cup")))


@pytest.fixture(scope="module")
def model():
    said = [
        Said(pair, "A", n, n, single_expression(text, piece))
        for pair in ("anna", "ben", "cem")
        for n, (text, piece) in enumerate(
            [("the cross", "X"), (f"the {pair}", "U"), (f"the {pair}s", "T")] * 8
        )
    ]
    return train(own_dialogues(said, ()))


@pytest.fixture
def resolver(model):
    resolver = model.resolver("en", Taggers.shipped().mention_finder("en"))
    resolver.see(TABLE)
    return resolver


def read(resolver, text, **options):
    (reading,) = resolver.read(Utterance(text, mention=True), **options)
    return reading


def test_equation_1_lets_a_pact_outweigh_experience():
    p_ex, p_pact, prior = np.log([0.02, 0.01]), np.log([0.01, 0.5]), np.array([0.5, 0.5])
    assert [bayesian_choice(p_ex, p_pact, lam, prior) for lam in (0, 0.1)] == [0, 1]


def test_equation_2_rises_from_nothing_to_lambda():
    assert lambda_r(np.array([0, 3, 6, 60]), 0.1, 6) == pytest.approx([0, 0.05, 0.1, 0.1])


def test_equation_3_mixes_probabilities():
    assert np.exp(joint_score(np.log(0.2), np.log(0.6), np.array(0.25))) == pytest.approx(0.3)


def test_experience_is_five_pairs_as_in_the_authors_runs():
    def pairs(*numbers):
        return tuple(f"pentocv/r{n}" for n in numbers)

    assert experience_pairs(pairs(2, 3, 4, 5, 7, 8)) == pairs(2, 4, 5, 7, 8)
    assert experience_pairs(pairs(1, 2, 4, 5, 7, 8)) == pairs(1, 2, 4, 5, 8)
    assert experience_pairs(pairs(1, 2, 3, 4, 5, 7, 8)) == pairs(1, 2, 4, 5, 8)


def test_pieces_are_known_by_their_shapes_whatever_their_ids(resolver):
    reading = read(resolver, "The cross!")
    assert (likeliest(reading.scores), reading.action) == ("7", "take")
    assert sum(reading.scores.values()) == pytest.approx(1)
    assert read(resolver, "the cross", ruled_out={"7"}).scores["7"] == 0


def test_a_mention_is_found_in_a_sentence(resolver):
    (reading,) = resolver.read(Utterance("please take the cross now"))
    assert (reading.text, likeliest(reading.scores)) == ("the cross", "7")


@pytest.mark.parametrize("piece", ["8", "9"])
def test_a_confirmed_name_is_learnt_and_can_be_taken_back(resolver, piece):
    first = read(resolver, "the cactus")
    lessons = [resolver.confirm(first, piece) for _ in range(3)]
    assert likeliest(read(resolver, "the cactus").scores) == piece
    assert resolver.name_of(piece) == "the cactus"
    for lesson in lessons:
        resolver.retract(lesson)
    assert read(resolver, "the cactus").scores == pytest.approx(first.scores)
    assert resolver.name_of(piece) is None


def test_it_asks_about_twins_and_about_things_it_never_saw(resolver):
    resolver.see(Scene((Piece("a", "X"), Piece("b", "X"))))
    assert read(resolver, "the cross").action == "ask"
    resolver.see(Scene((Piece("cup"),)))
    assert read(resolver, "the cross").nothing_fits


def test_a_saved_model_is_the_same_and_loads_without_sklearn(model, tmp_path):
    model.save(tmp_path)
    assert PaperModel.load(tmp_path) == model
    code = (
        "import sys, pactref_ros.resolver.paper; assert not {'sklearn', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [('"format":1', '"format":2', "newer"), ('"T",', "", "damaged"), ("}", "", "damaged")],
)
def test_a_newer_or_damaged_model_says_so(model, tmp_path, old, new, message):
    model.save(tmp_path)
    file = tmp_path / "paper.json"
    file.write_text(file.read_text().replace(old, new, 1))
    with pytest.raises(UserError, match=message):
        PaperModel.load(tmp_path)
