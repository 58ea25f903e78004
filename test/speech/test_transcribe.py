import shutil
import subprocess
import sys

import numpy as np
import pytest
import soundfile
import soxr
from speech_ear import Ear, finals

from pactref_ros import records
from pactref_ros.errors import UserError
from pactref_ros.speech.audio import FULL_SCALE, RATE, read_file
from pactref_ros.speech.checks import check_model
from pactref_ros.speech.models import TINY_MODELS, find_model
from pactref_ros.speech.settings import AsrSettings

TINY = ("--lang", "en", "--speech-model", "tiny")


@pytest.mark.parametrize(
    ("name", "subtype", "rate", "channels"),
    [
        ("a.wav", "PCM_16", 16_000, 1),
        ("a b ü.WAV", "PCM_24", 44_100, 2),
        ("a.wav", "FLOAT", 96_000, 6),
        ("a.flac", "PCM_16", 22_050, 2),
        ("a.ogg", "VORBIS", 44_100, 2),
        ("a.ogg", "OPUS", 48_000, 1),
        ("a.mp3", "MPEG_LAYER_III", 44_100, 1),
    ],
)
def test_a_file_of_any_form_gives_the_same_words(say, tmp_path, name, subtype, rate, channels):
    mono = soxr.resample(say("take green cactus") / FULL_SCALE, RATE, rate)
    soundfile.write(tmp_path / name, np.tile(mono[:, None], channels), rate, subtype)
    assert Ear().play(*read_file(tmp_path / name)).finals == ["take green cactus"]


def test_one_channel_can_be_chosen(say, tmp_path):
    left, right = say("yes")[: 2 * RATE - 4000], say("no")[: 2 * RATE - 4000]
    soundfile.write(tmp_path / "pair.wav", np.c_[left, right], RATE)
    assert Ear().play(*read_file(tmp_path / "pair.wav", channel=2)).finals == ["no"]
    with pytest.raises(UserError, match=r"pair\.wav: there is no channel 3"):
        read_file(tmp_path / "pair.wav", channel=3)


@pytest.mark.parametrize("name", ["empty.wav", "text.flac", "bare.raw", "absent.wav", "."])
def test_a_file_that_is_not_audio_is_named(tmp_path, name):
    for made, content in [("empty.wav", b""), ("text.flac", b"hello"), ("bare.raw", bytes(99))]:
        (tmp_path / made).write_bytes(content)
    with pytest.raises(UserError, match=str(tmp_path / name)):
        read_file(tmp_path / name)


def test_a_recording_whose_header_was_never_finished_does_not_pass_for_silence(say, tmp_path):
    soundfile.write(tmp_path / "cut.wav", say("yes")[:0], RATE)
    with (tmp_path / "cut.wav").open("ab") as file:
        file.write(say("yes").tobytes())
    with pytest.raises(UserError, match="header says that it holds no audio"):
        read_file(tmp_path / "cut.wav")


def test_transcribe_writes_lines_or_records(pactref, say, tmp_path):
    files = [tmp_path / "one.wav", tmp_path / "two.flac"]
    soundfile.write(files[0], np.concatenate([say("take the cactus"), say("no", pause=0)]), RATE)
    soundfile.write(files[1], say("the green w"), RATE)
    lines = ["take the cactus", "no", "the green w"]
    assert pactref("transcribe", *TINY, *files).stdout.splitlines() == lines
    output = pactref("transcribe", *TINY, "--json", "--partials", *files).stdout
    heard = list(map(records.loads, output.splitlines()))
    assert finals(heard) == lines
    assert len(heard) > len({record.id for record in heard}) == 3
    assert heard[-1].words[0].start == pytest.approx(
        soundfile.info(files[0]).duration + 0.3, abs=0.1
    )


def test_files_need_neither_portaudio_nor_ros(say, tmp_path):
    soundfile.write(tmp_path / "yes.wav", say("yes"), RATE)
    code = """import sys
sys.modules.update(sounddevice=None, rclpy=None)
from pactref_ros.cli.main import main
main(sys.argv[1:])
main(["transcribe", "--list-devices"])"""
    command = [sys.executable, "-c", code, "transcribe", *TINY, tmp_path / "yes.wav"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout == "yes\n"
    assert "apt install libportaudio2" in done.stderr


@pytest.mark.parametrize("model", ["", "tiny", str(TINY_MODELS / "tiny-de")])
def test_a_microphone_needs_a_real_model(model):
    with pytest.raises(UserError, match="run `pactref fetch speech --lang de`"):
        find_model(AsrSettings(speech_model=model))


def test_a_model_is_found_inside_the_folder_it_was_unpacked_to(tmp_path):
    inner = shutil.copytree(TINY_MODELS / "tiny-de", tmp_path / "download" / "modell für mich")
    assert check_model(AsrSettings(speech_model=str(inner.parent))) == f"{inner} loads"


@pytest.mark.parametrize("part", ["am/final.mdl", "graph/HCLr.fst", "graph/Gr.fst"])
def test_a_damaged_model_is_refused(pactref, say, tmp_path, part):
    model = shutil.copytree(TINY_MODELS / "tiny-de", tmp_path / "model")
    (model / part).write_bytes((model / part).read_bytes()[:500])
    soundfile.write(tmp_path / "yes.wav", say("yes"), RATE)
    done = pactref("transcribe", "--speech-model", model, tmp_path / "yes.wav", status=2)
    assert "is damaged" in done.stderr
    (model / part).unlink()
    with pytest.raises(UserError, match="not a Vosk model: it lacks"):
        check_model(AsrSettings(speech_model=str(model)))
