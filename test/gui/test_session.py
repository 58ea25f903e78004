import gc
import tracemalloc

import pytest
from gui_messages import chose, heard, message, state, table, trial

from pactref_ros.errors import UserError
from pactref_ros.gui.history import TRIALS_KEPT, z_scored_surprisal
from pactref_ros.gui.session import Session
from pactref_ros.records import Feedback, Game, Partner

X_LEADS = {"X": 0.7, "L": 0.2, "W": 0.1}
L_LEADS = {"X": 0.0, "L": 0.7, "W": 0.3}


def after(*messages, session=None):
    session = session or Session()
    for topic, data in messages:
        session.receive(topic, data)
    return session


def marked(session, mark):
    return [word.text for word in session.transcript.lines()[-1].words if getattr(word, mark)]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("text", ["nimm ~äh das Treppen-Ding!", "nimm ~äh das Treppen"])
def test_words_are_marked_whichever_topic_is_faster(order, text):
    words = [{"text": "treppen", "novel": True}, {"text": "das"}]
    session = after(*[heard(text), chose("das treppen ding", X_LEADS, words=words)][::order])
    assert marked(session, "disfluent") == ["äh"]
    assert marked(session, "mentioned") == text.split()[2:]
    assert marked(session, "novel") == text.split()[3:]


@pytest.mark.parametrize("id", ["u1", None])
def test_a_partial_replaces_its_line(id):
    session = after(heard("the", id, final=False), heard("the red", id), chose("red", X_LEADS))
    assert [(len(line.words), line.final) for line in session.transcript.lines()] == [(2, True)]
    assert marked(session, "mentioned") == ["red"]


def test_a_new_question_replaces_an_unanswered_one():
    session = after(heard("blue"), ("say", "V?"), ("say", "Z?"))
    assert [line.words[0].text for line in session.transcript.lines()] == ["blue", "Z?"]


def test_an_empty_final_withdraws_its_partials():
    session = after(heard("the red", final=False), chose("the red", X_LEADS, final=False))
    after(heard(""), chose("", {}, "u1:2"), session=session)
    assert not session.transcript.lines()
    assert session.choice is None


@pytest.mark.parametrize("words", ["yes", "mhm", "nice weather"])
def test_an_open_choice_stays_through_other_talk(words):
    session = after(state(), chose("the cross", X_LEADS), heard(words, "u2"), chose("", {}, "u2:1"))
    assert session.verdict(True) == Feedback(correct=True, choice="u1:1")


def test_pointing_after_words_without_a_mention_is_about_those_words():
    session = after(
        state(), chose("the cross", X_LEADS), trial("the cross", X_LEADS, confirmed="X")
    )
    after(heard("yes", "u2"), chose("", {}, "u2:1"), session=session)
    assert session.pointing("L") == Feedback(piece="L", choice="u1:1")
    after(heard("flurb", "u3"), chose("", {}, "u3:1"), session=session)
    assert session.pointing("L") == Feedback(piece="L", utterance="u3")
    assert session.verdict(True) is None


def test_the_guess_after_a_spoken_no_belongs_to_the_same_request():
    session = after(
        chose("the cross", X_LEADS),
        trial("the cross", X_LEADS, rejected=["X"]),
        chose("the cross", L_LEADS, "u2:1"),
    )
    assert session.answer().rejected == ("X",)
    assert session.verdict(False) == Feedback(correct=False, choice="u2:1")
    assert session.undoing() == Feedback(retract=True, utterance="u1")


def test_the_same_words_again_are_a_new_request():
    session = after(chose("the cross", X_LEADS), trial("the cross", X_LEADS, confirmed="X"))
    assert after(chose("the cross", X_LEADS, "u2:1"), session=session).answer() is None


def test_a_later_row_replaces_its_trial():
    session = after(trial("it", X_LEADS, confirmed="X"), trial("it", X_LEADS, confirmed="L"))
    assert [pact.piece for pact in session.pacts()] == ["L"]
    assert after(trial("it", X_LEADS), session=session).pacts() == []
    assert session.undoing() is None


def test_figure_4_is_a_moving_average_of_z_scores():
    even, sure = {"X": 0.5, "L": 0.5}, {"X": 0.9, "L": 0.1}
    rows = [trial("it", s, f"u{n}", confirmed="X") for n, s in enumerate([even, sure, sure, sure])]
    curves = after(*rows).pacts()[0].curves()
    assert [z for _, z in curves["X"]] == pytest.approx([0, -1 / 2, -2 / 3, -1])
    assert [z for _, z in curves["L"]] == pytest.approx([0, 1 / 2, 2 / 3, 1])
    assert z_scored_surprisal(L_LEADS) == pytest.approx({"L": -1, "W": 1})


def test_pacts_outlast_a_game_but_not_a_partner():
    session = after(chose("it", X_LEADS), trial("it", X_LEADS, confirmed="X"))
    after(message("control", Game()), session=session)
    assert (session.choice, len(session.pacts())) == (None, 1)
    assert after(message("control", Partner()), session=session).pacts() == []


def test_a_stored_name_is_a_pact_without_history():
    (pact,) = after(table(), state("anna", L="the giraffe")).pacts()
    assert (pact.piece, pact.name, pact.mentions) == ("L", "the giraffe", ())


def test_a_bag_takes_no_feedback_and_may_loop():
    played = heard("it", seq=1), chose("it", X_LEADS), trial("it", X_LEADS, confirmed="X")
    session = after(*played, heard("it", "u2", seq=2), trial("it", X_LEADS, "u2", confirmed="X"))
    assert (session.verdict(True), session.pointing("L"), session.undoing()) == (None, None, None)
    assert len(after(*played, session=session).pacts()[0].mentions) == 1


@pytest.mark.parametrize(
    "topic", ["scene", "speech/fluent", "resolution", "trials", "dialogue/state"]
)
@pytest.mark.parametrize("data", ["", "[]", '{"type": "game"}', '{"text": 1'])
def test_a_bad_message_is_a_clear_error(topic, data):
    with pytest.raises(UserError):
        after((topic, data))


def test_memory_stays_flat():
    session = Session()

    def talk(numbers):
        for n in numbers:
            said = heard("the cross", f"u{n}"), chose("the cross", X_LEADS, f"u{n}:1")
            after(
                *said, trial("it", X_LEADS, f"u{n}", confirmed="X"), ("say", "?"), session=session
            )
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        full, later = talk(range(TRIALS_KEPT)), talk(range(TRIALS_KEPT, 3 * TRIALS_KEPT))
    finally:
        tracemalloc.stop()
    assert later < 1.2 * full
