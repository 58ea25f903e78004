"""The Vosk recogniser, behind the few calls that the listener needs."""

import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec
import vosk

from pactref_ros.errors import UserError
from pactref_ros.speech.audio import RATE

_UNKNOWN = ("[unk]", "<unk>", "<UNK>")
_RENEW_SECONDS = 300  # a recogniser keeps every part of its graph that it has ever visited
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")


class Timed(msgspec.Struct):
    """Seconds count the audio that the engine was given."""

    word: str
    start: float
    end: float


class Hypothesis(NamedTuple):
    words: list[Timed]
    probability: float


class _Ranked(msgspec.Struct):
    confidence: float  # a log-likelihood
    result: list[Timed] = []


class _Result(msgspec.Struct):
    alternatives: list[_Ranked] = []


class _Partial(msgspec.Struct):
    partial: str = ""


class Engine:
    def __init__(self, folder: Path, hypotheses: int = 1) -> None:
        vosk.SetLogLevel(-1)
        self._hypotheses = hypotheses
        self._folder = folder
        self._grammar: tuple[str, ...] = ()
        self._samples = 0
        self._partial: tuple[str, list[str]] = ("", [])
        try:
            self._model = vosk.Model(str(folder))
            self._renew()
        except Exception as error:  # Vosk raises nothing more specific
            raise UserError(f"the speech model {folder} is damaged: {error}") from None

    @property
    def seconds(self) -> float:
        return self._samples / RATE

    def knows(self, word: str) -> bool:
        return bool(self._model.vosk_model_find_word(word) >= 0)

    def restrict(self, words: Iterable[str]) -> None:
        """Hear only these words, which the model must know. Call it before any audio."""
        if any(self._folder.rglob("HCLG.fst")):
            raise UserError(f"{self._folder} has a fixed graph: a vocabulary needs a small model")
        grammar = [*words, *filter(self.knows, _UNKNOWN)]
        self._grammar = (msgspec.json.encode(grammar).decode(),)
        self._renew()

    def accept(self, pcm: bytes) -> bool:
        """Takes mono int16 at RATE, and tells whether the utterance has ended."""
        self._samples += len(pcm) // 2
        return bool(self._recogniser.AcceptWaveform(pcm))

    def partial(self) -> list[str]:
        raw = self._recogniser.PartialResult()
        if raw != self._partial[0]:
            words = msgspec.json.decode(raw, type=_Partial).partial.split()
            self._partial = (raw, [word for word in words if word not in _UNKNOWN])
        return self._partial[1]

    def result(self, drain: bool = False) -> list[Hypothesis]:
        """Ends the utterance; best first. `drain` decodes the audio's last frames too, but loses
        what the recogniser has learned about the voice."""
        worn = self.seconds - self._origin > _RENEW_SECONDS
        raw = self._recogniser.FinalResult() if drain or worn else self._recogniser.Result()
        hypotheses = parse_result(raw, self._origin)
        if worn:
            self._renew()
        return hypotheses

    def _renew(self) -> None:
        self._origin = self.seconds
        self._recogniser = vosk.KaldiRecognizer(self._model, RATE, *self._grammar)
        self._recogniser.SetWords(True)
        self._recogniser.SetMaxAlternatives(self._hypotheses)


def parse_result(raw: str, origin: float = 0.0) -> list[Hypothesis]:
    # Vosk writes numbers in the process's locale, which Qt may have set to German.
    ranked = msgspec.json.decode(_DECIMAL_COMMA.sub(".", raw), type=_Result).alternatives
    best = max((one.confidence for one in ranked), default=0.0)
    weights = [math.exp(one.confidence - best) for one in ranked]
    return [
        Hypothesis(
            [
                Timed(word.word, origin + word.start, origin + word.end)
                for word in one.result
                if word.word not in _UNKNOWN
            ],
            weight / sum(weights),
        )
        for one, weight in zip(ranked, weights, strict=True)
    ]
