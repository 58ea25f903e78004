"""Prohibitions and namings: sentences that speak of a piece and do not ask for it."""

import pytest
from talk import CROSS, YES, Talk, each

from pactref_ros.dialogue.frames import Frames
from pactref_ros.errors import UserError

prohibitions = each(
    en="leave the red one alone; don't touch the cross; never take the red one; the cross stays; "
    "please do not pick up the cross; hands off the cross; I don't want you to take the cross; "
    "don't touch the U or the cross; don't touch the U, don't move the cross; "
    "don't take that red cross; don't touch anything",
    de="nimm das Kreuz nicht; das rote bitte nicht anfassen; fass das Kreuz nicht an; "
    "lass mal das Kreuz liegen; Finger weg vom Kreuz; das Kreuz darfst du nicht nehmen; "
    "nimm nicht das Kreuz; auf keinen Fall das Kreuz nehmen; das Kreuz bleibt liegen",
)


@prohibitions
def test_a_prohibition_asks_for_no_piece(lang, words):
    talk = Talk(lang, take_unconfirmed=True)
    assert talk.say(words).piece is None
    talk.say(YES[lang])
    talk.wait(5)
    assert (talk.commands, talk.picks, talk.lessons) == ([], [], [])


@prohibitions
def test_a_prohibition_withdraws_the_request_for_that_piece(lang, words):
    talk = Talk(lang)
    talk.say(CROSS[lang])
    talk.say(words)
    talk.say(YES[lang])
    assert talk.commands[:2] == ["hover X", "cancel"]
    assert "X" not in talk.picks


def test_a_prohibition_aborts_on_the_partial_what_its_first_words_began():
    talk = Talk("de")
    talk.say("nimm das kreuz", id="a", final=False)
    talk.say("nimm das kreuz nicht", id="a", final=False)
    assert talk.commands == ["hover X", "cancel"]


def test_a_prohibition_of_another_piece_leaves_the_choice_standing():
    talk = Talk()
    talk.say("the red cross")
    assert [mention.piece for mention in talk.say("don't touch the U").mentions] == ["U"]
    talk.say("yes")
    assert talk.commands == ["hover X", "take X"]


def test_a_prohibition_of_a_guess_brings_the_next():
    talk = Talk()
    guess = talk.say("the green one").piece
    assert {guess, talk.say(f"don't take the {guess}").piece} == {"T", "W"}


@each(
    en="leave the U alone and take the T; take the green one but don't touch the W; "
    "don't touch or move the U, take the T; take the T and don't drop it; why not take the T; "
    "don't forget the T",
    de="nimm nicht das U sondern das T; nimm das grüne aber lass das W liegen; "
    "nimm das T, das U bleibt liegen; nimm das T nicht das U; das U nicht sondern das T; "
    "vergiss das T nicht; leg das T nicht nach links sondern nach rechts",
)
def test_a_request_beside_a_negation_holds(lang, words):
    chosen = Talk(lang).say(words)
    assert (chosen.piece, chosen.action) == ("T", "take")


@each(
    en="I call the green W the cactus|yes; let's call the W cactus|yes; the W is the cactus|yes; "
    "by cactus I mean the green W|yes; take the W, I call it the cactus|yes; "
    "the green W|yes|let's call it the cactus; the green W|we call it the cactus|yes",
    de="das grüne W nennen wir Kaktus|ja; ich nenne das grüne W den Kaktus|ja; "
    "das W heißt Kaktus|ja; mit Kaktus meine ich das W|ja; das W|ja|das nenne ich Kaktus",
)
@pytest.mark.parametrize("earlier_holder", [None, "U"])
def test_a_naming_names_or_renames(lang, words, earlier_holder):
    talk, name = Talk(lang), {"en": "the cactus", "de": "den Kaktus"}[lang]
    if earlier_holder:
        talk.say(name)
        talk.answer(piece=earlier_holder)
    for line in (*words.split("|"), CROSS[lang], YES[lang]):
        talk.say(line)
    chosen = talk.say(name)
    assert (chosen.piece, chosen.action) == ("W", "take")


def test_a_naming_alone_neither_teaches_nor_takes_and_can_be_undone():
    talk = Talk(take_unconfirmed=True)
    talk.say("I call the green W the cactus")
    talk.wait(5)
    assert (talk.picks, talk.lessons) == ([], [])
    talk.answer(correct=True)
    assert talk.lessons == ["the cactus is W", "the green w is W"]
    talk.answer(retract=True)
    assert talk.lessons == []


def test_a_name_for_the_piece_shown_does_not_pass_to_the_next_guess():
    talk = Talk()
    for line in ("the green one", "I call that the cactus", "no", "yes"):
        talk.say(line)
    assert len(talk.picks) == 1
    assert not any("cactus" in lesson for lesson in talk.lessons)


@each(
    en="where is the cactus; the next one is the cactus; what do you call the red cross; "
    "call it a day; the red one is wobbly; left of the cross is the cactus",
    de="das heißt das Kreuz; wie nennen wir das rote Kreuz; neben dem U ist der Kaktus",
)
def test_what_only_looks_like_a_naming(lang, words):
    assert Frames(lang).named(words) is None


@pytest.mark.parametrize("pattern", ["{piece} {name} .", "<nowhere> {piece} .", "leave"])
def test_a_faulty_pattern_is_named(tmp_path, pattern):
    file = tmp_path / "xx.toml"
    file.write_text(f'[frames]\nprohibitions = ["{pattern}"]')
    with pytest.raises(UserError, match="frame"):
        Frames(str(file))
