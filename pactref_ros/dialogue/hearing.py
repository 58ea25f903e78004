"""What an utterance does: it may answer the standing choice, and may ask for a piece."""

from collections.abc import Iterator
from dataclasses import replace

from pactref_ros.dialogue.answers import after_yes, open_to_reply, parts_of
from pactref_ros.dialogue.floor import Floor, Goal, Halt, Output, within
from pactref_ros.dialogue.interpreter import Parts, target_of
from pactref_ros.dialogue.ledger import Turn
from pactref_ros.dialogue.trial import Choice, Name, Trial, best_piece
from pactref_ros.records import Utterance
from pactref_ros.resolver.interface import Reading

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
    parts = parts_of(floor, turn)
    if parts.halts:
        floor.halted = True
        yield Halt(True)
    elif parts.resumes and utterance.final:
        yield Halt(False)
        if floor.halted and turn.answers:
            turn.answers.time = floor.now  # the robot is about to show this choice again
        floor.halted = False
    if parts.reply in ("no", "cancel"):
        yield Goal(None)
    if parts.reply == "cancel" and utterance.final and turn.answers and after_yes(turn):
        yield from _undo_yes(floor, turn.answers.trial)
    yield from _resolve(floor, turn, parts)
    if utterance.final:
        floor.last_turn = turn


def _undo_yes(floor: Floor, trial: Trial) -> Iterator[Trial]:
    trial.retract(trial.confirmed_by)
    trial.said_yes = False
    yield from floor.settle(trial)


def _resolve(floor: Floor, turn: Turn, parts: Parts) -> Iterator[Output]:
    final, no = turn.utterance.final, parts.reply == "no"
    asked = None if turn.utterance.mention else open_to_reply(floor, turn, parts.reply)
    readings, inherited = _read(floor, turn, parts, asked)
    if parts.ambiguous:
        readings = tuple(replace(reading, action="ask") for reading in readings)
    refused = asked if no and inherited else None
    target = target_of(readings)
    place, landmarks = floor.interpreter.place(parts)
    mentions = (*(parts.forbidden or ()), *readings, *landmarks)

    # "Yes, the cross" and "yes, and now the U" confirm the cross; "yeah, the other one" does not.
    restates = bool(asked and target and best_piece(target) == asked.piece)
    agrees = parts.reply == "yes" and (target is None or restates or parts.moves_on)
    agrees = agrees and not floor.interpreter.digresses(parts, target)
    confirmed = asked if agrees and asked and asked.piece not in asked.trial.rejected else None
    standing = turn.answers.trial if turn.answers else None
    if final and standing and place and not target:
        standing.place = place
    if final and parts.name and not target:
        yield from _name_standing(floor, turn, parts.name)
    if final and (answered := confirmed or refused):
        yield from floor.judge(answered, right=not no, spoken=True)
        if confirmed and target:
            yield Goal(confirmed.trial)

    turn.choice = None
    if target:
        repairs = _repaired(asked, bool(refused)) if refused or parts.reply is None else ()
        turn.choice = floor.revise(turn, parts.request, target, repairs, place)
        turn.choice.trial.inherited = inherited | parts.barred
        turn.choice.trial.name = Name(parts.name) if parts.name else None
    elif final and refused:
        refused.trial.inherited |= parts.barred
        turn.choice = floor.next_guess(turn, refused.trial)
    turn.resolution = floor.announce(turn, turn.choice, mentions)
    if final and mentions:
        floor.resolver.hear(mentions)

    lets_go = parts.reply in ("no", "cancel")
    if turn.choice and not (confirmed and restates):
        floor.current = turn.choice.trial
    elif final and lets_go:
        floor.current = None
    elif turn.trial and floor.current is turn.trial:
        floor.current = standing
    yield turn.resolution
    if turn.choice or not lets_go:
        yield Goal(floor.current)
    if final and turn.choice:
        yield from floor.settle(turn.choice.trial)


def _name_standing(floor: Floor, turn: Turn, name: Reading) -> Iterator[Trial]:
    """As in "let's call it the cactus"."""
    choice = turn.answers
    if choice and within(floor.settings.reply_window, choice.time, turn.started):
        choice.trial.name = Name(name, only_for=choice.trial.confirmed or choice.piece)
        yield from floor.settle(choice.trial)


def _read(
    floor: Floor, turn: Turn, parts: Parts, asked: Choice | None
) -> tuple[tuple[Reading, ...], frozenset[str]]:
    """The mentions, and the pieces that a no at the start rules out for them."""
    read = floor.interpreter.read
    own = parts.barred.union(turn.trial.rejected if turn.trial else ())
    if asked is None or parts.reply not in ("no", None):
        return read(parts.request, own), frozenset()
    refused = asked.refusal if parts.reply else frozenset()
    readings = floor.interpreter.read_answer(parts.request, asked.reading, own | refused)
    if refused and (target := target_of(readings)) and target.nothing_fits:
        # "No, turn the cross over" objects to something else than the piece.
        plain = read(parts.request, own)
        if not any(reading.nothing_fits for reading in plain):
            return plain, frozenset()
    return readings, refused


def _repaired(asked: Choice | None, refused: bool) -> tuple[Trial, ...]:
    """New words repair the last attempt if they refuse it, or follow a no or a shrug."""
    if asked is None:
        return ()
    trial = asked.trial
    # One unknown word is as likely an exclamation as a name.
    shrugged = trial.reading.nothing_fits and len(trial.request.text.split()) > 1
    return (*trial.repairs, trial)[-_REPAIR_DEPTH:] if refused or trial.rejected or shrugged else ()
