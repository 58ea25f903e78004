from pactref_ros.dialogue.ordering import PATIENCE, Restart, Sequencer, TypedFirst
from pactref_ros.records import Feedback, Partner, Scene, Utterance

BAG = [
    Partner(seq=0),
    Scene((), seq=1),
    Utterance("one", seq=2),
    Feedback(correct=True, seq=3),
    Utterance("two", seq=4),
]


def play(sequencer, order, now=0.0):
    out = [item for n in order for item in sequencer.push(n, BAG[n], now)]
    return ["start" if isinstance(item, Restart) else item.seq for item in out]


def test_records_come_out_in_the_bags_order_whichever_topic_is_faster():
    assert play(Sequencer(), [3, 2, 4, 1, 0]) == ["start", 0, 1, 2, 3, 4]


def test_a_record_that_comes_twice_is_taken_once():
    assert play(Sequencer(), [0, 1, 2, 3, 3, 2, 4]) == ["start", 0, 1, 2, 3, 4]


def test_a_bag_that_loops_starts_afresh():
    assert play(Sequencer(), [*range(5), *range(5)]) == ["start", 0, 1, 2, 3, 4] * 2


def test_a_lost_record_holds_the_rest_up_only_for_a_while():
    sequencer = Sequencer()
    assert play(sequencer, [0, 1, 3, 4]) == ["start", 0, 1]
    assert list(sequencer.tick(PATIENCE + 1)) == BAG[3:]
    assert sequencer.lost == 1


def test_feedback_waits_for_the_typed_words_that_were_sent_before_it():
    gate, yes, words = TypedFirst(), Feedback(correct=True), Utterance("one", "typed-1")
    gate.typed(0.0)
    assert list(gate.push(yes, 0.0)) == []
    assert list(gate.push(words, 0.0)) == [words, yes]
    assert list(gate.push(yes, 0.0)) == [yes]


def test_feedback_on_words_that_were_lost_answers_nothing_else():
    gate = TypedFirst()
    gate.typed(0.0)
    assert [*gate.push(Feedback(correct=True), 0.0), *gate.push(Partner(), 0.0)] == []
    assert list(gate.tick(PATIENCE + 1)) == [Partner()]
