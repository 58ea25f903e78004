"""What an utterance does: it may answer the standing choice, and may ask for a piece."""

from collections.abc import Iterator

from pactref_ros.dialogue.floor import Floor, Goal, Halt, Output, within
from pactref_ros.dialogue.interpreter import Parts, narrowed, target_of
from pactref_ros.dialogue.ledger import Turn
from pactref_ros.dialogue.trial import Choice, Trial
from pactref_ros.records import Utterance

_AFTERTHOUGHT = 5.0  # seconds after a yes in which a no undoes it, or a bare place belongs to it
_REPAIR_DEPTH = 3


def take_utterance(floor: Floor, name: str, utterance: Utterance) -> Iterator[Output]:
    turn = floor.ledger.turns.get(name)
    if turn and turn.utterance.final and turn.resolution and turn.repeats(utterance):
        yield turn.resolution
        return
    if turn is None or turn.utterance.final:
        standing = floor.current.choice if floor.current else None
        turn = floor.ledger.open(Turn(name, utterance, standing, floor.now))
    turn.utterance = utterance
    parts = floor.interpreter.split(utterance, expects_place=_after_yes(floor, turn))
    if parts.reply == "stop":
        yield Halt(True)
    elif parts.reply == "go" and utterance.final and not parts.request.text:
        yield Halt(False)
        if turn.answers:
            turn.answers.time = floor.now  # the robot is about to show this choice again
    elif parts.reply == "no":
        yield Goal(None)
    yield from _resolve(floor, turn, parts)
    if utterance.final:
        floor.last_turn = turn


def _resolve(floor: Floor, turn: Turn, parts: Parts) -> Iterator[Output]:
    final, yes, no = turn.utterance.final, parts.reply == "yes", parts.reply == "no"
    read = floor.interpreter.read
    asked = _open_to_reply(floor, turn, no)
    refused = asked if no else None
    own = frozenset(turn.trial.rejected if turn.trial else ())
    inherited = refused.trial.ruled_out | {refused.piece or ""} if refused else frozenset()
    readings = read(parts.request, own | inherited)
    if refused and (target := target_of(readings)) and target.nothing_fits:
        # "No, turn the cross over" objects to something else than the piece.
        plain = read(parts.request, own)
        if not any(reading.nothing_fits for reading in plain):
            readings, asked, refused, inherited = plain, None, None, frozenset()
    repairs = () if turn.utterance.mention else _repaired(asked, no)
    if repairs:
        readings = tuple(narrowed(reading, repairs[-1].reading) for reading in readings)
    target = target_of(readings)
    place, landmarks = floor.interpreter.place(parts)

    standing = turn.answers.trial if turn.answers else None
    if final and standing and place and not target:
        standing.place = place
    if final and asked and (yes or no):
        yield from floor.judge(asked, right=yes)
        if yes and target:
            yield Goal(asked.trial)
        elif yes:
            turn.confirmed = asked.trial

    turn.choice = None
    if target:
        turn.choice = floor.revise(turn, parts.request, target, repairs, place)
        turn.choice.trial.inherited = inherited
    elif final and refused:
        turn.choice = floor.next_guess(turn, refused.trial)
    turn.resolution = floor.announce(turn, turn.choice, readings + landmarks)
    if final and (readings or landmarks):
        floor.resolver.hear(readings + landmarks)

    restates = yes and asked and turn.choice and turn.choice.piece == asked.piece
    if turn.choice and not restates:
        floor.current = turn.choice.trial
    elif final and no:
        floor.current = None
    elif floor.current is turn.trial and turn.trial:
        floor.current = standing
    yield turn.resolution
    if turn.choice or not no:
        yield Goal(floor.current)
    if final and turn.choice:
        yield from floor.settle(turn.choice.trial)


def _open_to_reply(floor: Floor, turn: Turn, no: bool) -> Choice | None:
    """The choice that this utterance can answer, if one is recent enough."""
    choice = turn.answers
    if choice is None or not within(floor.settings.reply_window, choice.time, turn.started):
        return None
    trial = choice.trial
    if trial.confirmed is None:
        return choice
    return choice if no and trial.confirmed == choice.piece and _after_yes(floor, turn) else None


def _after_yes(floor: Floor, turn: Turn) -> bool:
    """The last thing said, a moment ago, was a yes that confirmed a piece."""
    last = floor.last_turn
    if last is None or last.confirmed is None:
        return False
    return within(_AFTERTHOUGHT, last.confirmed.answered, turn.started)


def _repaired(asked: Choice | None, no: bool) -> tuple[Trial, ...]:
    """New words repair the last attempt if they refuse it, or follow a no or a shrug."""
    if asked and (no or asked.trial.rejected or asked.trial.reading.nothing_fits):
        return (*asked.trial.repairs, asked.trial)[-_REPAIR_DEPTH:]
    return ()
