import csv
import json

import pytest
from annotation_files import naming_table

from pactref_ros.cli.main import main
from pactref_ros.corpus.own import Said, own_dialogues, single_expression
from pactref_ros.evaluation import sections
from pactref_ros.evaluation.report import Section, Table
from pactref_ros.language.taggers import Taggers
from pactref_ros.resolver.model import Model
from pactref_ros.resolver.ranker_training import train

ODD_TEXT = "=1+1 <b>fett</b>"


@pytest.fixture
def evaluate(tmp_path, capsys):
    def evaluate(table, *flags, status=0):
        (tmp_path / "data.csv").write_text(table, "utf-8")
        assert (
            main(["eval", str(tmp_path / "data.csv"), "-o", str(tmp_path / "out"), *flags])
            == status
        )
        return capsys.readouterr()

    return evaluate


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_pacts_beat_the_static_baseline_and_every_format_agrees(evaluate, tmp_path):
    printed = evaluate(naming_table()).out
    assert "Table 1 (own)" in printed
    assert "published" not in printed
    table = {row["system"]: float(row["accuracy"]) for row in rows(tmp_path / "out/table1-own.csv")}
    assert table["Pact-ex+Lex"] > 85 > 70 > table["Static"]
    report = json.loads((tmp_path / "out/report.json").read_text())
    assert [(run["method"], run["references"]) for run in report["runs"]] == [
        ("ranker", 54),
        ("paper", 54),
    ]
    assert 100 * report["runs"][1]["accuracy"] == pytest.approx(table["Pact-ex+Lex"])
    assert len(rows(tmp_path / "out/outcomes.csv")) == 108
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"report.json", *report["files"]}
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert "http" not in page.replace("http-equiv", "")
    assert str(tmp_path) not in page


def test_feedback_is_what_makes_the_difference(evaluate):
    flags = "--json", "--method", "ranker", "--protocol", "no-feedback", "--protocol", "paper"
    told, untold = json.loads(evaluate(naming_table(), *flags).out)
    assert (told["protocol"], untold["protocol"]) == ("paper", "no-feedback")
    assert told["accuracy"] > untold["accuracy"]


def test_users_text_stays_text(evaluate, tmp_path):
    evaluate(naming_table() + f"anna,999,A,{ODD_TEXT},$\\x$\n", "--method", "paper", "--no-retrain")
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert "=1+1 &lt;b&gt;fett&lt;/b&gt;" in page
    assert "<b>" not in page
    assert f"'{ODD_TEXT}" in {row["text"] for row in rows(tmp_path / "out/outcomes.csv")}


def test_a_report_names_files_without_their_folders(evaluate, tmp_path, monkeypatch):
    typed = ["/home/anna/study.csv", "--output=../anna/out", "--test", "own/ben"]
    monkeypatch.setattr("sys.argv", ["pactref", "eval", *typed])
    evaluate(naming_table(), "--method", "paper", "--no-retrain")
    command = json.loads((tmp_path / "out/report.json").read_text())["command"]
    assert command == "pactref eval study.csv --output=out --test own/ben"


def test_a_report_takes_further_sections(evaluate, tmp_path, monkeypatch):
    def sizes(study):
        yield Section(
            "Sizes", "", [Table("Turns", ["turns"], [[len(study.dialogues[0].turns)]], "sizes")]
        )

    monkeypatch.setattr(sections, "ANALYSES", (sizes,))
    evaluate(naming_table(), "--method", "paper")
    assert rows(tmp_path / "out/sizes.csv") == [{"turns": "18"}]


def test_a_new_report_replaces_an_old_one_and_nothing_else(evaluate, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/accuracy.csv").write_text("mine")
    assert "holds other files" in evaluate(naming_table(), status=2).err
    (tmp_path / "out/accuracy.csv").unlink()
    evaluate(naming_table(), "--method", "paper", "--no-retrain")
    (tmp_path / "out/notes.txt").write_text("mine")
    evaluate(naming_table(), "--method", "ranker")
    assert (tmp_path / "out/notes.txt").exists()
    assert not (tmp_path / "out/table1-own.csv").exists()


def test_one_dialogue_needs_a_trained_model(evaluate):
    assert "--model" in evaluate(naming_table(["anna"]), status=2).err
    (run,) = json.loads(evaluate(naming_table(["anna"]), "--model", "shipped", "--json").out)
    assert (run["split"], run["references"]) == ("test", 18)


def test_a_model_is_never_scored_on_its_training_data(evaluate, tmp_path):
    said = [Said("anna", "A", n, n, single_expression(f"der {p}", p)) for n, p in enumerate("XUT")]
    Model(("own/anna",), Taggers.shipped(), {"ranker": train(own_dialogues(said, ()))}).save(
        tmp_path / "model"
    )
    flags = "--model", str(tmp_path / "model"), "--json"
    assert json.loads(evaluate(naming_table(), *flags).out)[0]["references"] == 36
    assert "trained on every one" in evaluate(naming_table(["anna"]), *flags, status=2).err


@pytest.mark.slow
def test_the_full_set_runs_on_own_data(evaluate, tmp_path):
    printed = evaluate(naming_table(), "--full", "--draws", "2", "--jobs", "2").out
    assert "Table 2 (own)" in printed
    assert "ranker without pact" in printed
    assert {"yes-no", "whole", "one-pair"} < {
        row["protocol"] for row in rows(tmp_path / "out/accuracy.csv")
    }
