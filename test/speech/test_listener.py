import numpy as np
import pytest
from speech_ear import Ear

from pactref_ros.errors import UserError
from pactref_ros.sim.speaker import Speaker, silence
from pactref_ros.speech import engine
from pactref_ros.speech.audio import BLOCK, RATE
from pactref_ros.speech.gate import Gate, powers


def hiss(seconds, level):
    return np.random.default_rng(0).normal(0, level, round(seconds * RATE)).astype(np.int16)


def test_partials_come_as_they_change_and_share_the_id_of_their_final(say):
    ear = Ear().play(say("take the red cross"), say("yes"))
    *partials, final = [record for record in ear.records if record.id == ear.records[0].id]
    texts = [partial.text for partial in partials]
    assert len(texts) == len(set(texts)) >= 3
    assert texts[-1] == final.text == "take the red cross"
    assert final.final and not any(partial.final for partial in partials)
    assert final.time - partials[-1].time > 0.5
    assert ear.finals == ["take the red cross", "yes"]


def test_a_new_listener_never_repeats_an_id(say):
    assert Ear().play(say("yes")).records[0].id != Ear().play(say("yes")).records[0].id


@pytest.mark.parametrize("renew_after", [300, 1])
def test_words_bear_the_time_of_the_audio(say, monkeypatch, renew_after):
    monkeypatch.setattr(engine, "_RENEW_SECONDS", renew_after)
    ear, starts = Ear(), []
    ear.clock = 1000.0
    for wait in (7, 0, 31.02):
        starts.append(ear.play(silence(wait)).clock + 0.3)
        ear.play(say("green stairs"))
    heard = [record.words[0].start for record in ear.records if record.final]
    assert heard == pytest.approx(starts, abs=0.1)


def test_the_result_does_not_depend_on_how_the_audio_is_cut_up(say):
    clip = say("take the uh green w")
    whole, pieces = Ear().play(clip), Ear().play(*np.array_split(clip, 397))
    assert [r.text for r in whole.records] == [r.text for r in pieces.records]
    assert whole.records[-1].words == pieces.records[-1].words


def test_a_burst_of_audio_does_not_turn_time_back(say):
    ear = Ear()
    ear.events += [*ear.hear(say("yes"), 10.0), *ear.hear(say("the long blue bar"), 10.1)]
    times = [record.time for record in ear.records]
    assert times == sorted(times)


def test_doubt_shows_in_alternatives_and_confidences():
    clip = Speaker("de").say("nimm das blaue p neben dem grünen t")
    finals = [
        record
        for level in (100, 200, 300, 400)
        for record in Ear("de").play(clip + hiss(len(clip) / RATE, level)).records
        if record.alternatives
    ]
    assert finals
    for final in finals:
        assert final.text not in [other.text for other in final.alternatives]
        assert 0 < sum(other.confidence for other in final.alternatives) < 1
    assert min(word.confidence for final in finals for word in final.words) < 0.95


def test_results_are_read_under_a_locale_with_decimal_commas():
    raw = """{"alternatives" : [
        {"confidence" : 101,098612, "result" : [{"end" : 1,5, "start" : 1,02, "word" : "ja"}]},
        {"confidence" : 100,000000, "result" : [{"end" : 1,5, "start" : 1,02, "word" : "da"}]}]}"""
    best, other = engine.parse_result(raw)
    assert best.words == [engine.Timed("ja", 1.02, 1.5)]
    assert (best.probability, other.probability) == pytest.approx((0.75, 0.25))


def test_the_end_of_the_audio_ends_the_utterance(say):
    ear = Ear().play(say("the green w", pause=0))
    ear.events += [*ear.flush(), *ear.flush()]
    assert ear.play(say("yes")).finals == ["the green w", "yes"]


@pytest.mark.parametrize("level", [0, 3, 300, 3000])
def test_silence_and_steady_noise_say_nothing(level):
    hum = (level * np.sin(np.arange(60 * RATE) * 2 * np.pi * 50 / RATE)).astype(np.int16)
    assert Ear().play(hiss(60, level) + hum).events == []


def test_a_ghost_word_alone_is_not_passed_on(say):
    assert Ear().play(say("the")).events == []
    assert Ear("de").play(Speaker("de").say("nun")).events == []


