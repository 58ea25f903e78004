"""Audio in; partial and final utterances, and stops, out."""

import time
from array import array
from collections.abc import Iterable
from threading import Event, Thread

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from std_msgs.msg import Bool, Int16MultiArray, String

from pactref_ros import records
from pactref_ros.nodes.base import ERROR, OK, WARN, Health, PactNode
from pactref_ros.nodes.inbox import Arrival, Inbox
from pactref_ros.nodes.readiness import Reports
from pactref_ros.speech.audio import BLOCK, RATE, Converter, Samples, read_file
from pactref_ros.speech.listener import Heard, Listener, Stop
from pactref_ros.speech.meter import Meter
from pactref_ros.speech.microphone import Microphone
from pactref_ros.speech.settings import MICROPHONE, TOPIC, AsrSettings

_BREAK_SECONDS = 1.5  # without a message on `audio`, after which the utterance has ended
_WAIT_SECONDS = 0.3
_DOZE_SECONDS = 0.15  # between looks at silence; no word is recognised this soon after its onset
_DISCOVERY_SECONDS = 0.5  # for other subscribers, once the first has been found
_LISTENING = Health(OK, "listening")
_WAITING = Health(OK, "waiting for audio")


class AsrNode(PactNode[AsrSettings]):
    """While it is active, one thread reads the source and the inbox, recognises and publishes."""

    node_name = "asr"
    settings_type = AsrSettings

    def setup(self) -> None:
        settings = self.settings
        self._listener = Listener(settings)
        self._microphone = self._audio = None
        self._awaited: list[str] = []
        self._heard = self.publisher(String, "speech/heard")
        self._stop = self.publisher(Bool, "stop")
        topics: dict[str, type] = {"speaking": Bool, "listen": Bool}
        if settings.source == TOPIC:
            # First, so that every switch that came before this audio is taken with it.
            topics = {"audio": Int16MultiArray, **topics}
            self._convert = Converter(settings.audio_rate)
        elif settings.source == MICROPHONE:
            self._microphone = Microphone(settings.device, settings.channel)
        else:
            read_file(settings.source, settings.channel)  # a bad file fails here
            self._await(settings.wait_for.split())
        if settings.publish_audio and settings.source != TOPIC:
            self._convert = Converter(RATE, to_rate=settings.audio_rate)
            self._audio = self.publisher(Int16MultiArray, "audio")
        self._inbox = Inbox(self, topics)

    def start(self) -> None:
        for arrival in self._inbox.take():
            if arrival.topic != "audio":  # what was said while inactive is not for this node
                self._receive(arrival)
        self._meter = Meter()
        self._state = _WAITING
        self._stopping = Event()
        self._thread = Thread(target=self._run, args=[self._stopping], daemon=True)
        self.call_soon(self._thread.start)

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(timeout=5)  # a driver may hang

    def health(self) -> Health:
        microphone, listener = self._microphone, self._listener
        self._meter.note_overflows(microphone.overflows if microphone else 0, time.monotonic())
        values = self._meter.values()
        values.update(model=listener.model.name, utterances=listener.utterances)
        if microphone and microphone.device:
            values["device"] = microphone.device.name
        if microphone and microphone.problem:
            return Health(ERROR, microphone.problem, values)
        if self._awaited:
            return Health(WARN, "the file waits for " + " and ".join(self._awaited), values)
        if self._state.level == OK:
            if warning := self._meter.warning(time.monotonic()):
                return Health(WARN, warning, values)
            if listener.muted_by:
                return Health(OK, "muted: " + " and ".join(listener.muted_by), values)
        return Health(self._state.level, self._state.message, values)

    def _await(self, nodes: list[str]) -> None:
        """A file does not repeat itself for a resolver that has not seen the table yet."""

        def note(report: DiagnosticArray) -> None:
            reports.note(report)
            if reports.ready(nodes) and reports.healthy(nodes):
                self._awaited = []
                self.call_soon(lambda: self.destroy_subscription(subscription))

        if nodes:
            self._awaited, reports = nodes, Reports(self)
            subscription = self.subscribe(DiagnosticArray, "/diagnostics", note)

    def _run(self, stopping: Event) -> None:
        try:
            if stopping.is_set():
                return
            if self._microphone:
                self._read_microphone(self._microphone, stopping)
            elif self.settings.source == TOPIC:
                self._read_topic(stopping)
            else:
                self._read_file(stopping)
            self._pause(Health(OK, "the audio has ended"))
        except Exception as error:
            self.get_logger().error(f"no longer listening: {error}")
            self._pause(Health(ERROR, f"no longer listening: {error}"))

    def _read_microphone(self, microphone: Microphone, stopping: Event) -> None:
        for samples in microphone.stream_until(stopping):
            if samples is None:
                self.get_logger().warning(f"{microphone.problem}; trying again every second")
                self._pause(_WAITING)
            else:
                self._read_inbox()
                lag = microphone.lag
                self.guarded("microphone", self._hear, samples, self.now() - lag, lag)

    def _read_topic(self, stopping: Event) -> None:
        last_audio = time.monotonic()
        while not stopping.wait(_DOZE_SECONDS if self._listener.idle else 0):
            self._inbox.wait(_WAIT_SECONDS)
            before = self._meter.seconds
            self._read_inbox()
            if self._meter.seconds > before:
                last_audio = time.monotonic()
            elif time.monotonic() - last_audio > _BREAK_SECONDS:
                self._pause(_WAITING)

    def _read_file(self, stopping: Event) -> None:
        # What nobody has subscribed to yet would be lost.
        while self._awaited or not self._heard.get_subscription_count():
            if stopping.wait(0.05):
                return
        stopping.wait(_DISCOVERY_SECONDS)
        realtime = self.settings.realtime
        step = BLOCK if realtime else RATE
        origin, wall_origin, seconds = self.now(), time.monotonic(), 0.0
        for chunk in read_file(self.settings.source, self.settings.channel):
            for samples in (chunk[start : start + step] for start in range(0, len(chunk), step)):
                seconds += len(samples) / RATE
                early = wall_origin + seconds - time.monotonic() if realtime else 0.0
                if stopping.wait(early):
                    return
                self._read_inbox()
                self._hear(samples, origin + seconds, max(0.0, -early))

    def _read_inbox(self) -> None:
        for arrival in self._inbox.take():
            self.guarded(arrival.topic, self._receive, arrival)

    def _receive(self, arrival: Arrival) -> None:
        if arrival.topic == "speaking":
            self._listener.set_speaking(arrival.message.data)
        elif arrival.topic == "listen":
            self._listener.set_listening(arrival.message.data)
        else:
            samples = self._convert.mono(np.asarray(arrival.message.data, np.int16))
            lag = max(0.0, time.time() - arrival.time)
            # Simulated time may stand still or race, so a delay by the wall clock says nothing.
            simulated = self.get_parameter("use_sim_time").value
            self._hear(samples, self.now() if simulated else arrival.time, lag)

    def _hear(self, samples: Samples, stamp: float, lag: float) -> None:
        began = time.monotonic()
        if self._audio:
            passed = np.zeros_like(samples) if self._listener.muted_by else samples
            data = array("h", self._convert.mono(passed).tobytes())
            self._audio.publish(Int16MultiArray(data=data))
        self._publish(self._listener.hear(samples, stamp))
        self._meter.note(len(samples) / RATE, time.monotonic() - began, lag)
        self._state = _LISTENING

    def _pause(self, state: Health) -> None:
        self._publish(self._listener.flush())
        self._meter.lag = 0.0
        self._state = state

    def _publish(self, events: Iterable[Heard]) -> None:
        for event in events:
            if isinstance(event, Stop):
                self._stop.publish(Bool(data=True))
            else:
                self._heard.publish(String(data=records.dumps(event)))


NODE = AsrNode
