import pytest
from annotation_files import eaf

from pactref_ros.corpus.pentoref import read_corpus
from pactref_ros.corpus.script import Protocol, answers, script
from pactref_ros.corpus.tracker import tracked_scenes
from pactref_ros.corpus.variants import misheard, repainted
from pactref_ros.corpus.whole import whole_script
from pactref_ros.errors import UserError
from pactref_ros.records import Feedback, Utterance

TIERS = {
    "A-utts": [
        (1, 2, 'zeig <ref id="T">den Baum</ref>'),
        (
            11,
            15,
            '<ref id="X">rotes Ding</ref> vor <ref id="I" piece="landmark">hellblaues Ding</ref>',
        ),
        (21, 22, '{F öh} dreh <ref id="X">es</ref>'),
    ],
    "B-utts": [(12, 13, '<ref id="U">Topf</ref>')],
    "Part": [(0, 10, "1_1_s"), (10, 20, "1_1_b"), (20, 30, "1_2_b")],
}


@pytest.fixture
def dialogue(tmp_path):
    folder = tmp_path / "PENTOCV_PENTOREF/derived_data/transcription_annotation/r1"
    folder.mkdir(parents=True)
    (folder / "r1.eaf").write_text(eaf(TIERS), "utf-8")
    return read_corpus(tmp_path)[0]


def told(records):
    def short(record):
        if isinstance(record, Feedback):
            return record.piece + "?" * record.yes_no
        return (
            record.text + "…" * (not record.final)
            if isinstance(record, Utterance)
            else type(record).__name__
        )

    return " | ".join(map(short, records))


@pytest.mark.parametrize(
    ("protocol", "stream"),
    [
        (Protocol(), "topf | U | rotes ding | X | hellblaues ding | I"),
        (Protocol(feedback="utterance"), "topf | U | rotes ding | hellblaues ding | X | I"),
        (Protocol(feedback="yes-no"), "topf | U? | rotes ding | X? | hellblaues ding | I?"),
        (
            Protocol(anaphors=True, feedback="none"),
            "topf | rotes ding | hellblaues ding | Game | es",
        ),
    ],
)
def test_each_protocol_tells_what_it_says(dialogue, protocol, stream):
    records = list(script(dialogue, protocol))
    assert told(records) == f"Scene | {stream}"
    assert [r.id for r in records if isinstance(r, Utterance)] == list(answers(dialogue, protocol))


def test_a_whole_dialogue_comes_word_by_word_and_speakers_overlap(dialogue):
    assert told(whole_script(dialogue)).endswith(
        "rotes… | rotes ding… | rotes ding vor… | topf | U | rotes ding vor hellblaues… | "
        "rotes ding vor hellblaues ding | X | Game | öh… | öh dreh… | öh dreh es"
    )


def test_repainting_changes_words_and_scene_alike(dialogue):
    _, cross, bar = repainted(dialogue).references()
    colours = {piece.id: piece.colour for piece in cross.turn.scene.pieces}
    assert (cross.expression.text, colours["X"]) == ("blaues ding", "blue")
    assert (bar.expression.text, colours["I"]) == ("hellgrünes ding", "green")
    assert (bar.expression.before, colours["L"]) == ("blaues ding vor", "orange")


def test_mishearing_is_seeded_and_uses_other_words_of_the_corpus(dialogue):
    heard = misheard(dialogue, [dialogue], rate=1)
    assert heard.turns == misheard(dialogue, [dialogue], rate=1).turns
    others = {word for turn in dialogue.turns for word in turn.text.split()} - {"topf"}
    assert next(heard.references()).expression.text in others


def test_missing_tracker_frames_matter_only_when_asked_for(dialogue):
    with pytest.raises(UserError, match="no tracker frames for pentocv/r1"):
        tracked_scenes(dialogue)
