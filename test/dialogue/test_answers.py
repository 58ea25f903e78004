"""Rejections, corrections and assents that are no plain yes or no."""

import pytest
from talk import CROSS, YES, Talk, each, piece

from pactref_ros.records import Scene

rejections = each(
    en="the cross is wrong; I didn't mean the cross; I didn't say the red cross; wrong cross; "
    "I didn't want that one; no, the cross is wrong; that's not the one I meant; not the cross; "
    "you picked the wrong one; the cross at the top isn't it; the cross doesn't help me; "
    "the cross? that's wrong; yeah the cross wasn't it; certainly not; "
    "the cross was the wrong choice; I haven't asked for a cross; absolutely not; of course not; "
    "not at all",
    de="das Kreuz ist falsch; das Kreuz meinte ich nicht; ich meinte nicht das Kreuz; "
    "das wollte ich nicht; das Kreuz nicht; ich habe kein Kreuz gesagt; das ist nicht das Kreuz; "
    "das Kreuz hilft mir nicht; ich habe nicht rot gesagt; natürlich nicht; keinesfalls",
)


@rejections
def test_a_rejection_is_a_no(lang, words):
    talk = Talk(lang)
    talk.say(CROSS[lang])
    assert talk.say(words).piece != "X"
    assert (talk.commands[:2], talk.lessons) == (["hover X", "cancel"], [f"{CROSS[lang]} is not X"])
    talk.say("okay")
    assert "X" not in talk.picks


@each(
    en="I didn't say the cross, I said the U; the cross is wrong, the U; the U, not the cross; "
    "take the U, I didn't mean the cross; I didn't want that one, the yellow one; "
    "not red, yellow; why the cross, I said the U",
    de="das Kreuz nicht, das U; das Kreuz nicht das U; das U nicht das Kreuz; "
    "das wollte ich nicht das U; das Kreuz doch nicht lieber das U; "
    "das ist das Kreuz, ich will das U; das gelbe meinte ich, nicht das rote; "
    "das gelbe meinte ich nicht das rote; nicht das, das U; nicht das das gelbe; "
    "nein, nicht das, äh, das U; nicht den, den gelben",
)
def test_a_rejection_may_say_which_piece_was_meant(lang, words):
    talk = Talk(lang)
    for line in (CROSS[lang], words, YES[lang]):
        talk.say(line)
    assert talk.picks == ["U"]
    assert f"{CROSS[lang]} is not X" in talk.lessons


@each(
    en="the cross is the wrong way round; the cross is in the wrong place; the U is wrong; "
    "don't forget the cross; the cross that isn't blue; I don't know, the cross; that's not bad; "
    "it doesn't matter; the cross, I didn't say the U",
    de="das Kreuz ist falsch rum; das ist falsch rum; das Kreuz liegt falsch; das U ist falsch; "
    "das Kreuz, nicht das U; kannst du nicht das Kreuz nehmen; das dauert nicht lange",
)
def test_a_negation_of_something_else_refuses_nothing(lang, words):
    talk = Talk(lang)
    for line in (CROSS[lang], words, YES[lang]):
        talk.say(line)
    assert talk.picks == ["X"]
    assert not any(" is not " in lesson for lesson in talk.lessons)


@each(en="the cross is wrong; I didn't mean the cross", de="das Kreuz meinte ich nicht")
def test_a_denial_out_of_the_blue_asks_for_no_piece(lang, words):
    assert Talk(lang).say(words).piece is None


def test_a_stutter_in_the_denial_of_the_shown_piece_asks_for_no_piece():
    talk = Talk("de")
    talk.say(CROSS["de"])
    assert talk.say("nicht das das Kreuz").piece != "X"
    assert talk.lessons == ["das rote kreuz is not X"]


def test_a_name_that_nothing_fits_can_be_denied():
    talk = Talk()
    guess = talk.say("the wibble").piece
    talk.say("that's not the wibble")
    assert talk.lessons == [f"the wibble is not {guess}"]


def test_the_comma_says_which_piece_a_german_negation_is_about():
    for words in ("das U nicht, das Kreuz", "das Kreuz, nicht das U"):
        chosen = Talk("de").say(words)
        assert (chosen.piece, chosen.action) == ("X", "take")
    assert Talk("de").say("das U nicht das Kreuz").action == "ask"


