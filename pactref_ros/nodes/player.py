"""Plays records into running nodes, no faster than they take them, and scores what they choose."""

import logging
import math
import time
from collections import deque
from collections.abc import Iterable
from functools import partial

import msgspec
from msgspec.structs import replace
from rclpy.time import Time
from rosgraph_msgs.msg import Clock
from std_msgs.msg import String, UInt64

from pactref_ros import records
from pactref_ros.bags.contents import INPUT_TOPICS, topic_of
from pactref_ros.bags.score import Score
from pactref_ros.dialogue.report import State
from pactref_ros.dialogue.topics import PROGRESS, STATE
from pactref_ros.nodes.client import Client
from pactref_ros.nodes.inbox import drain
from pactref_ros.nodes.qos import LATCHED, NEWEST

_log = logging.getLogger(__name__)

_IN_FLIGHT = 200  # records; far fewer than any queue holds
_CLOCK_PERIOD = 0.025  # seconds of wall time
_WINDOW = 30.0  # seconds
_LAST_ANSWER = 30.0  # seconds; only an utterance that the nodes refuse has none


class Player:
    def __init__(self, client: Client, score: Score) -> None:
        self._client, self._score = client, score
        self._sent = self._taken = 0
        self._ticked = 0.0
        self._states: deque[String] = deque(maxlen=1)
        client.subscribe(String, STATE, self._states.append, LATCHED)
        self._resolutions = client.subscribe(String, "resolution", self._on_resolution)
        client.subscribe(UInt64, PROGRESS, self._on_progress)

    def resolver_state(self) -> State:
        self._client.wait(lambda: self._states, "the resolver node")
        return msgspec.json.decode(self._states[-1].data, type=State)

    def wait_for_window(self) -> None:
        """rqt takes seconds to start. In a replay, it alone listens to what the robot says."""
        if not self._client.waited(lambda: self._client.node.count_subscribers("say"), _WINDOW):
            _log.warning("the window has not opened: playing without it")

    def play(self, steps: Iterable[tuple[float, records.Input]], rate: float) -> None:
        """`rate` is a multiple of real time; 0 is as fast as the nodes go."""
        for topic in INPUT_TOPICS:
            self._client.publisher(String, topic)
        self._client.publisher(Clock, "/clock", NEWEST)
        self._client.wait_ready(["disfluency", "resolver"])
        origin: tuple[float, float] | None = None
        last_final = None
        for at, record in steps:
            origin = origin or (at, time.monotonic())
            while rate and (early := (at - origin[0]) / rate - (time.monotonic() - origin[1])) > 0:
                self._tick(at - early * rate)
                self._client.pause(min(early, _CLOCK_PERIOD))
            self._tick(at)
            self._client.send(topic_of(record), replace(record, seq=self._sent))
            self._sent += 1
            # The first goes alone, so that an earlier replay's progress is not taken for ours.
            self._wait_for_resolver(_IN_FLIGHT if self._sent > 1 else 0)
            if isinstance(record, records.Utterance) and record.final:
                last_final = record.id
        self._wait_for_resolver(0)
        if last_final:
            self._client.waited(partial(self._score.has_choice, last_final), _LAST_ANSWER)

    def listen(self, steps: Iterable[tuple[float, records.Input]], patience: float) -> None:
        """Keeps step with a bag that another plays, until its end or `patience` s of silence."""
        score = self._score
        self._client.wait_ready(["resolver"])
        _log.info("waiting for the bag to be played")
        self._client.wait(lambda: score.choices, "the bag to be played", math.inf)
        silent, answered = False, 0
        for _, record in steps:
            if silent or not (isinstance(record, records.Utterance) and record.final):
                continue
            name = record.id or ""
            answered += score.has_choice(name)
            # A choice that is for none of the utterances so far means that this one was missed.
            if not score.has_choice(name) and score.choices <= answered:
                silent = not self._client.waited(lambda n=answered: score.choices > n, patience)
                answered += score.has_choice(name)

    def _wait_for_resolver(self, slack: int) -> None:
        self._client.wait(lambda: self._sent - self._taken <= slack, "the resolver to go on")

    def _tick(self, at: float) -> None:
        if time.monotonic() - self._ticked >= _CLOCK_PERIOD:
            self._ticked = time.monotonic()
            self._client.send("/clock", Clock(clock=Time(nanoseconds=round(at * 1e9)).to_msg()))

    def _on_resolution(self, message: String) -> None:
        # The executor takes one message of a topic in turn, and each of progress lets many records
        # go. Where the bag is slower than the nodes, the resolutions' queue would overflow.
        for waiting in (message, *(later for later, _ in drain(self._resolutions))):
            self._score.choice(records.loads_as(waiting.data, records.Resolution))

    def _on_progress(self, message: UInt64) -> None:
        if message.data <= self._sent:
            self._taken = message.data
