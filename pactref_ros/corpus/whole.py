"""A dialogue as it happened: every utterance word by word, with its disfluencies."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import accumulate

from msgspec.structs import replace

from pactref_ros.corpus.script import PAPER, Protocol
from pactref_ros.corpus.types import Dialogue, Reference, Turn
from pactref_ros.records import Game, Input, Scene, Utterance, Word


def whole_answers(dialogue: Dialogue, protocol: Protocol = PAPER) -> dict[str, Reference]:
    """By utterance id. An utterance has one choice, so its first target counts."""
    answers: dict[str, Reference] = {}
    for reference in dialogue.references(anaphors=True):
        if reference.expression.role == "target":
            answers.setdefault(reference.id.partition(".")[0], reference)
    return {id_: r for id_, r in answers.items() if protocol.anaphors or not r.expression.anaphor}


def whole_script(
    dialogue: Dialogue, protocol: Protocol = PAPER, *, partials: bool = True
) -> Iterator[Input]:
    """All that both speakers say, in order of time. Feedback can only follow an utterance.

    The transcripts time utterances only, so each word gets a share by its number of letters.
    """
    answers = whole_answers(dialogue, protocol) if protocol.feedback != "none" else {}
    spoken = [(str(n), turn) for n, turn in enumerate(dialogue.turns) if turn.words]
    speech = [_utterances(name, turn, partials) for name, turn in spoken]
    for record in heapq.merge(_changes(dialogue), *speech, key=_time):
        yield record
        if isinstance(record, Utterance) and record.final and record.id in answers:
            yield protocol.reply(record.id, answers[record.id].piece, _time(record))


def with_scenes(script: Iterable[Input], scenes: Iterable[Scene]) -> Iterator[Input]:
    """Either kind of script, with these timed scenes in place of its own.

    What is said before the first scene is seen with that scene.
    """
    others = (record for record in script if not isinstance(record, Scene))
    later = iter(scenes)
    if first := next(later, None):
        yield replace(first, time=0.0)
    yield from heapq.merge(later, others, key=_time)


def _time(record: Input) -> float:
    return record.time or 0.0


def _changes(dialogue: Dialogue) -> Iterator[Input]:
    """A game or a scene begins with its first turn, but not before the last one's turns end."""
    previous: Turn | None = None
    for turn in dialogue.turns:
        time = max(turn.start, previous.end + 0.001) if previous else min(turn.start, 0.0)
        time = min(time, turn.end)
        if previous and turn.game != previous.game:
            yield Game(time=time)
        if previous is None or turn.scene is not previous.scene:
            yield replace(turn.scene, time=time)
        previous = turn


def _utterances(name: str, turn: Turn, partials: bool) -> Iterator[Utterance]:
    letters = list(accumulate((len(word.text) + 1 for word in turn.words), initial=0))
    times = [round(turn.start + (turn.end - turn.start) * n / letters[-1], 3) for n in letters]
    words = [Word(word.text, None, *times[n : n + 2]) for n, word in enumerate(turn.words)]
    for count in range(1 if partials else len(words), len(words) + 1):
        final = count == len(words)
        yield Utterance(
            text=" ".join(word.text for word in words[:count]),
            id=name,
            time=turn.end if final else min(times[count], turn.end),
            speaker=turn.speaker,
            final=final,
            words=tuple(words) if final else (),
        )
