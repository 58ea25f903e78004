"""Names that are everyday words, or that come with a description."""

import pytest
from ranker_table import TWELVE, Talk

NAMES = {
    "en": "the hand, the table, the can, the corner, the edge, the turn, the little old man, "
    "the thingy, the figure",
    "de": "die Ecke, den Tisch, die Seite, das Blatt, den Roboter, das Dings, die Figur",
}
TAKE = {"en": "take", "de": "nimm"}
CROSS = {"en": "the red cross", "de": "das rote Kreuz"}


@pytest.mark.parametrize(
    ("lang", "name"), [(lang, name) for lang in NAMES for name in NAMES[lang].split(", ")]
)
def test_a_confirmed_name_may_be_an_everyday_word(lang, name):
    talk = Talk(TWELVE, lang)
    talk.teach(f"{TAKE[lang]} {name}", "F")
    talk.teach(CROSS[lang], "X")
    assert talk.say(f"{TAKE[lang]} {name}") == "F"
    talk.teach(CROSS[lang], "X")
    assert talk.say(name) == "F"


def test_a_name_keeps_its_everyday_meaning_elsewhere():
    talk = Talk(TWELVE, "en")
    talk.teach("take the hand", "F")
    talk.teach("take the table", "Y")
    assert talk.say("hand me the cross on the table") == "X"


@pytest.mark.parametrize(
    ("lang", "taught", "said"),
    [
        ("en", "the grey one that looks like a cactus", "the cactus"),
        ("de", "das graue, das wie ein Kaktus aussieht", "den Kaktus"),
        ("de", "das graue F nennen wir Kaktus", "den Kaktus"),
    ],
)
def test_a_name_may_come_with_a_description(lang, taught, said):
    talk = Talk(TWELVE, lang)
    assert talk.say(taught) == "F"
    talk.yes()
    talk.teach("das Kreuz" if lang == "de" else "the cross", "X")
    assert talk.say(said) == "F"
