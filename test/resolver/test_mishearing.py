"""A recogniser that keeps erring is second-guessed, and one that does not is taken at its word."""

import pytest
from ranker_table import TWELVE, Talk, table

from pactref_ros.corpus.types import Dialogue, Token, Turn
from pactref_ros.language.mishearing import WordCounts
from pactref_ros.language.mishearing_training import count_words

GARBLED = [
    "jetzt nimmt tu des rote kreuz",
    "denn nimmst u das gelbe",
    "uns setzt kommt des pinke",
    "dünn nimmst tu da orangene",
    "un letzte nimmst u des braune",
]


def garbled(scene=TWELVE, lang="de"):
    talk = Talk(scene, lang)
    for text in GARBLED:
        talk.say(text)
    return talk


@pytest.mark.parametrize(
    ("heard", "said", "piece"),
    [
        ("dann nimmst du den blauen haken", "den blauen balken", "I"),
        ("jetzt kommt das gerne u", "das gelbe u", "U"),
        ("nimm das linie teil", "das pinke teil", "P"),
    ],
)
def test_after_many_errors_a_guess_is_offered_and_not_taken(heard, said, piece):
    talk = garbled()
    assert talk.say(heard) == "ask"
    assert (talk.reading.text, talk.best) == (said, piece)


def test_one_garbled_sentence_casts_no_doubt_on_the_next():
    talk = Talk(TWELVE, "de")
    talk.say(" ".join(GARBLED))
    talk.say("dann nimmst du den blauen haken")
    assert talk.reading.text == "den blauen haken"


def test_a_habit_is_no_error():
    talk = Talk(TWELVE, "de")
    for _ in range(20):
        talk.say(GARBLED[0])
    talk.say("dann nimmst du den blauen haken")
    assert talk.reading.text == "den blauen haken"


def test_trust_returns_with_clear_speech():
    talk = garbled()
    for _ in range(20):
        talk.say("und dann nimmst du das rote kreuz")
    talk.say("dann nimmst du den blauen haken")
    assert talk.reading.text == "den blauen haken"


def test_words_that_fit_this_table_win_over_those_that_others_say():
    talk = garbled(table("a yellow X", "b red U", "c blue I"))
    assert talk.say("nimm das gelbe x") == "a"


def test_a_plain_request_is_still_taken():
    assert garbled().say("dann nimmst du das rote kreuz") == "X"


def test_a_negation_is_never_guessed_away():
    talk = garbled(table("a red X", "b blue X"))
    talk.say("jetzt nich das rote")
    assert talk.best == "b"


def test_a_nickname_stays_as_it_is():
    talk = Talk(TWELVE, "de")
    talk.teach("den haken", "F", times=2)
    for text in GARBLED:
        talk.say(text)
    for name in ("den haken", "den balkon"):
        talk.say(f"dann nimmst du {name}")
        assert talk.reading.text == name


def test_german_counts_say_nothing_of_english():
    assert garbled(lang="en").say("take the red cross") == "X"


def test_a_few_sentences_are_too_little_to_doubt_anyone_by():
    turn = Turn("A", 0.0, 1.0, tuple(map(Token, ["nimm", "das", "rote"])), (), TWELVE)
    assert count_words([Dialogue("own/anna", (turn,) * 100)], "de") == WordCounts()
