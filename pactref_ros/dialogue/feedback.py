"""What a feedback record does: it finds the choice that it answers, and counts once for it."""

import logging
from collections.abc import Iterator

from msgspec.structs import replace

from pactref_ros.dialogue.floor import Floor, Goal, Output, within
from pactref_ros.dialogue.interpreter import target_of
from pactref_ros.dialogue.ledger import Turn
from pactref_ros.dialogue.trial import Choice
from pactref_ros.errors import UserError
from pactref_ros.records import Feedback

_log = logging.getLogger(__name__)

_LONGEST_NAME = 4  # words; a whole sentence would make names of its verbs


def take_feedback(floor: Floor, feedback: Feedback, guess_again: bool) -> Iterator[Output]:
    choice = _answered_by(floor, feedback)
    if choice is None:
        # Where it names its utterance, the resolution has already said that nothing was chosen.
        if feedback.utterance is None:
            _log.warning("feedback skipped: there is no recent choice for it to answer")
        return
    trial, stands = choice.trial, choice.trial is floor.current
    if feedback.retract:
        trial.retract(choice if feedback.choice else None)
        if stands:
            yield Goal(None)
        yield from floor.settle(trial)
        return
    if feedback.yes_no and feedback.piece is not None:
        feedback = Feedback(correct=feedback.piece == choice.piece)
    if feedback.correct and trial.confirmed_by is choice:
        return  # a yes adds nothing to a yes, and must not overrule "it was that one"
    piece = feedback.piece
    known = piece is None or piece in trial.reading.scores
    if not known and all(other.id != piece for other in floor.scene.pieces):
        raise UserError(f"no piece has the id {piece!r}")
    # A no that has been overtaken by the right answer, or by the next guess, aborts nothing.
    aborts = feedback.correct is False and stands and choice is trial.choice
    aborts = aborts and trial.confirmed in (None, choice.piece)
    if aborts:
        yield Goal(None)
    yield from floor.judge(choice, feedback.correct is not False, piece)
    if aborts and guess_again and (turn := floor.ledger.turns.get(trial.request.id or "")):
        yield floor.announce(turn, floor.next_guess(turn, trial))
    if stands:
        yield Goal(trial)


def _answered_by(floor: Floor, feedback: Feedback) -> Choice | None:
    if feedback.choice is not None:
        return floor.ledger.choices[feedback.choice]
    points = feedback.piece is not None and not feedback.yes_no
    if feedback.utterance is not None:
        turn = floor.ledger.turns[feedback.utterance]
        if turn.choice is None:
            return _as_name(floor, turn) if points else None
        # A no that comes twice must not fall on the guess that the first one prompted.
        return turn.choice.trial.choice if feedback.correct else turn.choice
    current = floor.current
    if feedback.retract:
        trial = current if current and current.has_feedback else floor.answered
        return trial.choice if trial else None
    window, last = floor.settings.feedback_window, floor.last_turn
    if current and not within(window, current.choice.time, floor.now):
        current = None
    is_news = current is None or current.confirmed not in (None, feedback.piece)
    if points and is_news and last and not last.choice and within(window, last.started, floor.now):
        # A long sentence teaches nothing, but must not rename the piece confirmed before it.
        # After one word, such as "oops", that renaming is what is meant.
        length = len(last.utterance.text.split())
        choice = _as_name(floor, last) if length > 1 or current is None else None
        if choice or length > _LONGEST_NAME:
            return choice
    return current.choice if current else None


def _as_name(floor: Floor, turn: Turn) -> Choice | None:
    """Words in which we found no mention were one after all, since the partner points."""
    parts = floor.interpreter.split(turn.utterance)
    request = replace(parts.request, mention=True)
    if parts.reply or len(request.text.split()) > _LONGEST_NAME:
        return None
    if target := target_of(floor.interpreter.read(request)):
        turn.choice = floor.revise(turn, request, target)
        if turn is floor.last_turn:
            floor.current = turn.trial
    return turn.choice
