"""What an utterance's parts mean beside the choice that stands."""

from dataclasses import replace

from pactref_ros.dialogue.denials import Denial, may_deny
from pactref_ros.dialogue.floor import Floor, within
from pactref_ros.dialogue.interpreter import Parts, target_of
from pactref_ros.dialogue.ledger import Turn
from pactref_ros.dialogue.trial import Choice, best_piece
from pactref_ros.resolver.interface import Reading

_AFTERTHOUGHT = 5.0  # seconds after a yes in which a no undoes it, or a bare place belongs to it


def parts_of(floor: Floor, turn: Turn) -> Parts:
    parts = floor.interpreter.split(turn.utterance)
    if turn.utterance.mention:
        return parts
    standing = turn.answers
    if asked := open_to_reply(floor, turn, None):
        parts = _with_hint(floor, turn, parts, asked)
    refusable, deniable = open_to_reply(floor, turn, "no"), _deniable(floor, turn, parts)
    if parts.denial:
        parts = _with_denial(floor, turn, parts, parts.denial, deniable)
    elif standing and parts.forbidden is not None:
        parts = _with_prohibition(floor, parts, standing)
    if deniable and parts.forbidden is None and refusable:
        parts = _with_objection(floor, turn, parts, deniable)
    if standing and parts.reply == "cancel":
        parts = _without_its_object(floor, parts, standing)
    refused = refusable if parts.reply == "no" else None
    request = floor.interpreter.with_noun(parts.request, refused)
    if request is not parts.request:
        parts = replace(parts, request=request)
    if standing and parts.bare_place and parts.forbidden is None:
        return _with_bare_place(parts, turn, standing)
    return parts


def open_to_reply(floor: Floor, turn: Turn, reply: str | None) -> Choice | None:
    """The choice that this utterance can answer, if one is recent enough."""
    choice = turn.answers
    if choice is None or not within(floor.settings.reply_window, choice.time, turn.started):
        return None
    return choice if choice.trial.confirmed is None or (reply == "no" and after_yes(turn)) else None


def after_yes(turn: Turn) -> bool:
    """A moment ago, a spoken yes confirmed the standing choice."""
    trial = turn.answers.trial if turn.answers else None
    return bool(trial and trial.said_yes and within(_AFTERTHOUGHT, trial.answered, turn.started))


def _deniable(floor: Floor, turn: Turn, parts: Parts) -> Choice | None:
    choice = turn.answers
    if choice is None or not within(floor.settings.reply_window, choice.time, turn.started):
        return None
    if choice.trial.confirmed is None:
        return choice if may_deny(turn.utterance) else None
    # Half a sentence must not break off a confirmed take: "that's not" may go on with "bad".
    # And once a piece is settled, "not the cross, the U" is the next request.
    moves_on = parts.denial and parts.denial.excludes and not after_yes(turn)
    return choice if turn.utterance.final and not moves_on else None


def _with_hint(floor: Floor, turn: Turn, parts: Parts, asked: Choice) -> Parts:
    """Makes "take it" a yes, and "further left" a no that says where to look."""
    hints, text = floor.interpreter.hints, parts.request.text
    if parts.reply is None and hints.assents(text):
        return replace(parts.saying(""), reply="yes")
    if parts.reply == "go" and not floor.halted and hints.assents(turn.utterance.text):
        return replace(parts.saying(""), reply="yes", resumes=True)
    # Where a place has been named, "further left" may as well be about that.
    may_shift = parts.request.final and not asked.trial.place
    if parts.reply in (None, "no") and may_shift and (shift := hints.shift(text)):
        return replace(parts.saying(shift), reply="no", bare_place=None)
    if parts.reply in (None, "no") and not parts.denial and (split := hints.insistence(text)):
        shown, meant = (_described(floor, parts.saying(words)) for words in split)
        if shown and meant and best_piece(shown) == asked.piece != best_piece(meant):
            return replace(parts.saying(split[1]), reply="no")
    return parts


