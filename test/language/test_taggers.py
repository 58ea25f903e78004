from dataclasses import replace

import numpy as np
import pytest

from pactref_ros.corpus.pentoref import read_corpus
from pactref_ros.corpus.types import Dialogue, Token, Turn
from pactref_ros.errors import UserError
from pactref_ros.language.disfluency import DisfluencyFilter
from pactref_ros.language.lexicon import Lexicon, WordsForm
from pactref_ros.language.mentions import MentionFinder
from pactref_ros.language.taggers import Taggers
from pactref_ros.language.training import train
from pactref_ros.records import Scene, Utterance


@pytest.fixture
def saved(tmp_path):
    Taggers.shipped().save(tmp_path)
    return tmp_path / "taggers.npz"


def rewrite(path, **changes):
    with np.load(path) as arrays:
        stored = dict(arrays)
    np.savez(path, **stored | changes)


def test_saving_loses_nothing(saved):
    loaded, shipped = Taggers.load(saved.parent), Taggers.shipped()
    assert np.array_equal(loaded.repairs.hidden, shipped.repairs.hidden)
    assert np.array_equal(loaded.mentions.features, shipped.mentions.features)


def test_a_newer_format_is_named(saved):
    rewrite(saved, format=99)
    with pytest.raises(UserError, match="format 99"):
        Taggers.load(saved.parent)


@pytest.mark.parametrize("kept", [0, 3, 5000])
def test_a_file_that_was_cut_short_is_damaged(saved, kept):
    saved.write_bytes(saved.read_bytes()[:kept])
    with pytest.raises(UserError, match="damaged"):
        Taggers.load(saved.parent)


def test_weights_of_the_wrong_shape_are_damaged(saved):
    rewrite(saved, **{"repairs.hidden": np.zeros((3, 3))})
    with pytest.raises(UserError, match="damaged"):
        Taggers.load(saved.parent)


def test_a_folder_without_taggers_is_named(tmp_path):
    with pytest.raises(UserError, match="missing"):
        Taggers.of_model(str(tmp_path))


def test_word_classes_are_enough_for_a_new_language():
    classes = {"determiner": "de het", "colour": "rode blauwe", "shape": "kruis", "action": "pak"}
    dutch = Lexicon(WordsForm("nl", fillers=["eh"], corrections=["nee"], classes=classes))
    said = Utterance("pak eh het het rode nee het blauwe kruis")
    fluent = DisfluencyFilter(Taggers.shipped().repairs, dutch).clean(said).text
    assert fluent == "pak het blauwe kruis"
    assert MentionFinder(Taggers.shipped().mentions, dutch).find(fluent.split()) == [(1, 4)]


def test_dialogues_without_mark_up_teach_nothing_wrong():
    words = tuple(Token(word, mention=0) for word in ["das", "das", "xyzzy", "ist", "gut"])
    turn = Turn("A", 0.0, 1.0, words, (), Scene(()))
    taggers = train([Dialogue("own/anna", tuple(replace(turn, game=n) for n in range(500)))])
    said = Utterance("nimm das das rote nee das blaue Teil")
    assert taggers.disfluency_filter("de").clean(said).text == "nimm das blaue teil"
    assert taggers.mention_finder("de").find(["das", "ist", "gut"]) == []
    assert taggers.mention_finder("de").find(["nimm", "das", "blaue", "teil"]) == [(1, 4)]
    assert not any("xyzzy" in feature for feature in taggers.repairs.features)


def f1(pairs):
    return 2 * sum(right and found for right, found in pairs) / sum(map(sum, pairs))


def test_a_pair_that_training_has_not_seen(pentoref):
    dialogues = read_corpus(pentoref, only=["pentocv"])
    (tested,) = [dialogue for dialogue in dialogues if dialogue.name == "r6"]
    taggers = train(dialogue for dialogue in dialogues if dialogue is not tested)
    disfluency, finder = taggers.disfluency_filter("de"), taggers.mention_finder("de")
    repaired, inside = [], []
    for turn in (turn for turn in tested.turns if turn.phase == "building"):
        tags = disfluency.tag([word.text for word in turn.words])
        for word, tag in zip(turn.words, tags, strict=True):
            repaired.append((word.tag == "repaired", tag == "repaired"))
        fluent = [word for word in turn.words if word.tag == "fluent"]
        spans = finder.find([word.text for word in fluent])
        for n, word in enumerate(fluent):
            inside.append((word.mention is not None, any(a <= n < b for a, b in spans)))
    assert f1(repaired) > 0.55
    assert f1(inside) > 0.86


def test_the_corpus_s_clean_expressions_pass_as_they_are(pentoref):
    disfluency = Taggers.shipped().disfluency_filter("de")
    (dialogue,) = read_corpus(pentoref, only=["pentocv/r6"])
    texts = [reference.expression.text for reference in dialogue.references()]
    assert [disfluency.clean(Utterance(text, mention=True)).text for text in texts] == texts
