import shutil
from itertools import islice
from statistics import fmean

import pytest

from pactref_ros import records
from pactref_ros.corpus.pentoref import read_corpus
from pactref_ros.corpus.tracker import tracked_scenes
from pactref_ros.corpus.whole import whole_answers, whole_script, with_scenes
from pactref_ros.errors import UserError


@pytest.fixture(scope="module")
def corpus(pentoref):
    return {dialogue.id: dialogue for dialogue in read_corpus(pentoref)}


def references(corpus, name, **options):
    return [list(d.references(**options)) for d in corpus.values() if d.corpus == name]


def test_the_papers_1899_expressions(corpus):
    assert list(map(len, references(corpus, "pentocv"))) == [100, 170, 265, 285, 143, 258, 352, 326]
    assert sum(map(len, references(corpus, "pentocv", anaphors=True))) == 1899 + 533


@pytest.mark.parametrize(("name", "episodes"), [("take", 728), ("takecv", 805)])
def test_episodes_say_left_and_top_where_their_pieces_are(corpus, name, episodes):
    said = [r for some in references(corpus, name) for r in some]
    assert len(said) >= episodes

    def mean(axis, word, opposite):
        return fmean(
            getattr(piece, axis)
            for r in said
            if word in r.expression.text and opposite not in r.expression.text
            for piece in r.turn.scene.pieces
            if piece.id == r.piece and not r.turn.has_landmark
        )

    assert mean("x", "links", "rechts") < 0.4 < 0.6 < mean("x", "rechts", "links")
    assert mean("y", "oben", "unten") < 0.4 < 0.6 < mean("y", "unten", "oben")


def test_labels_in_the_scene_files_change_nothing(corpus, pentoref, tmp_path):
    data = "TAKECV_PENTOREF/derived_data"
    for part in "transcription_annotation/r1", "multimodal_data/scene_information/r1":
        shutil.copytree(pentoref / data / part, tmp_path / data / part)
    for file in tmp_path.rglob("*.xml"):
        file.write_text(file.read_text().replace('="True"', '="False"'))
    (alone,) = read_corpus(tmp_path)
    assert alone.turns == corpus["takecv/r1"].turns


@pytest.mark.parametrize("name", ["pentocv/r9", "r6", "pento"])
def test_an_exclusion_that_names_no_single_thing_is_an_error(pentoref, name):
    with pytest.raises(UserError, match="no dialogue is called"):
        read_corpus(pentoref, exclude=[name])


def test_exclusions_leave_the_rest(pentoref):
    left = read_corpus(pentoref, only=["pentocv"], exclude=["PentoCV/r6", "take"])
    assert [dialogue.name for dialogue in left] == ["r1", "r2", "r3", "r4", "r5", "r7", "r8"]


def test_a_whole_dialogue_meets_the_trackers_scenes_in_order_of_time(corpus):
    dialogue = corpus["pentocv/r6"]
    stream = list(with_scenes(whole_script(dialogue), islice(tracked_scenes(dialogue), 400)))
    times = [record.time for record in stream]
    assert times == sorted(times)
    assert isinstance(stream[0], records.Scene)
    assert all(records.loads(records.dumps(record)) == record for record in stream[:1000])
    pieces = [p for record in stream if isinstance(record, records.Scene) for p in record.pieces]
    assert 0.7 < fmean(piece.best_shape() == piece.id for piece in pieces) < 1
    told = {r.utterance for r in stream if isinstance(r, records.Feedback)}
    assert told == whole_answers(dialogue).keys()
