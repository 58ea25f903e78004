import argparse

import pytest
from annotation_files import eaf, textgrid

from pactref_ros.cli.corpus_options import add_corpus_options, read_from_options
from pactref_ros.corpus.sources import OwnFiles, read_sources
from pactref_ros.errors import UserError

HEAD = "dialogue,time,speaker,expression,referent\n"
CLEAN = HEAD + 'p1,1.5,A,"the green, tall one",T\np1,62.25,B,the bridge,U\n'
SAID = [("own/p1", 1.5, "A", "the green, tall one", "T"), ("own/p1", 62.25, "B", "the bridge", "U")]


@pytest.fixture
def read(tmp_path):
    def read(text, *flags, name="p1.csv", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        parser = argparse.ArgumentParser()
        add_corpus_options(parser)
        parser.set_defaults(lang="de")
        return read_from_options(parser.parse_args([str(tmp_path / name), *flags]))

    return read


def said(dialogues):
    return [
        (d.id, r.turn.end, r.turn.speaker, r.expression.text, r.piece)
        for d in dialogues
        for r in d.references()
    ]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Study 3, spring\n\n" + CLEAN.replace("\n", "\n,,,,\n\n"),
        "sep=;\nDialogue;TIME;Speaker;Expression;Referent;\n"
        "p1;1,5;A;the green, tall one;T;\nP1;62,25;b;the bridge;u;",
        "referent\texpression\tnotes\tspeaker\tTime (ms)\n"
        "U\tthe bridge\t\tB\t62250\nT\tthe green, tall one\thm\tA\t1500\n",
        CLEAN.replace("1.5", "0:01.5").replace("62.25", "00:01:02.250"),
        CLEAN.replace("time", "time [msec]").replace("1.5", "1500").replace("62.25", "62250"),
        CLEAN.replace("p1,62.25,B", "\uff50\uff11.,62.25,B.").replace(",U", ",U."),
        CLEAN.replace("p1,62", HEAD + "p1,62"),
        CLEAN.replace(",A,", " , A , ").replace("the bridge", "the\u00a0 bridge "),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(read, text):
    assert said(read(text)) == SAID


def test_columns_may_have_other_headings(read):
    text = CLEAN.replace("expression,referent", "Phrase,Piece (gold)")
    assert (
        said(read(text, "--column", "expression=phrase", "--column", "referent=Piece (gold)"))
        == SAID
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("referent", "piece"), "line 1: no column is called 'referent'.*--column"),
        (CLEAN.replace("speaker", "Time"), "line 1: two columns are called 'time'"),
        (CLEAN.replace('"', ""), "line 2: more cells than headings"),
        (CLEAN.replace('one"', "one"), "line 2: unbalanced quotes"),
        (CLEAN.replace("62.25", "soon"), "line 3: the time 'soon'"),
        (CLEAN.replace("time", "time (frames)"), "line 2: the time's unit 'frames' is unknown"),
        (CLEAN.replace("62.25", ""), "line 3: the time is empty"),
        (CLEAN.replace("p1,62", ",62"), "line 3: the dialogue is empty"),
        (CLEAN.replace("62.25", '"62,25"'), "line 3: .*does not fit the decimal mark"),
        ("time;expression;referent\n900;a;T\n1.250;b;U\n", "line 3: .*decimals or thousands"),
        (HEAD, "has no expression"),
        ("", "line 1: no column"),
    ],
)
def test_what_is_unclear_is_named_with_its_file_and_line(read, text, message):
    with pytest.raises(UserError, match=f"p1.csv.*{message}"):
        read(text)


def test_an_option_settles_the_decimal_mark(read):
    text = "time;expression;referent\n900;a;T\n1.250;b;U\n"
    assert [row[1] for row in said(read(text, "--decimal", "comma"))] == [900, 1250]
    assert [row[1] for row in said(read(text, "--decimal", "point"))] == [1.25, 900]


