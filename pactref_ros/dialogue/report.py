"""What the dialogue tells observers: its state, and a row for each trial."""

import msgspec

from pactref_ros.dialogue.trial import Trial


class State(msgspec.Struct, frozen=True):
    """Latched on `dialogue/state`."""

    partner: str | None
    names: dict[str, str]  # the pacts so far, by piece id
    method: str
    model: str  # its version
    trained_on: tuple[str, ...]
    settings: dict[str, bool | int | float | str]
    replaying: bool = False


class TrialRow(msgspec.Struct, frozen=True):
    """Published on `trials` whenever it changes: a later row replaces the one with its `trial`."""

    trial: str  # the id of its first choice
    utterance: str
    partner: str | None
    speaker: str | None
    text: str
    before: str
    target: bool
    first_guess: str | None  # on the final words
    probability: float
    action: str
    rejected: list[str]
    confirmed: str | None
    started: float | None  # the first word arrived
    chosen: float | None  # the guess was first made, perhaps on a partial
    ended: float | None  # the final words arrived
    answered: float | None
    scores: dict[str, float]


def row(trial: Trial, partner: str | None) -> TrialRow:
    reading, request = trial.reading, trial.request
    first = next(choice for choice in trial.choices if choice.id == trial.final_choice)
    return TrialRow(
        trial=trial.choices[0].id,
        utterance=request.id or "",
        partner=partner,
        speaker=request.speaker,
        text=reading.text,
        before=request.before,
        target=reading.target,
        first_guess=first.piece,
        probability=reading.scores.get(first.piece or "", 0.0),
        action=reading.action,
        rejected=list(trial.rejected),
        confirmed=trial.confirmed,
        started=trial.started,
        chosen=first.made,
        ended=request.time if request.received is None else request.received,
        answered=trial.answered,
        scores=reading.scores,
    )
