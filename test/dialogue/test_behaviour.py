import math
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from talk import TABLE, Talk, piece

from pactref_ros.errors import UserError
from pactref_ros.records import Scene

TWINS = Scene(
    (piece("L1", "blue", 0.1, 0.1), piece("L2", "blue", 0.9, 0.9), piece("X", "red", 0.5, 0.5)),
    frame="table",
)


def test_it_sets_off_once_a_candidate_leads_and_follows_a_revision():
    talk = Talk()
    talk.say("take the", id="a", final=False)
    assert talk.commands == []
    talk.say("take the red", id="a", final=False)
    assert talk.commands == ["hover X"]
    talk.say("take the yellow", id="a", final=False)
    assert talk.commands[-1] == "hover U"
    assert (talk.lessons, talk.picks, talk.questions) == ([], [], [])


def test_it_moves_slower_in_doubt():
    sure, unsure = Talk(), Talk()
    sure.say("the red cross")
    unsure.say("the green one")
    assert unsure.last_command.speed < 0.85 < sure.last_command.speed


def test_only_an_option_lets_it_take_unconfirmed_and_that_teaches_nothing():
    talk = Talk(take_unconfirmed=True)
    talk.say("the green one")
    talk.wait(4)
    assert talk.picks == []
    scores = sorted(talk.say("the red cross").scores.values())
    assert talk.last_command.hover == pytest.approx(3 * (1 - scores[-1] + scores[-2]))
    talk.wait(3)
    assert (talk.picks, talk.lessons) == (["X"], [])


def test_it_asks_by_what_tells_twins_apart():
    talk = Talk("de", TWINS)
    where = {"L1": "oben links", "L2": "unten rechts"}[talk.say("das blaue l").piece]
    assert talk.questions == [f"Das blaue L {where}?"]


@pytest.mark.parametrize("answer", ["bottom right", "the one on the right", "the right one"])
def test_the_answer_to_its_question_chooses_among_the_pieces_in_doubt(answer):
    talk = Talk("en", replace(TWINS, pieces=(*TWINS.pieces, piece("U", "yellow", 0.99, 0.99))))
    talk.say("the blue l")
    assert talk.say(answer).piece == "L2"
    assert talk.say("the yellow u").piece == "U"


def test_it_asks_in_the_partners_own_words():
    talk = Talk("en", TWINS)
    for name, twin in (("the wibble", "L1"), ("the zorp", "L2"), ("the red cross", "X")):
        talk.say(name)
        talk.answer(piece=twin)
    name = {"L1": "The wibble?", "L2": "The zorp?"}[talk.say("the blue l").piece]
    assert talk.questions[-1] == name


def test_it_says_so_when_nothing_fits_and_stays_where_it_is():
    talk = Talk()
    assert talk.say("the black u").action == "ask"
    assert (talk.questions, talk.commands) == (["I see no piece that fits. The yellow U?"], [])


def test_a_stale_scene_is_not_acted_on():
    talk = Talk()
    talk.camera = False
    talk.wait(10)
    assert talk.say("the red cross").piece == "X"
    talk.say("yes")
    talk.camera = True
    talk.wait(1)
    assert (talk.commands, talk.picks) == ([], [])
    assert talk.questions == ["I cannot see that piece just now."]


@pytest.mark.parametrize("jump", [-50, 3600])
def test_a_pick_that_was_waiting_does_not_outlive_a_jump_in_time(jump):
    talk = Talk(scene=replace(TABLE, hand=True))
    talk.say("the red cross")
    talk.say("yes")
    talk.scene = TABLE
    for seconds in (jump, -jump, 1):
        talk.wait(seconds)
    assert talk.picks == []
    talk.say("the yellow u")
    talk.say("yes")
    assert talk.picks == ["U"]


def test_late_feedback_for_a_piece_that_has_gone_teaches_and_moves_nothing():
    talk = Talk()
    talk.say("the red cross")
    talk.scene = replace(TABLE, pieces=TABLE.pieces[1:])
    talk.answer(correct=True)
    assert (talk.lessons, talk.commands, talk.picks) == (["the red cross is X"], ["hover X"], [])


def test_a_pick_waits_for_a_hand_to_leave():
    talk = Talk(scene=replace(TABLE, hand=True))
    talk.say("the red cross")
    talk.say("yes")
    assert talk.picks == []
    talk.scene = TABLE
    talk.wait(1)
    assert talk.picks == ["X"]


