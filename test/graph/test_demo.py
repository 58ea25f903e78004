import re

import cv2
import pytest


@pytest.mark.parametrize("lang", ["en", "de"])
def test_the_demo_shows_a_name_missed_corrected_and_then_known(pactref, tmp_path, lang):
    shown = pactref("demo", "--lang", lang, "--picture", tmp_path / "table.png").stdout
    choices = re.findall(r"-> (\w+ \w)", shown)
    assert choices[0] != "orange L"
    assert choices[1:] == ["orange L", "red X", "orange L"]
    assert "Synthetic:" in shown
    assert cv2.imread(str(tmp_path / "table.png")).shape[1] > 1200


def test_users_can_type_their_own_sentences(pactref, tmp_path):
    typed = "Take the wibble!\nno, the pink one\nyes\nthe yellow U\nthe wibble, please\n"
    shown = pactref("demo", "--type", "--picture", tmp_path / "table.png", stdin=typed).stdout
    assert re.findall(r"-> (\w+ \w)", shown)[1:] == ["pink P", "yellow U", "pink P"]
