"""Turns a stream of audio into partial and final utterances, and spots stop words."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from uuid import uuid4

import numpy as np

from pactref_ros.language.replies import Replies
from pactref_ros.records import Alternative, Utterance, Word
from pactref_ros.speech.audio import BLOCK, BLOCK_SECONDS, RATE, Samples
from pactref_ros.speech.engine import Engine, Hypothesis, Timed
from pactref_ros.speech.gate import Gate, powers, stands_out
from pactref_ros.speech.models import find_model
from pactref_ros.speech.muting import Muting
from pactref_ros.speech.settings import AsrSettings, speech_language
from pactref_ros.speech.vocabulary import read_vocabulary

_LEAD_IN = round(0.4 / BLOCK_SECONDS)  # blocks before a sound that the engine gets too
_GIVE_UP = round(1.5 / BLOCK_SECONDS)  # blocks of quiet after which an utterance ends regardless


class Stop:
    """Someone has told the robot to stop."""


Heard = Utterance | Stop


@dataclass
class _Stretch:
    """Audio that the engine is decoding. Positions are seconds from the start of the stream."""

    onset: float
    skipped: float  # add it to the engine's seconds to get a position
    powers: list[float]  # of each block, up to the present
    quiet: int = 0  # blocks
    raw: list[str] = field(default_factory=list)
    stopped_after: int = 0  # words
    shown: str = ""
    id: str | None = None


class Listener:
    """The engine hears only sound that may be speech, so silence costs little and says nothing."""

    def __init__(self, settings: AsrSettings, id_prefix: str | None = None) -> None:
        self._ghosts = speech_language(settings.lang).ghosts
        self._replies = Replies(settings.lang)
        self.model = find_model(settings)
        self._engine = Engine(self.model, settings.alternatives + 1)
        if settings.vocabulary:
            words = read_vocabulary(settings.vocabulary, settings.lang, self._engine.knows)
            self._engine.restrict(words)
        self._echo = settings.echo
        self._id_prefix = uuid4().hex[:8] if id_prefix is None else id_prefix
        self._gate = Gate()
        self._muting = Muting()
        self._lead_in: deque[tuple[bytes, float]] = deque(maxlen=_LEAD_IN)
        self._stretch: _Stretch | None = None
        self._leftover = np.zeros(0, np.int16)
        self._blocks = 0
        self._time = -math.inf  # of the latest block's end
        self.utterances = 0
        self.set_listening(not settings.push_to_talk)

    @property
    def muted_by(self) -> list[str]:
        return self._muting.reasons

    @property
    def idle(self) -> bool:
        """Nothing that may be speech is under way."""
        return self._stretch is None

    def set_speaking(self, speaking: bool) -> None:
        self._muting.set("the robot speaks", speaking, self._position, self._echo)

    def set_listening(self, listening: bool) -> None:
        self._muting.set("listening is paused", not listening, self._position)

    def hear(self, samples: Samples, time: float) -> Iterator[Heard]:
        """`time` is that of the last sample. The words do not depend on how the audio is cut up."""
        if len(self._leftover):
            samples = np.concatenate([self._leftover, samples])
        whole = len(samples) - len(samples) % BLOCK
        self._leftover = samples[whole:]
        # Audio that comes in a burst must not be dated before what has been published.
        earliest = self._time if self._time <= time else -math.inf
        for end, power in zip(range(BLOCK, whole + 1, BLOCK), powers(samples[:whole]), strict=True):
            self._time = max(earliest, time - (len(samples) - end) / RATE)
            yield from self._step(samples[end - BLOCK : end].tobytes(), power)

    def flush(self) -> Iterator[Heard]:
        """The audio has ended or broken off: finish the utterance."""
        if self._stretch:
            yield from self._finish(self._stretch, drain=True)

    @property
    def _position(self) -> float:
        return self._blocks * BLOCK_SECONDS

    def _step(self, pcm: bytes, power: float) -> Iterator[Heard]:
        self._blocks += 1
        sounding = self._gate.sounding(power)
        stretch = self._stretch
        if stretch:
            stretch.powers.append(power)
            stretch.quiet = 0 if sounding else stretch.quiet + 1
        else:
            self._lead_in.append((pcm, power))
            if not sounding:
                return
            stretch, pcm = self._open()
        if self._engine.accept(pcm) or stretch.quiet >= _GIVE_UP:
            yield from self._finish(stretch)
        elif (raw := self._engine.partial()) != stretch.raw:
            stretch.raw = raw
            yield from self._spot_stop(stretch, raw)
            # A partial has no times, so there is no telling which of its words were muted.
            if not self._muting.touches(stretch.onset, self._position):
                yield from self._show(stretch, self._unless_ghostly(raw))

    def _open(self) -> tuple[_Stretch, bytes]:
        blocks, block_powers = zip(*self._lead_in, strict=True)
        self._lead_in.clear()
        start = self._position - len(blocks) * BLOCK_SECONDS
        self._muting.forget_before(start)
        self._stretch = _Stretch(self._position, start - self._engine.seconds, list(block_powers))
        return self._stretch, b"".join(blocks)

    def _spot_stop(self, stretch: _Stretch, raw: list[str]) -> Iterator[Stop]:
        stretch.stopped_after = min(stretch.stopped_after, len(raw))
        if self._replies.stop_in(" ".join(raw[stretch.stopped_after :])):
            stretch.stopped_after = len(raw)
            yield Stop()

    def _show(self, stretch: _Stretch, text: str) -> Iterator[Utterance]:
        if text != stretch.shown:
            stretch.shown = text
            yield Utterance(text, self._id(stretch), round(self._time, 3), final=False)

    def _finish(self, stretch: _Stretch, drain: bool = False) -> Iterator[Heard]:
        self._stretch = None
        hypotheses = self._engine.result(drain) or [Hypothesis([], 1.0)]
        yield from self._spot_stop(stretch, [timed.word for timed in hypotheses[0].words])
        heard = [
            Hypothesis([timed for timed in words if self._counts(stretch, timed)], probability)
            for words, probability in hypotheses
        ]
        texts = [self._unless_ghostly([timed.word for timed in words]) for words, _ in heard]
        time = round(self._time, 3)
        if texts[0]:
            origin = self._time - self._position + stretch.skipped
            words = tuple(_word(timed, origin, heard) for timed in heard[0].words)
            others = _alternatives(texts, heard)
            yield Utterance(texts[0], self._id(stretch), time, words=words, alternatives=others)
        elif stretch.id:
            yield Utterance("", stretch.id, time)  # withdraws the partials

    def _counts(self, stretch: _Stretch, timed: Timed) -> bool:
        middle = stretch.skipped + (timed.start + timed.end) / 2
        if self._muting.touches(middle, middle):
            return False
        if timed.word not in self._ghosts:
            return True
        origin = self._position - len(stretch.powers) * BLOCK_SECONDS - stretch.skipped
        first, last = (max(0, int((t - origin) / BLOCK_SECONDS)) for t in (timed.start, timed.end))
        return stands_out(max(stretch.powers[first : last + 1], default=0), min(stretch.powers))

    def _unless_ghostly(self, words: list[str]) -> str:
        return "" if self._ghosts.issuperset(words) else " ".join(words)

    def _id(self, stretch: _Stretch) -> str:
        if stretch.id is None:
            self.utterances += 1
            stretch.id = f"{self._id_prefix}-{self.utterances}"
        return stretch.id


def _word(timed: Timed, origin: float, hypotheses: list[Hypothesis]) -> Word:
    """Its confidence is the probability of the hypotheses that have it at the same time."""
    agreeing = (
        probability
        for words, probability in hypotheses
        if any(w.word == timed.word and w.start < timed.end and timed.start < w.end for w in words)
    )
    start, end = round(origin + timed.start, 3), round(origin + timed.end, 3)
    return Word(timed.word, start=start, end=end, confidence=round(sum(agreeing), 4))


def _alternatives(texts: list[str], hypotheses: list[Hypothesis]) -> tuple[Alternative, ...]:
    merged: dict[str, float] = {}
    for text, hypothesis in zip(texts, hypotheses, strict=True):
        if text and text != texts[0]:
            merged[text] = merged.get(text, 0.0) + hypothesis.probability
    return tuple(Alternative(text, round(p, 4)) for text, p in merged.items())