def test_half_a_denial_does_not_break_off_a_confirmed_take():
    talk = Talk()
    talk.say("the red cross")
    talk.say("yes")
    talk.say("that's not", id="a", final=False)
    talk.say("that's not bad", id="a")
    assert talk.commands == ["hover X", "take X"]


@each(
    en="never mind; no, don't touch the cross; don't touch the cross; don't take it; "
    "no, don't move it; never mind the cross",
    de="vergiss es; nein, fass das Kreuz nicht an; nimm es nicht; nicht anfassen",
)
@pytest.mark.parametrize("confirmed", [False, True])
def test_a_withdrawal_chooses_nothing_and_undoes_a_fresh_yes(lang, words, confirmed):
    talk = Talk(lang)
    for line in (CROSS[lang], *[YES[lang]] * confirmed):
        talk.say(line)
    assert talk.say(words).piece is None
    assert (talk.commands[-1], talk.lessons) == ("cancel", [])


def test_a_late_never_mind_keeps_the_pact():
    talk = Talk()
    talk.say("the red cross")
    talk.say("yes")
    talk.wait(8)
    talk.say("never mind")
    assert talk.lessons == ["the red cross is X"]


@pytest.mark.parametrize(
    ("lang", "words", "meant"),
    [
        ("en", "the green one|the left one", "W"), ("en", "the green one|the right one", "T"),
        ("en", "the green one|on the left", "W"), ("en", "the green one|not the left one", "T"),
        ("en", "the blue L|the bottom one", "L2"), ("en", "the blue L|the lower one", "L2"),
        ("en", "the blue L|the top one", "L1"), ("en", "the red one|the middle one", "Y"),
        ("de", "das grüne|das linke", "W"), ("de", "das grüne|links", "W"),
        ("de", "das blaue L|das untere", "L2"), ("de", "das rote|das mittlere", "Y"),
    ],
)  # fmt: skip
def test_an_answer_by_place_compares_the_pieces_in_doubt(lang, words, meant):
    pieces = (
        piece("W", "green", 0.62, 0.5), piece("T", "green", 0.85, 0.5),
        piece("L1", "blue", 0.3, 0.1), piece("L2", "blue", 0.3, 0.8),
        piece("X", "red", 0.05, 0.95), piece("Y", "red", 0.2, 0.95), piece("U", "red", 0.45, 0.95),
    )  # fmt: skip
    *_, chosen = map(Talk(lang, Scene(pieces)).say, words.split("|"))
    assert (chosen.piece, chosen.action) == (meant, "take")


@each(
    en="further left; a bit more to the left; one to the left; no, a little further left",
    de="weiter links; etwas weiter links; eins weiter links; links daneben",
)
def test_further_left_chooses_beside_the_piece_shown(lang, words):
    talk = Talk(lang)
    talk.say({"en": "the blue bar", "de": "den blauen Balken"}[lang])
    assert talk.say(words).piece == "L"
    assert talk.commands == ["hover I", "cancel", "hover L"]


@each(
    en="the one before the U; the one after the U; the piece opposite the U; the one beyond the U",
    de="das vor dem U; das Teil nach dem U; das Teil gegenüber vom U",
)
def test_a_landmark_is_not_the_piece_asked_for(lang, words):
    assert Talk(lang).say(words).piece not in (None, "U")


@each(
    en="take it; please pick it up; go ahead; okay go ahead; take it and put it bottom left",
    de="nimm es; dann nimm es bitte; du kannst es nehmen; los",
)
def test_an_assent_confirms(lang, words):
    talk = Talk(lang)
    talk.say(CROSS[lang])
    talk.say(words)
    assert (talk.picks, talk.lessons) == (["X"], [f"{CROSS[lang]} is X"])


@pytest.mark.parametrize("spoken", [True, False])
def test_go_ahead_after_a_stop_only_releases(spoken):
    talk = Talk()
    talk.say("the red cross")
    if spoken:
        talk.say("stop")
    else:
        talk.conversation.halted = True
    talk.say("go ahead")
    assert (talk.halts[-1], talk.picks, talk.lessons) == (False, [], [])