def _with_denial(
    floor: Floor, turn: Turn, parts: Parts, denial: Denial, standing: Choice | None
) -> Parts:
    """To deny the chosen piece is a no. Any other piece is at least not asked for."""
    for heard in filter(None, (denial, denial.otherwise)):
        without = floor.interpreter.without(parts, heard, standing)
        if standing and _is_about(heard, without, standing):
            # "Not the green one" rules out every green piece, and only the resolver can do that.
            is_broad = heard.excludes and any(r.action == "ask" for r in without.forbidden or ())
            reply = "cancel" if parts.reply == "cancel" else "no"
            again = _described(floor, without)  # "the cross? that's wrong"
            if again and again.action == "take" and best_piece(again) == _piece_of(standing):
                without = without.saying("")
            return replace(parts if is_broad else without, reply=reply, ambiguous=heard != denial)
    if standing and not denial.rest and floor.interpreter.denials.points_first(turn.utterance):
        return replace(parts.saying(denial.piece), reply="no", denial=None)
    may_go_on = denial.trails and not parts.request.final  # "das Kreuz ist falsch", "rum"
    if denial.excludes or may_go_on or not without.forbidden:
        return replace(parts, ambiguous=denial.otherwise is not None)
    return without


def _is_about(denial: Denial, without: Parts, standing: Choice) -> bool:
    if not denial.piece or without.may_forbid(_piece_of(standing)):
        return True
    is_unknown = not without.forbidden  # "the wibble is wrong"
    return is_unknown and denial.piece.split()[-1] in standing.reading.text.split()


def _with_objection(floor: Floor, turn: Turn, parts: Parts, asked: Choice) -> Parts:
    """Whatever its other words, a negation beside the chosen piece does not ask for it again."""
    denials = floor.interpreter.denials
    if parts.instruction or parts.name or parts.reply not in (None, "no", "yes"):
        return parts
    if not denials.objects(turn.utterance.text, ""):
        return parts
    target = _described(floor, parts)
    if target is None or best_piece(target) != asked.piece:
        return parts
    if parts.reply == "no" and target.action != "take":  # "wrong, the green one", of two
        return parts
    if not denials.objects(turn.utterance.text, target.text):
        return parts
    return replace(parts.saying(""), reply="no")


def _without_its_object(floor: Floor, parts: Parts, standing: Choice) -> Parts:
    """In "never mind the cross", the cross is not asked for."""
    target = _described(floor, parts)
    opens = target and parts.request.text.startswith(target.text)
    return parts.saying("") if target and opens and best_piece(target) == standing.piece else parts


def _with_prohibition(floor: Floor, parts: Parts, standing: Choice) -> Parts:
    """To forbid the chosen piece refuses a guess, and withdraws a request that was clear."""
    is_open, no = standing.trial.confirmed is None, parts.reply == "no"
    forbids_all = is_open and parts.request.final and not parts.forbidden
    if not (no or forbids_all or parts.may_forbid(_piece_of(standing))):
        return parts
    moves_it = parts.instruction and not parts.request.text  # "don't put it left, put it right"
    if moves_it or (no and target_of(floor.interpreter.read(parts.request))):
        return parts
    guessed = is_open and standing.reading.action == "ask" and (no or not forbids_all)
    return replace(parts, reply="no" if guessed else "cancel")


def _with_bare_place(parts: Parts, turn: Turn, standing: Choice) -> Parts:
    """A bare "top left" says where to put the piece, or which piece, by what went before."""
    trial = standing.trial
    other_place = parts.reply == "no" and trial.place is not None
    if other_place or parts.reply == "yes" or (parts.reply is None and after_yes(turn)):
        return replace(parts.as_place(), reply=None if other_place else parts.reply)
    in_doubt = trial.confirmed is None and standing.reading.action == "ask"
    return parts.as_mention() if in_doubt or parts.reply == "no" else parts


def _described(floor: Floor, parts: Parts) -> Reading | None:
    """The request's target, if it is more than a pronoun."""
    target = target_of(floor.interpreter.read(parts.request))
    return target if target and target.evidence.get("naming", True) else None


def _piece_of(choice: Choice) -> str:
    return choice.trial.confirmed or choice.piece or ""