@pytest.mark.parametrize(
    ("lang", "lines", "near"),
    [
        ("en", ["the red cross", "yes"], (0.9, 0.9)),
        ("en", ["take the red cross and put it bottom left", "yes"], (0.1, 0.9)),
        ("en", ["put the top left one in the bottom left corner", "yes"], (0.1, 0.9)),
        ("en", ["put the cross below the orange L", "yes"], (0.5, 0.8)),
        ("en", ["the red cross", "yes, bottom left"], (0.1, 0.9)),
        ("en", ["the red cross", "yes", "below the orange L"], (0.5, 0.8)),
        ("de", ["nimm das kreuz und leg es unten links hin", "ja"], (0.1, 0.9)),
        ("de", ["leg das Kreuz unter das orange L", "ja"], (0.5, 0.8)),
        ("en", ["take the cross to the bottom left", "yes"], (0.1, 0.9)),
        ("en", ["the cross", "take it to the bottom left", "yes"], (0.1, 0.9)),
        ("en", ["the cross", "don't put it right, put it bottom left", "yes"], (0.1, 0.9)),
        ("en", ["take the piece to the top left", "yes"], (0.9, 0.9)),
        ("en", ["take the cross to the left of the T", "yes"], (0.9, 0.9)),
        ("de", ["nimm das Kreuz nach unten links", "ja"], (0.1, 0.9)),
        ("de", ["nimm das Kreuz mit der Spitze nach oben", "ja"], (0.9, 0.9)),
        ("en", ["the cross goes bottom left", "yes"], (0.1, 0.9)),
        ("en", ["put the cross top right", "no, bottom left", "yes"], (0.1, 0.9)),
        ("en", ["put the cross not at the top but bottom left", "yes"], (0.1, 0.9)),
        ("en", ["move the piece at the top left to the bottom right", "yes"], (0.9, 0.9)),
        ("de", ["das Kreuz kommt nach unten links", "ja"], (0.1, 0.9)),
        ("de", ["leg das Teil oben links nach unten links", "ja"], (0.1, 0.9)),
        ("de", ["das rote kreuz", "ja", "leg es nach unten links"], (0.1, 0.9)),
    ],
)
def test_the_piece_goes_where_the_speaker_says(lang, lines, near):
    talk = Talk(lang)
    for line in lines:
        talk.say(line)
    assert (talk.commands[-1], talk.picks) == ("take X", ["X"])
    assert math.dist(talk.last_command.place, near) < 0.08


@pytest.mark.parametrize(
    ("lang", "lines"),
    [
        ("en", ["the cross", "yes", "now the right green one"]),
        ("de", ["das kreuz", "ja", "jetzt das oben rechts"]),
    ],
)
def test_a_piece_told_by_its_place_after_a_yes_is_the_next_request(lang, lines):
    talk = Talk(lang)
    for line in lines:
        talk.say(line)
    assert talk.commands == ["hover X", "take X", "hover W"]


def test_it_is_put_next_to_a_piece_and_not_on_any():
    talk = Talk()
    talk.say("put the cross next to the blue bar")
    talk.say("yes")
    x, y = talk.last_command.place
    gaps = {p.id: math.hypot((p.x - x) * 4 / 3, p.y - y) for p in TABLE.pieces if p.id != "X"}
    assert 0.2 <= min(gaps.values()) <= gaps["I"] < 0.26


def test_a_place_is_not_given_away_twice_before_the_first_piece_has_landed():
    talk, places = Talk(), []
    for words in ("the red cross", "the yellow u"):
        talk.say(words)
        talk.say("yes")
        places.append(talk.last_command.place)
    assert math.dist(*places) > 0.15


LINES = [
    "the red cross",
    "the green one",
    "the wibble",
    "no",
    "no the other one",
    "mhm",
    "stop",
    "",
]
STEPS = st.one_of(
    st.tuples(st.sampled_from(LINES), st.booleans()),
    st.sampled_from([{"correct": False}, {"retract": True}, {"correct": False, "choice": "u1:1"}]),
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(STEPS, max_size=12))
def test_without_a_yes_nothing_is_ever_taken_or_named(steps):
    talk = Talk()
    for step in steps:
        if isinstance(step, dict):
            with suppress(UserError):
                talk.answer(**step)
        else:
            talk.say(step[0], final=step[1])
    assert talk.picks == []
    assert not any(command.startswith("take") for command in talk.commands)
    assert all(" is not " in lesson for lesson in talk.lessons)
