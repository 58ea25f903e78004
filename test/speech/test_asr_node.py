import json
import signal
from array import array

import numpy as np
import pytest
import soundfile
import soxr
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from speech_ear import Ear, finals
from std_msgs.msg import Bool, Int16MultiArray, String
from talk import TABLE

from pactref_ros.errors import UserError
from pactref_ros.graph import GraphSettings, live_graph
from pactref_ros.speech.audio import RATE

TINY = {"lang": "en", "speech_model": "tiny"}


def send_audio(graph, samples):
    for part in np.array_split(samples, 1 + len(samples) // 4000):
        graph.send("audio", Int16MultiArray(data=array("h", part.tobytes())))


def test_the_audio_topic_muting_stopping_and_a_restart(graph, say):
    heard, stops = graph.collect_records("speech/heard"), graph.collect(Bool, "stop")
    graph.start(asr={"source": "topic", **TINY})
    send_audio(graph, say("take the cactus"))
    graph.wait(lambda: finals(heard) == ["take the cactus"], "the final")
    assert not heard[0].final and heard[-1].words[-1].confidence > 0.5

    graph.send("speaking", Bool(data=True))
    graph.wait(lambda: "muted" in graph.status("asr").message, "muting")
    send_audio(graph, np.concatenate([say("the red cross"), say("yes"), say("stop")]))
    graph.send("speaking", Bool(data=False))  # it must not overtake the audio that is waiting
    graph.wait(lambda: stops, "the stop")
    send_audio(graph, say("yes", pause=0))  # the stream breaks off
    graph.wait(lambda: len(finals(heard)) == 2, "the second final")
    assert finals(heard) == ["take the cactus", "yes"]
    assert [stop.data for stop in stops] == [True]
    assert {"lag seconds", "overflows", "load"} <= graph.status_values("asr").keys()

    assert graph.processes.end("asr") == 0
    graph.start(asr={"source": "topic", "audio_rate": 48_000, **TINY})
    # The old process's last report may have passed for the new one's.
    graph.wait(lambda: graph.status_values("asr").get("utterances") == "0", "the new process")
    graph.wait_ready(["asr"])
    graph.send("audio", Int16MultiArray())
    send_audio(graph, soxr.resample(say("the green w"), RATE, 48_000))
    graph.wait(lambda: len(finals(heard)) == 3, "a final after the restart")
    assert finals(heard)[2] == "the green w"
    assert len({record.id for record in heard}) == 3


def test_a_file_is_played_once_and_what_it_publishes_can_be_heard_again(graph, say, tmp_path):
    clip = np.concatenate([say("take the giraffe"), say("yes", pause=0)])
    soundfile.write(tmp_path / "talk.flac", soxr.resample(clip, RATE, 44_100), 44_100)
    # DDS announces subscriptions in order, and the file starts with the one to `speech/heard`.
    audio, heard = graph.collect(Int16MultiArray, "audio"), graph.collect_records("speech/heard")
    source = {"source": str(tmp_path / "talk.flac"), "realtime": False, "publish_audio": True}
    graph.start(asr=source | TINY)
    graph.wait(lambda: graph.status("asr").message == "the audio has ended", "the file's end")
    graph.wait(lambda: finals(heard) == ["take the giraffe", "yes"], "both finals")
    first, second = (record.words[0].start for record in heard if record.final)
    assert second - first == pytest.approx(len(say("take the giraffe")) / RATE, abs=0.1)
    graph.wait(lambda: sum(len(m.data) for m in audio) >= len(clip) - 1, "all of the audio")
    replayed = Ear().play(*(np.array(message.data, np.int16) for message in audio))
    replayed.events += replayed.flush()
    assert replayed.finals == finals(heard)


def test_a_file_waits_until_the_resolver_has_seen_the_table(graph, say, tmp_path):
    soundfile.write(tmp_path / "talk.wav", say("take the red cross"), RATE)
    resolutions = graph.collect_records("resolution")
    settings = GraphSettings(camera="none", speech=str(tmp_path / "talk.wav"), **TINY)
    graph.processes.start_graph(live_graph(settings))
    graph.wait_ready(graph.processes.running)
    graph.pause(1.0)
    assert graph.status("asr").message == "the file waits for disfluency and resolver"
    graph.send("scene", TABLE)
    graph.wait(lambda: resolutions and resolutions[-1].final, "the choice")
    assert resolutions[-1].piece == "X"


def test_killed_in_mid_sentence_it_comes_back_and_the_half_sentence_teaches_nothing(graph, say):
    resolutions, trials = graph.collect_records("resolution"), graph.collect(String, "trials")
    asr = {"source": "topic", **TINY}
    graph.start(asr=asr, disfluency={"lang": "en"}, resolver={"lang": "en", "remember": False})
    graph.send("scene", TABLE)
    send_audio(graph, say("take the red cross", pause=0))
    graph.wait(lambda: resolutions, "a first guess")
    graph.processes.end("asr", signal.SIGKILL)

    graph.start(asr=asr)
    send_audio(graph, np.concatenate([say("the green w"), say("yes")]))
    graph.wait(lambda: trials and json.loads(trials[-1].data)["confirmed"], "the confirmation")
    assert [row["confirmed"] for m in trials if (row := json.loads(m.data))["confirmed"]] == ["W"]


def test_what_is_said_while_the_node_is_inactive_is_never_heard(graph, say):
    def change(*transitions):
        for name in transitions:
            transition = Transition(id=getattr(Transition, f"TRANSITION_{name}"))
            answer = service.call_async(ChangeState.Request(transition=transition))
            graph.wait(answer.done, name)
            assert answer.result().success

    heard = graph.collect_records("speech/heard")
    service = graph.node.create_client(ChangeState, "asr/change_state")
    graph.start(asr={"source": "topic", **TINY})
    graph.wait(service.service_is_ready, "the lifecycle service")
    change("DEACTIVATE", "CLEANUP", "CONFIGURE")
    graph.wait(lambda: graph.status("asr").message == "not active", "the diagnostics")
    send_audio(graph, say("the red cross"))
    graph.pause(1.5)
    change("ACTIVATE")
    graph.wait_ready(["asr"])
    send_audio(graph, say("yes"))
    graph.wait(lambda: finals(heard), "a final")
    assert finals(heard) == ["yes"]


def test_while_listening_is_paused_no_sound_is_published(graph, say, tmp_path):
    soundfile.write(tmp_path / "private.wav", say("the red cross stop"), RATE)
    stops, audio = graph.collect(Bool, "stop"), graph.collect(Int16MultiArray, "audio")
    heard = graph.collect_records("speech/heard")
    source = {"source": str(tmp_path / "private.wav"), "publish_audio": True, "push_to_talk": True}
    graph.start(asr=source | TINY)
    graph.wait(lambda: stops and audio, "the stop")
    assert not heard and not any(any(message.data) for message in audio)


def test_a_microphone_without_a_model_names_the_command_to_run(graph):
    with pytest.raises(UserError, match="status 2"):
        graph.start(asr={"lang": "en"})
    assert "pactref fetch speech --lang en" in graph.log()
