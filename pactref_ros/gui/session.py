"""Everything that the window shows, gathered from the topics. It knows neither Qt nor ROS."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import msgspec

from pactref_ros import records
from pactref_ros.dialogue.report import State, TrialRow
from pactref_ros.dialogue.topics import STATE
from pactref_ros.errors import UserError
from pactref_ros.gui.evidence import Evidence, evidence_of
from pactref_ros.gui.history import Answer, History, Pact
from pactref_ros.gui.link import SCENE, STOP, Data
from pactref_ros.gui.transcript import Transcript
from pactref_ros.language.replies import Replies
from pactref_ros.records import Feedback, Game, Partner, Piece, Resolution, Scene, Utterance

T = TypeVar("T")


class Choice(NamedTuple):
    """The resolution on show."""

    resolution: Resolution
    evidence: Evidence
    text: str  # the words that it is about
    utterances: tuple[str | None, ...]  # after a spoken no, the request's id is here too


class Session:
    def __init__(self) -> None:
        self.scene = Scene(())
        self.state: State | None = None
        self.choice: Choice | None = None
        self.transcript = Transcript()
        self.history = History()
        self.arm = ""
        self.halted = False
        self.replaying = False
        self._seq = -1
        self._handlers: dict[str, Callable[[Any], None]] = {
            SCENE: self._on_scene,
            "speech/fluent": self._on_utterance,
            "resolution": self._on_resolution,
            "trials": self._on_trial,
            STATE: self._on_state,
            "control": self._on_control,
            "say": self.transcript.robot_says,
            "arm/state": self._on_arm,
            STOP: self._on_stop,
        }

    def receive(self, topic: str, data: Data) -> None:
        """A message that cannot be read raises UserError, and changes nothing."""
        self._handlers[topic](data)

    @property
    def names(self) -> dict[str, str]:
        return self.state.names if self.state else {}

    def pieces(self) -> dict[str, Piece]:
        """By id. A window that opened after a bag's only scene knows them from their scores."""
        if self.scene.pieces or not self.choice:
            return {piece.id: piece for piece in self.scene.pieces}
        return {name: Piece(name) for name in self.choice.resolution.scores}

    def pacts(self) -> list[Pact]:
        return self.history.pacts(self.names, (piece.id for piece in self.scene.pieces))

    def answer(self) -> Answer | None:
        """What the partner has said of the choice on show."""
        return self.history.latest(self.choice.utterances) if self.choice else None

    def verdict(self, correct: bool) -> Feedback | None:
        if self.replaying or not self.choice or self.choice.resolution.piece is None:
            return None
        return Feedback(correct=correct, choice=self.choice.resolution.choice)

    def pointing(self, piece: str) -> Feedback | None:
        if self.replaying or not self.choice:
            return None
        resolution = self.choice.resolution
        if resolution.scores:
            return Feedback(piece=piece, choice=resolution.choice)
        return Feedback(piece=piece, utterance=resolution.utterance)

    def undoing(self) -> Feedback | None:
        """Takes back all that was said of the last answered request, whether spoken or clicked."""
        answer = None if self.replaying else self.history.latest()
        return Feedback(retract=True, utterance=answer.utterance) if answer else None

    def _on_scene(self, text: str) -> None:
        self.scene = records.loads_as(text, Scene)

    def _on_utterance(self, text: str) -> None:
        utterance = records.loads_as(text, Utterance)
        self.transcript.hear(utterance)
        self.replaying = utterance.seq is not None
        if utterance.seq is not None:
            if utterance.seq <= self._seq:  # the bag starts again
                self.history.clear()
            self._seq = utterance.seq

    def _on_resolution(self, text: str) -> None:
        resolution = records.loads_as(text, Resolution)
        evidence, shown = evidence_of(resolution), self.choice
        self.transcript.explain(resolution.utterance, evidence)
        utterances: tuple[str | None, ...] = (resolution.utterance,)
        if resolution.scores:
            words = next((m.text for m in resolution.mentions if m.choice == resolution.choice), "")
            if shown and _guesses_again(resolution, words, shown):
                utterances = (shown.utterances[0], resolution.utterance)
            self.choice = Choice(resolution, evidence, words, utterances)
            return
        if shown and shown.utterances == utterances and not shown.resolution.final:
            self.choice = None  # later words took the mention back
        words = self.transcript.text_of(resolution.utterance)
        if resolution.final and not self._is_open() and self._could_be_a_name(words):
            self.choice = Choice(resolution, evidence, words, utterances)

    def _is_open(self) -> bool:
        answer = self.answer()
        guessed = self.choice and self.choice.resolution.piece is not None
        return bool(guessed) and not (answer and answer.confirmed is not None)

    def _could_be_a_name(self, words: str) -> bool:
        replies = _replies(str(self.state.settings.get("lang"))) if self.state else None
        split = replies.split(words) if replies else None
        return bool(split and split.reply is None and split.rest)

    def _on_trial(self, text: str) -> None:
        self.history.note(_report(text, TrialRow))

    def _on_state(self, text: str) -> None:
        state, before = _report(text, State), self.state
        self.state, self.replaying = state, state.replaying
        if before and before.partner != state.partner:
            self.history.keep_only(state.partner)

    def _on_control(self, text: str) -> None:
        record = records.loads(text)
        if isinstance(record, Game | Partner):
            self.choice = None
        if isinstance(record, Partner):
            self.history.clear()

    def _on_arm(self, text: str) -> None:
        self.arm, self.halted = text, text.startswith("halted")

    def _on_stop(self, halt: bool) -> None:
        # An arm reports for itself whether it has stopped.
        if not self.arm:
            self.halted = halt


def _guesses_again(resolution: Resolution, words: str, shown: Choice) -> bool:
    refused = resolution.scores.get(shown.resolution.piece or "") == 0
    return words == shown.text and (refused or resolution.choice == shown.resolution.choice)


@lru_cache(maxsize=4)
def _replies(lang: str) -> Replies | None:
    try:
        return Replies(lang)
    except UserError:  # a language file that only the robot's computer has
        return None


def _report(text: str, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(text, type=kind)
    except msgspec.MsgspecError as error:
        raise UserError(str(error)) from None
