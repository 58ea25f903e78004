import json
import re
import subprocess
import sys
from importlib import resources

import pytest
from talk import TABLE

from pactref_ros.records import dumps

SCENE = dumps(TABLE)


def lines(*records):
    return "".join((r if isinstance(r, str) else json.dumps(r)) + "\n" for r in records)


def said(text, **fields):
    return {"type": "utterance", "text": text, **fields}


def pieces(done):
    return [json.loads(line)["piece"] for line in done.stdout.splitlines()]


def test_each_utterance_gets_one_line_at_once():
    command = [sys.executable, "-m", "pactref_ros", "resolve", "--lang", "en"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:

        def ask(*records):
            run.stdin.write(lines(*records))
            run.stdin.flush()
            return json.loads(run.stdout.readline())

        first = ask(SCENE, said("the red cross", id=7, time=2.5, mood="unknown fields are fine"))
        assert (first["piece"], first["utterance"], first["time"]) == ("X", "7", 2.5)
        assert (first["action"], first["mentions"][0]["choice"]) == ("take", first["choice"])
        assert sum(first["scores"].values()) == pytest.approx(1, abs=0.02)
        chat = ask({"type": "feedback", "correct": False}, said("what a nice day"))
        assert (chat["piece"], chat["action"]) == (None, "none")
        run.stdin.close()
        assert (run.stdout.read(), run.wait()) == ("", 0)


def test_a_named_partners_pacts_are_there_next_time_and_only_for_them(pactref, tmp_path):
    options = ("resolve", "--lang=en", "--store", tmp_path / "pacts.db")
    anna, name = {"type": "partner", "name": "anna"}, said("the wibble")
    pactref(*options, stdin=lines(anna, SCENE, name, {"type": "feedback", "piece": "L"}))
    renumbered = SCENE.replace('"id":"', '"id":"new-')
    done = pactref(*options, stdin=lines(anna, renumbered, name, {"type": "partner"}, name))
    hers, strangers = map(json.loads, done.stdout.splitlines())
    assert (hers["piece"], hers["action"], strangers["action"]) == ("new-L", "take", "ask")


def test_a_file_saved_on_windows_gives_the_same(pactref):
    saved = "\ufeff" + lines(SCENE, "", said("Das GRÜNE W, bitte!")).replace("\n", "\r\n")
    assert pieces(pactref("resolve", stdin=saved)) == ["W"]


def test_another_language_is_one_more_file(pactref, tmp_path):
    english = resources.files("pactref_ros.language").joinpath("data/en.toml").read_text("utf-8")
    own = tmp_path / "dialect.toml"
    own.write_text(re.sub(r"(?<=[ \"])yellow(?=[ \"])(?! =)", "yaller", english), "utf-8-sig")
    heard = lines(SCENE, said("take the yaller one"))
    assert pieces(pactref("resolve", "--lang", own, stdin=heard)) == ["U"]
    own.write_text("[words")
    assert "not a language file" in pactref("resolve", "--lang", own, status=2).stderr


def test_a_bad_line_is_named_and_the_rest_is_answered(pactref):
    done = pactref("resolve", stdin=lines(SCENE, "{oops", said("das rote kreuz")), status=2)
    assert pieces(done) == ["X"]
    assert done.stderr.startswith("pactref resolve: line 2: ")
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    ("option", "cause"), [("--lang=xx", "unknown language"), ("--model=nowhere", "not a model")]
)
def test_a_mistake_gets_one_line(pactref, option, cause):
    (line,) = pactref("resolve", option, status=2).stderr.splitlines()
    assert cause in line
