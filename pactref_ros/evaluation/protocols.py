"""The conditions under which a dialogue is played to a model, through the product's own code."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Literal

from pactref_ros.corpus.script import PAPER, Protocol, answers, script
from pactref_ros.corpus.tracker import tracked_scenes
from pactref_ros.corpus.types import Dialogue, Reference
from pactref_ros.corpus.variants import misheard, repainted
from pactref_ros.corpus.whole import whole_answers, whole_script, with_scenes
from pactref_ros.dialogue.offline import Listener
from pactref_ros.dialogue.settings import DialogueSettings
from pactref_ros.evaluation.outcomes import Outcome
from pactref_ros.records import Input, Resolution
from pactref_ros.resolver.model import Model


@dataclass(frozen=True)
class Condition:
    title: str
    protocol: Protocol = PAPER
    variant: Literal["", "repainted", "misheard"] = ""
    whole: bool = False
    tracker: bool = False
    training: Literal["all", "one pair", "one pair and other corpora"] = "all"


CONDITIONS = {
    "paper": Condition("the paper's protocol"),
    "repainted": Condition("colours rotated", variant="repainted"),
    "anaphors": Condition("anaphors included", Protocol(anaphors=True)),
    "yes-no": Condition("yes or no only", Protocol(feedback="yes-no")),
    "after-utterance": Condition("answer after the utterance", Protocol(feedback="utterance")),
    "no-feedback": Condition("no feedback", Protocol(feedback="none")),
    "misheard": Condition("20% of words misheard", variant="misheard"),
    "tracker": Condition("the tracker's scenes", tracker=True),
    "whole": Condition("whole utterances", whole=True),
    "whole-tracker": Condition("whole utterances, tracker's scenes", whole=True, tracker=True),
    "one-pair": Condition("trained on one pair alone", training="one pair"),
    "one-pair-plus": Condition("one pair and other corpora", training="one pair and other corpora"),
}


def play(
    model: Model,
    settings: DialogueSettings,
    dialogue: Dialogue,
    condition: Condition,
    corpus: Sequence[Dialogue] = (),
) -> list[Outcome]:
    """`corpus` gives the words that others are misheard as."""
    if dialogue.id in model.dialogues:
        raise ValueError(f"the model was trained on {dialogue.id}")
    if condition.variant == "repainted":
        dialogue = repainted(dialogue, settings.lang)
    elif condition.variant == "misheard":
        dialogue = misheard(dialogue, corpus or [dialogue])
    records: Iterable[Input]
    if condition.whole:
        records = whole_script(dialogue, condition.protocol, partials=False)
        key = whole_answers(dialogue, condition.protocol)
    else:
        records, key = script(dialogue, condition.protocol), answers(dialogue, condition.protocol)
    if condition.tracker:
        records = with_scenes(records, tracked_scenes(dialogue))

    outcomes = []
    mentions: Counter[str] = Counter()
    with closing(Listener(model, settings)) as listener:
        for record in records:
            if condition.whole:
                resolution = listener.handle(record)
            else:  # annotated expressions are clean already, so no tagger has a part in this
                outputs = listener.conversation.handle(record)
                resolution = next((out for out in outputs if isinstance(out, Resolution)), None)
            if resolution and (reference := key.pop(resolution.utterance or "", None)):
                mentions[reference.piece] += 1
                outcomes.append(
                    _outcome(dialogue, reference, resolution, mentions[reference.piece])
                )
    return outcomes


def _outcome(dialogue: Dialogue, asked: Reference, answer: Resolution, mention: int) -> Outcome:
    scores, chosen = answer.scores, answer.piece
    parts: Mapping[str, Mapping[str, float]] = answer.evidence.get("parts", {})
    evidence = {}
    if chosen != asked.piece:
        evidence = {
            "parts": {
                name: round(part.get(chosen or "", 0.0) - part.get(asked.piece, 0.0), 2)
                for name, part in parts.items()
            },
            "words": answer.evidence.get("words", []),
        }
    return Outcome(
        dialogue=dialogue.id,
        reference=asked.id,
        time=asked.turn.end,
        speaker=asked.turn.speaker,
        before=asked.expression.before,
        text=asked.expression.text,
        piece=asked.piece,
        chosen=chosen,
        probability=scores.get(chosen or "", 0.0),
        action=answer.action,
        mention=mention,
        has_landmark=asked.turn.has_landmark,
        right_probability=scores.get(asked.piece, 0.0),
        evidence=evidence,
    )