def test_a_ghost_word_over_silence_is_cut_from_a_reply(say, monkeypatch):
    real = engine.Engine.result

    def haunted(self, drain=False):
        best = real(self, drain)[0]
        end = best.words[-1].end
        return [best._replace(words=[*best.words, engine.Timed("the", end + 0.2, end + 0.4)])]

    monkeypatch.setattr(engine.Engine, "result", haunted)
    assert Ear().play(say("yes"), say("take the cross")).finals == ["yes", "take the cross"]


def test_speech_is_heard_over_a_hum_that_is_louder(say):
    clip = say("stop") // 2
    hum = (8000 * np.sin(np.arange(len(clip)) * 2 * np.pi * 50 / RATE)).astype(np.int16)
    assert Ear().play(clip + hum).events


@pytest.mark.parametrize("word", ["stop", "yes", "no"])
def test_a_word_that_is_no_louder_than_the_hiss_still_reaches_the_engine(say, word):
    clip = say(word)[: 30 * BLOCK] // 4
    gate, noisy = Gate(), clip + hiss(1.5, clip[clip != 0].std())
    assert any(map(gate.sounding, powers(noisy)))


def test_stop_is_spotted_before_the_sentence_ends_and_ahead_of_its_partial(say):
    ear = Ear().play(say("take the stop take the long red bar"))
    first = next(
        n for n, event in enumerate(ear.events) if "stop" in getattr(event, "text", "stop")
    )
    assert ear.events[first] not in ear.records
    assert ear.events[first + 1].text == "take the stop"
    assert ear.stops == 1


def test_a_second_stop_in_one_breath_counts_again(say):
    assert Ear().play(say("stop okay go on no stop")).stops == 2


@pytest.mark.parametrize(("switch", "muting"), [("set_speaking", True), ("set_listening", False)])
def test_while_muted_only_stop_gets_through(say, switch, muting):
    ear = Ear()
    getattr(ear, switch)(muting)
    ear.play(say("the red cross"), say("yes"), say("no please stop"))
    assert (ear.records, ear.stops) == ([], 1)
    getattr(ear, switch)(not muting)
    assert ear.play(say("the green w")).finals == ["the green w"]
    assert not ear.records[0].final


def test_the_robot_does_not_hear_its_own_last_word_but_hears_a_quick_answer(say):
    question = say("the red cross", pause=0)
    ear = Ear()
    ear.set_speaking(True)
    ear.play(question[: -RATE // 4])
    ear.set_speaking(False)
    ear.play(question[-RATE // 4 :], say("yes"))
    assert [record.text for record in ear.records] == ["yes"]


def test_releasing_push_to_talk_keeps_what_was_said_before(say):
    ear = Ear().play(say("the green w", pause=0))
    ear.set_listening(False)
    assert ear.play(say("thanks")).finals == ["the green w"]


def test_push_to_talk_starts_paused(say):
    ear = Ear(push_to_talk=True).play(say("the red cross"))
    ear.set_listening(True)
    assert ear.play(say("yes")).finals == ["yes"]


def test_a_stop_is_heard_even_if_muting_begins_within_it(say):
    clip, cut = say("stop"), RATE // 2
    ear = Ear().play(clip[:cut])
    ear.set_speaking(True)
    assert ear.play(clip[cut:]).stops == 1


def test_both_reasons_for_muting_must_end(say):
    ear = Ear()
    ear.set_speaking(True)
    ear.set_listening(False)
    ear.set_speaking(False)
    assert ear.play(say("yes")).events == []


def test_a_closed_vocabulary_keeps_umlauts_and_stop_words(tmp_path, caplog):
    words = tmp_path / "words.txt"
    words.write_text("Das\r\nGru\u0308ne, weiße\r\n\r\nKreuz zeppelin", "utf-8-sig")
    spoken = ["das grüne kreuz", "das weiße kreuz", "stopp", "kaktus"]
    ear = Ear("de", vocabulary=str(words)).play(*map(Speaker("de").say, spoken))
    assert ear.finals[:3] == spoken[:3]
    assert "kaktus" not in ear.finals
    assert "cannot hear zeppelin" in caplog.text


@pytest.mark.parametrize(("content", "cause"), [(b"", "no word"), (b"gr\xfcne", "UTF-8")])
def test_an_unusable_vocabulary_is_refused(tmp_path, content, cause):
    (tmp_path / "words.txt").write_bytes(content)
    with pytest.raises(UserError, match=cause):
        Ear("de", vocabulary=str(tmp_path / "words.txt"))
