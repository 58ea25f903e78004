"""What an utterance does: it may answer the standing choice, and may ask for a piece."""

from collections.abc import Iterator
from dataclasses import replace

from pactref_ros.dialogue.floor import Floor, Goal, Halt, Output, within
from pactref_ros.dialogue.interpreter import Parts, target_of
from pactref_ros.dialogue.ledger import Turn
from pactref_ros.dialogue.trial import Choice, Name, Trial, best_piece
from pactref_ros.records import Utterance
from pactref_ros.resolver.interface import Reading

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
    parts = _parts(floor, turn)
    if parts.halts:
        floor.halted = True
        yield Halt(True)
    elif parts.reply == "go" and utterance.final and not parts.request.text:
        yield Halt(False)
        if floor.halted and turn.answers:
            turn.answers.time = floor.now  # the robot is about to show this choice again
        floor.halted = False
    if parts.reply in ("no", "cancel"):
        yield Goal(None)
    yield from _resolve(floor, turn, parts)
    if utterance.final:
        floor.last_turn = turn


def _parts(floor: Floor, turn: Turn) -> Parts:
    parts = floor.interpreter.split(turn.utterance)
    asked = _open_to_reply(floor, turn, "no") if parts.reply == "no" else None
    request = floor.interpreter.with_noun(parts.request, asked)
    if request is not parts.request:
        parts = replace(parts, request=request)
    if turn.answers is None:
        return parts
    if parts.forbidden is not None:
        return _with_prohibition(parts, turn.answers)
    return _with_bare_place(parts, turn, turn.answers) if parts.bare_place else parts


def _with_prohibition(parts: Parts, standing: Choice) -> Parts:
    """To forbid the chosen piece refuses a guess, and withdraws a request that was clear."""
    is_open = standing.trial.confirmed is None
    forbids_all = is_open and parts.request.final and not parts.forbidden
    if not (forbids_all or parts.may_forbid(standing.trial.confirmed or standing.piece or "")):
        return parts
    moves_it = parts.instruction and not parts.request.text  # "don't put it left, put it right"
    if parts.reply == "no" or moves_it:
        return parts
    guessed = is_open and standing.reading.action == "ask" and not forbids_all
    return replace(parts, reply="no" if guessed else "cancel")


def _with_bare_place(parts: Parts, turn: Turn, standing: Choice) -> Parts:
    """A bare "top left" says where to put the piece, or which piece, by what went before."""
    trial = standing.trial
    other_place = parts.reply == "no" and trial.place is not None
    if other_place or parts.reply == "yes" or (parts.reply is None and _after_yes(turn)):
        return replace(parts.as_place(), reply=None if other_place else parts.reply)
    in_doubt = trial.confirmed is None and standing.reading.action == "ask"
    return parts.as_mention() if in_doubt or parts.reply == "no" else parts


def _resolve(floor: Floor, turn: Turn, parts: Parts) -> Iterator[Output]:
    final, no = turn.utterance.final, parts.reply == "no"
    asked = None if turn.utterance.mention else _open_to_reply(floor, turn, parts.reply)
    readings, inherited = _read(floor, turn, parts, asked)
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


def _open_to_reply(floor: Floor, turn: Turn, reply: str | None) -> Choice | None:
    """The choice that this utterance can answer, if one is recent enough."""
    choice = turn.answers
    if choice is None or not within(floor.settings.reply_window, choice.time, turn.started):
        return None
    return (
        choice if choice.trial.confirmed is None or (reply == "no" and _after_yes(turn)) else None
    )


def _after_yes(turn: Turn) -> bool:
    """A moment ago, a spoken yes confirmed the standing choice."""
    trial = turn.answers.trial if turn.answers else None
    return bool(trial and trial.said_yes and within(_AFTERTHOUGHT, trial.answered, turn.started))


def _repaired(asked: Choice | None, refused: bool) -> tuple[Trial, ...]:
    """New words repair the last attempt if they refuse it, or follow a no or a shrug."""
    if asked is None:
        return ()
    trial = asked.trial
    # One unknown word is as likely an exclamation as a name.
    shrugged = trial.reading.nothing_fits and len(trial.request.text.split()) > 1
    return (*trial.repairs, trial)[-_REPAIR_DEPTH:] if refused or trial.rejected or shrugged else ()
