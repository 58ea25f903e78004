"""Each confirmation gives its one pick, or the log says why not."""

import pytest
from msgspec.structs import replace
from talk import TABLE, Talk


def confirm(talk, *letters):
    choices = []
    for letter in letters:
        choices.append(talk.say(f"take the {letter}").choice)
        talk.answer(correct=True)
    return choices


def test_every_piece_confirmed_during_a_stop_is_picked_in_its_turn():
    talk = Talk()
    talk.say("stop")
    confirm(talk, "T", "W", "U")
    assert talk.picks == []
    talk.say("go on")
    talk.wait(1)
    talk.wait(1)
    assert talk.picks == ["T", "W", "U"]


def test_a_waiting_pick_that_is_retracted_goes_and_the_others_stay(caplog):
    talk = Talk()
    talk.say("stop")
    first, _ = confirm(talk, "T", "W")
    talk.answer(retract=True, choice=first)
    talk.say("go on")
    talk.wait(1)
    assert (talk.picks, talk.commands[-1]) == (["W"], "cancel")
    assert caplog.messages == ["no pick for piece T: the request was withdrawn"]


def test_a_waiting_pick_outlasts_a_misheard_no():
    talk = Talk(scene=replace(TABLE, hand=True))
    confirm(talk, "T")
    talk.say("no", id="a", final=False)
    talk.say("no problem", id="a")
    talk.scene = TABLE
    talk.wait(1)
    assert (talk.picks, talk.commands[-1]) == (["T"], "take T")


def test_each_pick_that_is_given_up_is_logged(caplog):
    talk = Talk(scene=replace(TABLE, hand=True))
    confirm(talk, "T", "W")
    talk.wait(6)
    talk.wait(1)
    assert caplog.messages == [f"no pick for piece {p}: a hand stayed over the table" for p in "TW"]


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        (replace(TABLE, frame=None), "no frame"),
        (replace(TABLE, pieces=tuple(replace(p, pose=None) for p in TABLE.pieces)), "no pose"),
    ],
)
def test_a_scene_that_allows_no_pick_is_logged_once(caplog, scene, cause):
    talk = Talk(scene=scene)
    confirm(talk, "T", "W")
    (warning,) = caplog.messages
    assert cause in warning
    assert talk.picks == []


def test_a_stale_scene_is_logged_once_and_said_each_time(caplog):
    talk = Talk()
    talk.camera = False
    talk.wait(10)
    confirm(talk, "T", "W")
    (warning,) = caplog.messages
    assert "scene_timeout" in warning
    assert talk.questions == ["I cannot see that piece just now."] * 2
