import json
import subprocess
import sys

from pactref_ros.language.taggers import Taggers

COMMAND = [sys.executable, "-m", "pactref_ros", "clean"]


def test_one_fluent_line_for_each_line(pactref):
    said = "\ufeffDann nimm mal das äh das rote nee das blaue Tee da oben\r\n\nähm\rNein!"
    assert pactref("clean", stdin=said).stdout == "dann nimm mal das blaue tee da oben\n\n\nnein\n"


def test_json_tags_every_word(pactref, tmp_path):
    Taggers.shipped().save(tmp_path / "language")
    options = ("--lang", "en", "--json", "--model", tmp_path)
    record = json.loads(pactref("clean", *options, stdin="the uh the cross\n").stdout)
    assert record == {
        "type": "utterance",
        "text": "the cross",
        "words": [
            {"text": "the", "tag": "repaired"},
            {"text": "uh", "tag": "filler"},
            {"text": "the", "tag": "fluent"},
            {"text": "cross", "tag": "fluent"},
        ],
    }


def test_a_line_may_have_any_length(pactref):
    fluent = "nimm das rote Teil und leg es neben das Kreuz oben links " * 300
    cleaned = pactref("clean", stdin=fluent.replace("rote", "äh rote")).stdout
    assert cleaned.split() == fluent.lower().split()


def test_a_line_is_answered_before_the_next_is_read():
    with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"das das Kreuz\n")
        process.stdin.flush()
        assert process.stdout.readline() == b"das kreuz\n"


def test_mistakes_get_one_line(pactref, tmp_path):
    assert "unknown language" in pactref("clean", "--lang", "tlh", status=2).stderr
    assert "missing" in pactref("clean", "--model", tmp_path, status=2).stderr
    latin = subprocess.run(COMMAND, input="ja\ngrün\n".encode("latin-1"), capture_output=True)
    assert (latin.returncode, latin.stdout) == (2, b"ja\n")
    assert b"line 2 is not UTF-8" in latin.stderr
