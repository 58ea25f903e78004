"""Remembers recent utterances and choices, and finds the one that a feedback answers."""

import logging
from collections import deque
from dataclasses import dataclass, field

from msgspec.structs import replace

from pactref_ros.dialogue.trial import Choice, Trial, best_piece
from pactref_ros.records import Feedback, Resolution, Utterance
from pactref_ros.resolver.interface import Reading

_log = logging.getLogger(__name__)

MEMORY = 1000  # utterances that feedback can still reach, and feedback that can wait


class UtteranceIds:
    """Gives ids to utterances that lack them. Partials share theirs with the final that follows."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._number = 1

    def identify(self, utterance: Utterance) -> Utterance:
        if utterance.id:
            return utterance
        named = replace(utterance, id=f"{self._prefix}{self._number}")
        self._number += utterance.final
        return named


@dataclass(eq=False)
class Turn:
    """One utterance, through all its partials."""

    id: str
    utterance: Utterance
    answers: Choice | None  # the choice that stood when it began
    started: float | None
    trial: Trial | None = None  # its target's
    choice: Choice | None = None  # what its resolution announced
    resolution: Resolution | None = None
    choice_ids: list[str] = field(default_factory=list)

    def repeats(self, utterance: Utterance) -> bool:
        """The same final twice, or a partial that its final has overtaken."""
        said, new = self.utterance, utterance
        if new.final:
            return (new.text, new.time) == (said.text, said.time)
        return new.time is not None and said.time is not None and new.time <= said.time


class Ledger:
    def __init__(self) -> None:
        self.turns: dict[str, Turn] = {}
        self.choices: dict[str, Choice] = {}
        self.waiting: deque[Feedback] = deque(maxlen=MEMORY)
        self._closed: set[str] = set()  # the last partner's utterances and choices

    def close(self) -> None:
        """The partner has left. Their late feedback must not wait for the next one's ids."""
        self._closed = {*self.turns, *self.choices}
        self.turns, self.choices = {}, {}
        self.waiting.clear()

    def wait(self, feedback: Feedback) -> None:
        if (feedback.choice or feedback.utterance) in self._closed:
            _log.warning("feedback skipped: it answers the last partner")
        else:
            self.waiting.append(feedback)

    def open(self, turn: Turn) -> Turn:
        self._closed.discard(turn.id)
        # Where an id is used again, its choices go on counting, so that theirs stay unique.
        if (earlier := self.turns.pop(turn.id, None)) is not None:
            turn.choice_ids = earlier.choice_ids
        self.turns[turn.id] = turn
        if len(self.turns) > MEMORY:
            for choice_id in self.turns.pop(next(iter(self.turns))).choice_ids:
                self.choices.pop(choice_id, None)
        return turn

    def new_id(self, turn: Turn) -> str:
        turn.choice_ids.append(f"{turn.id}:{len(turn.choice_ids) + 1}")
        return turn.choice_ids[-1]

    def choose(self, turn: Turn, trial: Trial, reading: Reading, now: float | None) -> Choice:
        """A choice keeps its id for as long as it names the same piece."""
        piece = best_piece(reading)
        if trial.choices and trial.choice.piece == piece:
            trial.choice.reading, trial.choice.time = reading, now
        else:
            choice = Choice(self.new_id(turn), trial, reading, piece, now, now)
            self.choices[choice.id] = choice
            trial.choices.append(choice)
        if trial.request.final and not trial.final_choice:
            trial.final_choice = trial.choice.id
        return trial.choice

    def is_early(self, feedback: Feedback) -> bool:
        if feedback.choice is not None:
            return feedback.choice not in self.choices
        if feedback.utterance is not None:
            turn = self.turns.get(feedback.utterance)
            return turn is None or not turn.utterance.final
        return False

    def due(self) -> list[Feedback]:
        """Takes out the waiting feedback whose choice has been made since."""
        ready = [feedback for feedback in self.waiting if not self.is_early(feedback)]
        for feedback in ready:
            self.waiting.remove(feedback)
        return ready
