"""The real engine through real sounddevice. A private PulseAudio stands in for the hardware."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest
from speech_ear import finals
from std_msgs.msg import Bool

from pactref_ros.errors import UserError
from pactref_ros.nodes.base import ERROR, OK, WARN
from pactref_ros.speech.audio import RATE
from pactref_ros.speech.microphone import Device, choose
from pactref_ros.speech.models import TINY_MODELS


class VirtualMicrophone:
    def __init__(self, folder):
        self.socket = folder / "socket"
        self._server = None

    def plug_in(self):
        protocol = f"module-native-protocol-unix socket={self.socket} auth-anonymous=1"
        sink = "module-null-sink sink_name=room rate=48000 channels=2 norewinds=1"
        options = ["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--realtime=no"]
        self._server = subprocess.Popen(["pulseaudio", *options, "-L", sink, "-L", protocol])
        while not self.socket.exists():
            assert self._server.poll() is None
            time.sleep(0.05)

    def signal(self, number):
        self._server.send_signal(number)

    def unplug(self):
        self._server.kill()
        self._server.wait()
        self.socket.unlink(missing_ok=True)

    def play(self, samples):
        form = ["--raw", f"--rate={RATE}", "--channels=1", "--format=s16le", "--latency-msec=500"]
        subprocess.run(["paplay", *form], input=samples.tobytes(), check=True, timeout=60)


@pytest.fixture
def microphone(monkeypatch):
    if not (shutil.which("pulseaudio") and shutil.which("paplay")):
        reason = "install pulseaudio, libasound2-plugins and libportaudio2"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with tempfile.TemporaryDirectory() as name:  # the path of a socket must be short
        folder = Path(name)
        virtual = VirtualMicrophone(folder)
        # PortAudio aborts where ALSA has no default.
        pcms = [f'pcm.{pcm} {{ type pulse; device "room.monitor" }}' for pcm in ("desk", "default")]
        (folder / "alsa.conf").write_text("\n".join(pcms))
        monkeypatch.setenv("ALSA_CONFIG_PATH", str(folder / "alsa.conf"))
        monkeypatch.setenv("PULSE_SERVER", f"unix:{virtual.socket}")
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
        monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:")
        for variable in ("PULSE_RUNTIME_PATH", "PULSE_STATE_PATH", "XDG_CONFIG_HOME", "HOME"):
            monkeypatch.setenv(variable, name)
        virtual.plug_in()
        yield virtual
        virtual.unplug()


@pytest.fixture
def own_model(tmp_path):
    return str(shutil.copytree(TINY_MODELS / "tiny-en", tmp_path / "my model"))


def test_the_node_outlives_an_unplugged_microphone(microphone, graph, own_model, say):
    def level():
        return graph.status("asr").level

    def listening():
        return graph.status("asr").message == "listening"

    heard, stops = graph.collect_records("speech/heard"), graph.collect(Bool, "stop")
    graph.start(asr={"device": 0, "lang": "en", "speech_model": own_model})
    graph.wait(listening, "audio")
    assert graph.status_values("asr")["device"] == "desk"
    began = time.time()
    microphone.play(say("take the red cross", pause=0.1))
    graph.wait(lambda: finals(heard) == ["take the red cross"], "the first sentence")
    assert began < heard[-1].words[0].start < heard[-1].time < time.time()

    microphone.unplug()
    graph.wait(lambda: level() == ERROR, "an error in the diagnostics")
    microphone.plug_in()
    graph.wait(lambda: level() in (OK, WARN), "the microphone")
    microphone.play(say("stop", pause=0.1))
    graph.wait(lambda: stops and finals(heard)[1:] == ["stop"], "the second sentence")

    microphone.signal(signal.SIGSTOP)
    graph.wait(lambda: "delivers no audio" in graph.status("asr").message, "a hanging device")
    microphone.signal(signal.SIGCONT)
    graph.wait(lambda: level() in (OK, WARN), "the device to recover")
    assert graph.processes.end("asr") == 0


def test_transcribe_listens_until_ctrl_c(microphone, pactref, own_model, say):
    assert pactref("transcribe", "--list-devices").stdout.startswith("0\tdesk\t")
    options = ["--lang", "en", "--speech-model", own_model, "--device"]
    assert "present: 0 (desk)" in pactref("transcribe", *options, "headset", status=2).stderr
    command = [sys.executable, "-m", "pactref_ros", "transcribe", *options, "Desk"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            assert any("listening to desk" in line for line in process.stderr)
            microphone.play(np.concatenate([say("the green w"), say("yes")]))
            assert process.stdout.readline() == "the green w\n"
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def in_own_process(code):
    """ALSA reads its configuration once a process."""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    return done.stdout + done.stderr


def test_the_check_tells_a_silent_microphone_from_a_live_one(microphone):
    code = """
from pactref_ros.speech.checks import AsrSettings, check_microphone
print(check_microphone(AsrSettings(device="desk")))"""
    assert "'desk' is silent: unmute it" in in_own_process(code)
    with (
        Path("/dev/urandom").open("rb") as noise,
        subprocess.Popen(["paplay", "--raw", "--volume=20000"], stdin=noise) as player,
    ):
        report = in_own_process(code)
        player.kill()
    assert "desk records at" in report


def test_audio_that_is_not_taken_in_time_is_counted_as_overflow(microphone):
    code = """
import time
from pactref_ros.speech import microphone
microphone._BACKLOG_SECONDS = 0.2
source = microphone.Microphone("desk")
stream = source.stream()
next(stream)
time.sleep(1.5)
print(f"lag {source.lag} lost {source.overflows > 0}")"""
    assert "lag 0.2 lost True" in in_own_process(code)


PRESENT = [
    Device(1, "USB Audio: Mic (hw:1,0)", 48_000, 1),
    Device(2, "USB Audio: Array (hw:2,0)", 16_000, 6),
    Device(7, "sysdefault", 48_000, 128),
    Device(8, "default", 44_100, 32),
]


@pytest.mark.parametrize(
    ("wanted", "number"), [("", 8), ("2", 2), (" array", 2), ("hw:1,0", 1), ("Default", 8)]
)
def test_a_microphone_is_chosen_by_number_or_name(wanted, number):
    assert choose(wanted, PRESENT, default=8).number == number


@pytest.mark.parametrize(("wanted", "cause"), [("usb", "several"), ("3", "no microphone '3'")])
def test_an_unclear_choice_lists_the_microphones(wanted, cause):
    with pytest.raises(UserError, match=rf"{cause}.*1 \(USB Audio: Mic"):
        choose(wanted, PRESENT, default=8)
