"""Audio in; partial and final utterances, and stops, out."""

import time
from array import array
from collections.abc import Iterable
from threading import Event, RLock, Thread

import numpy as np
from std_msgs.msg import Bool, Int16MultiArray, String

from pactref_ros import records
from pactref_ros.nodes.base import ERROR, OK, WARN, Health, PactNode
from pactref_ros.speech import audio
from pactref_ros.speech.audio import BLOCK, RATE, Converter, Samples
from pactref_ros.speech.listener import Heard, Listener, Stop
from pactref_ros.speech.meter import Meter
from pactref_ros.speech.microphone import Microphone
from pactref_ros.speech.settings import MICROPHONE, TOPIC, AsrSettings

_BREAK_SECONDS = 1.5  # without a message on `audio`, after which the utterance has ended
_DISCOVERY_SECONDS = 0.5  # for other subscribers, once the first has been found


class AsrNode(PactNode[AsrSettings]):
    node_name = "asr"
    settings_type = AsrSettings

    def setup(self) -> None:
        settings = self.settings
        self._listener = Listener(settings)
        self._lock = RLock()  # a microphone or file has a thread, which shares the listener
        self._microphone = self._audio = None
        self._heard = self.publisher(String, "speech/heard")
        self._stop = self.publisher(Bool, "stop")
        self.subscribe(Bool, "speaking", self._on_speaking)
        self.subscribe(Bool, "listen", self._on_listen)
        if settings.source == TOPIC:
            self._convert = Converter(settings.audio_rate)
            self.subscribe(Int16MultiArray, "audio", self._on_audio)
            self.every(_BREAK_SECONDS, self._end_if_broken_off, wall=True)
            return
        if settings.source == MICROPHONE:
            self._microphone = Microphone(settings.device, settings.channel)
        else:
            audio.read_file(settings.source, settings.channel)  # a bad file fails here
        if settings.publish_audio:
            self._convert = Converter(RATE, to_rate=settings.audio_rate)
            self._audio = self.publisher(Int16MultiArray, "audio")

    def start(self) -> None:
        self._listener.set_speaking(False)  # its end may have been missed while inactive
        self._meter = Meter()
        self._arrived = False
        self._state = (OK, "listening")
        self._stopping = Event()
        self._thread = None
        if self.settings.source != TOPIC:
            self._thread = Thread(target=self._read_source, daemon=True)
            self.call_soon(self._thread.start)

    def stop(self) -> None:
        self._stopping.set()
        if self._thread and self._thread.is_alive():
            self._thread.join(timeout=5)
        self._flush()

    def health(self) -> Health:
        microphone = self._microphone
        lag = microphone.lag if microphone else self._meter.lag
        overflows = microphone.overflows if microphone else 0
        with self._lock:
            muted_by = self._listener.muted_by
            warning = self._meter.warning(lag, overflows, time.monotonic())
            values = self._meter.values(lag, overflows)
        values.update(model=self._listener.model.name, utterances=self._listener.utterances)
        if microphone and microphone.problem:
            return Health(ERROR, microphone.problem, values)
        if microphone and microphone.device:
            values["device"] = microphone.device.name
        if warning:
            return Health(WARN, warning, values)
        if muted_by:
            return Health(OK, "muted: " + " and ".join(muted_by), values)
        if not self._meter.seconds and self._state[0] == OK:
            return Health(OK, "waiting for audio", values)
        return Health(*self._state, values)

    def _on_speaking(self, message: Bool) -> None:
        with self._lock:
            self._listener.set_speaking(message.data)

    def _on_listen(self, message: Bool) -> None:
        with self._lock:
            self._listener.set_listening(message.data)

    def _on_audio(self, message: Int16MultiArray) -> None:
        self._arrived = True
        self._hear(self._convert.mono(np.asarray(message.data, np.int16)), self.now())

    def _end_if_broken_off(self) -> None:
        if not self._arrived:
            self._flush()
        self._arrived = False

    def _read_source(self) -> None:
        try:
            if self._microphone:
                self._read_microphone(self._microphone)
            else:
                self._read_file()
        except Exception as error:
            self._state = (ERROR, f"no longer listening: {error}")
            self.get_logger().error(self._state[1])

    def _read_microphone(self, microphone: Microphone) -> None:
        for samples in microphone.stream_until(self._stopping):
            if samples is None:
                self.get_logger().warning(f"{microphone.problem}; trying again every second")
                self.guarded("microphone", self._flush)
            else:
                self.guarded("microphone", self._hear, samples, self.now() - microphone.lag)

    def _read_file(self) -> None:
        # What nobody has subscribed to yet would be lost.
        while not self._heard.get_subscription_count() and not self._stopping.wait(0.05):
            pass
        self._stopping.wait(_DISCOVERY_SECONDS)
        origin, wall_origin, seconds = self.now(), time.monotonic(), 0.0
        for chunk in audio.read_file(self.settings.source, self.settings.channel):
            step = BLOCK if self.settings.realtime else RATE
            for samples in (chunk[start : start + step] for start in range(0, len(chunk), step)):
                seconds += len(samples) / RATE
                early = wall_origin + seconds - time.monotonic() if self.settings.realtime else 0
                if self._stopping.wait(early):
                    return
                self._hear(samples, origin + seconds)
        self._flush()
        self._state = (OK, "the file has ended")

    def _hear(self, samples: Samples, stamp: float) -> None:
        began = time.monotonic()
        with self._lock:
            if self._audio:
                passed = np.zeros_like(samples) if self._listener.muted_by else samples
                data = array("h", self._convert.mono(passed).tobytes())
                self._audio.publish(Int16MultiArray(data=data))
            self._publish(self._listener.hear(samples, stamp))
            self._meter.note(len(samples) / RATE, time.monotonic() - began)

    def _flush(self) -> None:
        with self._lock:
            self._publish(self._listener.flush())

    def _publish(self, events: Iterable[Heard]) -> None:
        for event in events:
            if isinstance(event, Stop):
                self._stop.publish(Bool(data=True))
            else:
                self._heard.publish(String(data=records.dumps(event)))


NODE = AsrNode