def test_another_encoding_is_refused_rather_than_misread(read):
    with pytest.raises(UserError, match=r"line 3: not UTF-8"):
        read(CLEAN.replace("bridge", "brücke"), encoding="cp1252")


def test_skipped_rows_are_counted_and_shown(read, caplog):
    (dialogue,) = read(CLEAN + 'p1,70,A,hm,NA\np1,71,A,,U\np1,72,A,both,"T,U"\n')
    assert said([dialogue]) == SAID
    assert len(dialogue.skipped) == 3
    assert "skipped 2: expression without a single referent" in caplog.text
    assert "line 5" in caplog.text


@pytest.mark.parametrize("referent", ["T+U", "T U", "t / u", "."])
def test_a_list_of_letters_is_no_candidate_and_takes_nobodys_shape(read, referent):
    (dialogue,) = read(CLEAN + f"p1,70,A,both,{referent}\n")
    assert [piece.shape for piece in dialogue.turns[0].scene.pieces] == ["T", "U"]
    assert dialogue.skipped == ("expression without a single referent",)


def test_a_folder_is_read_without_its_hidden_copies_and_names_what_it_leaves(tmp_path, caplog):
    for name in ("p1.csv", ".ipynb_checkpoints/p1.csv", "out/outcomes.csv", "out/report.html"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(CLEAN)
    (tmp_path / "p2.xlsx").touch()
    assert said(read_sources([tmp_path], OwnFiles())) == SAID
    assert "p2.xlsx" in caplog.text


def test_objects_need_no_shape_and_letters_are_shapes_only_in_a_set_of_them(read):
    (cups,) = read("expression,referent,colour\nmy cup,Cup,Red\nthe other,T,\nthe mug,cup,\n")
    assert [(p.id, p.shape, p.colour) for p in cups.turns[0].scene.pieces] == [
        ("Cup", None, "red"),
        ("T", None, None),
    ]
    assert [p.shape for p in read(CLEAN)[0].turns[0].scene.pieces] == ["T", "U"]


def test_an_excluded_dialogue_leaves_no_trace(read):
    (kept,) = read(CLEAN + "P2,1,A,the cross,X\n", "--exclude", "p2")
    assert kept.turns == read(CLEAN)[0].turns


def test_a_scene_file_gives_the_candidates(read, tmp_path):
    scene = tmp_path / "scene.json"
    scene.write_text(
        '{"type": "scene", "pieces": [{"id": "T"}, {"id": "U"}, {"id": "never named"}]}'
    )
    assert len(read(CLEAN, "--scene", str(scene))[0].turns[0].scene.pieces) == 3
    with pytest.raises(UserError, match="'X' is not a piece of the given scene"):
        read(CLEAN + "p1,70,A,the cross,X\n", "--scene", str(scene))


FORMATS = pytest.mark.parametrize(("write", "name"), [(eaf, "p1.eaf"), (textgrid, "p1.TextGrid")])


@FORMATS
def test_named_tiers_give_expressions_and_referents(read, write, name):
    tiers = {
        "A": [(0, 1.5, "the green, tall one"), (5, 6, "well")],
        "B": [(60, 62.25, "the bridge")],
        "Gold": [(0.1, 1.6, "T"), (30, 31, "X"), (60, 62.25, "u")],
    }
    dialogues = read(
        write(tiers), "--tier", "A", "--tier", "B", "--referent-tier", "gold", name=name
    )
    assert said(dialogues) == SAID
    assert dialogues[0].skipped == (
        "expression without a single referent",
        "referent without an expression",
    )
    with pytest.raises(UserError, match=r"no tier is called 'C'; it has \['A', 'B', 'Gold'\]"):
        read(write(tiers), "--tier", "C", name=name)


@FORMATS
def test_tiers_with_mark_up_are_found_by_themselves(read, write, name):
    tiers = {
        "B": [(60, 62.25, 'now <ref id="U">(the + the) bridge</ref>')],
        "notes": [(0, 1, "hm")],
    }
    assert said(read(write(tiers), name=name)) == SAID[1:]
