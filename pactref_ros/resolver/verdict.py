"""Whether to take the best piece or to ask, and which words and evidence decided it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pactref_ros.records import Action, Word
from pactref_ros.resolver.concepts import NO_FIT
from pactref_ros.resolver.interface import Reading
from pactref_ros.resolver.mentions import Mention
from pactref_ros.resolver.novelty import Echoes
from pactref_ros.resolver.scoring import SPACE, Scored
from pactref_ros.resolver.sense import CLEAR_LEAD
from pactref_ros.resolver.table import Mask, Vector
from pactref_ros.resolver.weights import FEATURES, PARTS, ROW

SURE = 0.94
_SURE_OF_PRONOUN = 0.7  # people expect the piece that is being talked about
_WELL_HEARD = 0.5  # the recogniser's confidence in a word
_ODDS = 2.0  # a piece that alone fits the words must still be this much likelier than the next

_IN_PART = np.array([[name in names for name in FEATURES] for names in PARTS.values()], float)


def decide(
    mention: Mention, scored: Scored, probabilities: Vector, allowed: Mask | None
) -> tuple[Action, bool]:
    """The action, and whether no piece fits."""
    sense, said = scored.sense, mention.said
    best = int(probabilities.argmax())
    if sense.unheard_of and not any(scored.supports) and not said.is_located():
        return "ask", True
    if sense.fit[best] < NO_FIT:
        fit = scored.fit()
        if fit[best] < NO_FIT:
            return "ask", bool((fit if allowed is None else fit * allowed).max() < NO_FIT)
    if "undecided" in said.marks:
        return "ask", False
    if probabilities[best] >= (_SURE_OF_PRONOUN if said.is_pronoun() else SURE):
        return "take", False
    literal = scored.literal() if allowed is None else scored.literal() * allowed
    alone = (literal > CLEAR_LEAD * literal[best]).sum() == 1 or best in scored.settled
    ahead = (probabilities * _ODDS > probabilities[best]).sum() == 1
    return "take" if alone and ahead else "ask", False


def explain(
    mention: Mention, scored: Scored, best: int, ids: list[str], echoes: Echoes
) -> dict[str, Any]:
    """Each part's share of the log-odds, and each word's pull, both against the average piece."""
    shares = (_IN_PART * scored.weights) @ scored.features
    shares -= shares.sum(1, keepdims=True) / len(ids)
    parts = {
        name: dict(zip(ids, row, strict=True))
        for name, row in zip(PARTS, shares.tolist(), strict=True)
    }
    said, sense, of_pact = mention.said, scored.sense, float(scored.weights[ROW["word"]])
    words: list[dict[str, Any]] = []
    for (term, spoken), grounding, pulls, support in zip(
        said.terms.items(), sense.groundings, sense.pulls, scored.supports, strict=True
    ):
        pull = pulls[best] + of_pact * (support.get(best, 0.0) - sum(support.values()) / len(ids))
        if scored.by_stem and (says := scored.by_stem.get(term[1])) is not None:
            pull += float(scored.weights[ROW["wording"]] * (says[best] - says.mean()))
        if words and words[-1]["text"] == spoken:  # a further part of the same compound
            words[-1]["weight"] += pull
        else:
            novel = echoes.is_novel(term, spoken, grounding.rarity)
            words.append({"text": spoken, "weight": pull, "novel": novel})
    if said.where:
        by_place = scored.weights[SPACE] @ scored.features[SPACE]
        spoken = " ".join(mention.words[i] for i in sorted(said.where))
        words.append(
            {"text": spoken, "weight": float(by_place[best] - by_place.mean()), "novel": False}
        )
    return {"parts": parts, "words": words, "naming": bool(said.terms)}


def mixed(hypotheses: Sequence[tuple[float, tuple[Reading, ...]]]) -> tuple[Reading, ...]:
    """The readings of the weightiest hypothesis, with the target's scores from all of them."""
    weighed = [
        (confidence * _sense(target), target, readings)
        for confidence, readings in hypotheses
        for target in readings
        if target.target
    ]
    if not weighed:
        return ()
    total = sum(weight for weight, _, _ in weighed)
    _, chosen, readings = max(weighed, key=lambda hypothesis: hypothesis[0])
    scores = {
        piece: sum(weight * target.scores[piece] for weight, target, _ in weighed) / total
        for piece in chosen.scores
    }
    needed = min(SURE, 0.9 * max(chosen.scores.values(), default=1.0))
    agreed = chosen.action == "take" and max(scores.values()) >= needed
    blend = replace(chosen, scores=scores, action="take" if agreed else "ask")
    return tuple(blend if reading is chosen else reading for reading in readings)


def badly_heard(heard: Sequence[Word]) -> set[str]:
    """Words that the recogniser itself holds more likely wrong than right."""
    return {w.text for w in heard if w.confidence is not None and w.confidence < _WELL_HEARD}


def doubted(readings: tuple[Reading, ...], unsure: set[str]) -> tuple[Reading, ...]:
    """Asks rather than takes where a telling word is one of these."""
    if not unsure:
        return readings
    return tuple(
        replace(reading, action="ask")
        if any(unsure.intersection(word["text"].split()) for word in reading.evidence["words"])
        else reading
        for reading in readings
    )


def _sense(reading: Reading) -> float:
    """How likely someone at this table is to have said it."""
    return 0.01 if reading.nothing_fits else 1.0 if reading.action == "take" else 0.1
