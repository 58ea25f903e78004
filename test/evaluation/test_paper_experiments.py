import pytest

from pactref_ros.corpus.pentoref import read_corpus
from pactref_ros.corpus.script import script
from pactref_ros.dialogue.offline import resolve_all
from pactref_ros.evaluation import paper
from pactref_ros.evaluation.folds import CROSS_VALIDATION, PAPER_PAIRS, PAPER_TEST_PAIR, TEST, folds
from pactref_ros.evaluation.paper import PACT, RETRAIN, STATIC, drawn, measure
from pactref_ros.evaluation.study import Study
from pactref_ros.resolver.model import Model
from pactref_ros.resolver.model_training import train_model
from pactref_ros.resolver.paper_equations import Hyperparameters

*VALIDATION, FINAL = folds(PAPER_PAIRS, [PAPER_TEST_PAIR])
SPLITS = {CROSS_VALIDATION: VALIDATION, TEST: [FINAL]}
slow = pytest.mark.slow


@pytest.fixture(scope="module")
def pairs(pentoref):
    return read_corpus(pentoref, only=["pentocv"])


def test_no_fold_trains_on_what_it_tests_or_on_the_test_pair():
    assert len(VALIDATION) == 7
    for fold in [*VALIDATION, FINAL, *drawn(VALIDATION, 3, 0)]:
        assert not {*fold.tested, PAPER_TEST_PAIR} & set(fold.training)


@pytest.mark.parametrize(
    ("split", "name"),
    [
        *((split, name) for split in SPLITS for name in (PACT, STATIC)),
        (TEST, RETRAIN),
        pytest.param(CROSS_VALIDATION, RETRAIN, marks=slow),
    ],
)
def test_table_1_is_within_a_point_of_the_published_one(pairs, split, name):
    marks = measure(paper.SYSTEMS[name], pairs, SPLITS[split], Hyperparameters())
    published = float(paper.PUBLISHED_TABLE_1[split][name].strip(" *"))
    assert 100 * marks.accuracy == pytest.approx(published, abs=1)


@pytest.mark.parametrize("name", [PACT, STATIC, pytest.param(RETRAIN, marks=slow)])
def test_table_2_is_within_three_points_on_the_papers_draw(pairs, name):
    measured = [
        100 * measure(paper.SYSTEMS[name], pairs, drawn(VALIDATION, n, None), settings).accuracy
        for n, settings in paper.EXPERIMENT_2_SETTINGS.items()
    ]
    assert measured == pytest.approx(paper.PUBLISHED_TABLE_2[CROSS_VALIDATION][name], abs=3)


@pytest.mark.parametrize(
    "settings", [Hyperparameters(), Hyperparameters(n_ex=2, n_pact=3, lam=0.5)]
)
def test_the_conversation_makes_the_very_choices_of_table_1(pairs, settings):
    study = Study(pairs, methods=("paper",), held_out=(PAPER_TEST_PAIR,), settings=settings)
    chosen = {}
    for outcome in (outcome for run in study.runs for outcome in run.outcomes):
        chosen.setdefault(outcome.dialogue, []).append(outcome.chosen)
    assert chosen == measure(paper.pact, pairs, [*VALIDATION, FINAL], settings).chosen


@slow
def test_so_does_a_saved_model_behind_the_disfluency_filter(pairs, tmp_path):
    train_model([d for d in pairs if d.id != PAPER_TEST_PAIR], "paper").save(tmp_path / "model")
    resolutions = resolve_all(Model.load(tmp_path / "model"), script(pairs[5]), "de")
    expected = measure(paper.pact, pairs, [FINAL], Hyperparameters()).chosen[PAPER_TEST_PAIR]
    assert [resolution.piece for resolution in resolutions] == expected
