from itertools import permutations

import pytest
from talk import Talk

from pactref_ros.errors import UserError
from pactref_ros.records import Feedback, Game, Partner, Utterance


def test_one_correction_teaches_a_name():
    talk = Talk()
    meant = "U" if talk.say("take the wibble").piece != "U" else "L"
    talk.answer(piece=meant)
    talk.say("the red cross")
    again = talk.say("now the wibble")
    assert (again.piece, again.action) == (meant, "take")


def test_feedback_that_comes_twice_counts_once():
    talk = Talk()
    choice = talk.say("the red cross", id="a").choice
    for _ in range(2):
        talk.answer(correct=True)
        talk.answer(correct=True, choice=choice)
        talk.answer(piece="X", utterance="a")
    assert talk.lessons == ["the red cross is X"]
    assert talk.picks == ["X"]


def test_a_no_that_comes_twice_does_not_fall_on_the_next_guess():
    talk = Talk()
    first = talk.say("the green one", id="a")
    for _ in range(2):
        talk.answer(correct=False, utterance="a")
        talk.answer(correct=False, choice=first.choice)
    assert talk.lessons == [f"the green one is not {first.piece}"]
    assert {first.piece, talk.resolutions[-1].piece} == {"T", "W"}
    assert talk.resolutions[-1].choice != first.choice


@pytest.mark.parametrize("order", list(permutations(range(4))))
def test_tied_feedback_teaches_the_same_in_every_order(order):
    messages = [
        Utterance("the red cross", id="a"),
        Utterance("the wibble", id="b"),
        Feedback(correct=True, utterance="a"),
        Feedback(piece="L", utterance="b"),
    ]
    talk = Talk()
    for index in order:
        talk.send(messages[index])
    assert talk.lessons == ["the red cross is X", "the wibble is L"]


@pytest.mark.parametrize("no_first", [True, False])
def test_a_no_and_the_right_piece_may_overtake_each_other(no_first):
    talk = Talk()
    talk.say("the red one")
    for fields in [{"correct": False}, {"piece": "L"}][:: 1 if no_first else -1]:
        talk.answer(**fields)
    assert talk.lessons == ["the red one is L", "the red one is not X"]
    assert talk.picks == ["L"]
    assert talk.commands[-1] == "take L"


def test_a_yes_does_not_overrule_the_piece_that_was_pointed_at():
    talk = Talk()
    talk.say("the red one")
    talk.answer(piece="L")
    talk.answer(correct=True)
    assert (talk.lessons, talk.picks) == (["the red one is L"], ["L"])


def test_one_partners_late_feedback_does_not_wait_for_the_next_ones_words():
    talk = Talk()
    talk.say("the red cross", id="1")
    talk.send(Partner("bob"))
    talk.answer(piece="X", utterance="1")
    talk.say("the wibble", id="1")
    assert (talk.lessons, talk.picks) == ([], [])


def test_feedback_does_not_wait_for_ever():
    talk = Talk()
    talk.answer(correct=True, utterance="1")
    talk.wait(5000)
    talk.say("the red cross", id="1")
    assert (talk.lessons, talk.picks) == ([], [])


def test_early_feedback_waits_for_the_final_words():
    talk = Talk()
    talk.say("the green", id="a", final=False)
    talk.answer(correct=True, utterance="a")
    assert talk.lessons == []
    talk.say("the green w", id="a")
    assert talk.lessons == ["the green w is W"]


def test_a_yes_to_half_a_sentence_does_not_hold_for_another_piece():
    talk = Talk()
    talk.answer(correct=True, choice=talk.say("the red", id="a", final=False).choice)
    talk.say("the yellow u", id="a")
    assert (talk.lessons, talk.picks) == ([], [])


def test_a_wrong_confirmation_can_be_undone_or_put_right():
    talk = Talk()
    choice = talk.say("the wibble").choice
    talk.answer(piece="L")
    talk.answer(piece="U")
    assert talk.lessons == ["the wibble is U"]
    talk.answer(retract=True, choice=choice)
    assert talk.lessons == []
    assert talk.commands[-1] == "cancel"


def test_each_mention_takes_its_own_feedback():
    talk = Talk()
    target, landmark = talk.say("the cross above the yellow u").mentions
    talk.answer(correct=True, choice=landmark.choice)
    assert (target.piece, talk.lessons, talk.picks) == ("X", ["the yellow u is U"], [])


def test_pointing_after_words_without_a_mention_makes_them_a_name():
    talk = Talk()
    talk.say("the red cross")
    talk.answer(correct=True)
    assert talk.say("what a nice day").piece is None
    talk.answer(piece="L")
    assert talk.lessons == ["the red cross is X", "what a nice day is L"]


def test_pointing_after_a_long_sentence_without_a_mention_teaches_nothing():
    talk = Talk()
    talk.say("the red cross")
    talk.answer(correct=True)
    assert talk.say("i wonder whether it will rain today").piece is None
    talk.answer(piece="L")
    assert talk.lessons == ["the red cross is X"]


def test_a_spoken_no_stops_the_arm_but_does_not_undo_a_click():
    talk = Talk()
    talk.say("the red cross")
    talk.answer(correct=True)
    assert talk.say("no").piece is None
    assert (talk.commands[-1], talk.lessons) == ("cancel", ["the red cross is X"])


@pytest.mark.parametrize("between", [Game(), Partner("anna")])
def test_the_latest_choice_ends_with_the_game_or_the_partner(between, caplog):
    talk = Talk()
    talk.say("the red cross")
    talk.send(between)
    talk.answer(correct=True)
    assert "no recent choice" in caplog.text
    assert talk.commands == ["hover X", "cancel"]


def test_an_old_choice_is_not_answered_by_accident(caplog):
    talk = Talk()
    talk.say("the red cross")
    talk.wait(3600)
    talk.answer(correct=True)
    assert "no recent choice" in caplog.text
    assert (talk.lessons, talk.picks) == ([], [])


def test_an_unknown_id_is_refused_by_name():
    talk = Talk()
    talk.say("the red cross")
    with pytest.raises(UserError, match="'Q'"):
        talk.answer(piece="Q")


def test_a_final_that_comes_twice_is_one_utterance():
    talk = Talk()
    said = Utterance("the red cross", id="a", time=talk.now)
    for record in (said, Feedback(correct=True), said, Feedback(correct=True)):
        talk.send(record)
    assert talk.resolutions[0] == talk.resolutions[1]
    assert (talk.lessons, talk.picks) == (["the red cross is X"], ["X"])


def test_with_learning_off_the_robot_still_takes():
    talk = Talk(learning=False)
    talk.say("the red cross")
    talk.say("yes")
    assert (talk.lessons, talk.picks) == ([], ["X"])
