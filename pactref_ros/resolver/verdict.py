"""Whether to take the best piece or to ask, and which words and evidence decided it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pactref_ros.records import Action
from pactref_ros.resolver.interface import Reading
from pactref_ros.resolver.mentions import Mention
from pactref_ros.resolver.scoring import LOOKS, SPACE, Scored
from pactref_ros.resolver.table import Mask
from pactref_ros.resolver.weights import FEATURES, PARTS, ROW

SURE = 0.85
_MORE_LIKELY_THAN_NOT = 0.6
_NO_FIT = 0.06  # two words that each only just fit
_CLEAR_LEAD = 0.35  # the runner-up fits at most this well, relative to the best

_IN_PART = np.array([[name in names for name in FEATURES] for names in PARTS.values()], float)


def decide(
    mention: Mention, scored: Scored, best: int, p: float, allowed: Mask | None
) -> tuple[Action, bool]:
    """The action, and whether no piece fits."""
    fit = scored.fit if allowed is None else scored.fit * allowed
    unknown_name = (
        bool(scored.groundings)
        and not any(scored.supports)
        and not any(grounding.familiar or grounding.near for grounding in scored.groundings)
    )
    if (unknown_name and not mention.said.is_located()) or fit.max() < _NO_FIT:
        return "ask", True
    if fit[best] < _NO_FIT or "unasked" in mention.said.marks:
        return "ask", False
    if p >= SURE:
        return "take", False
    located = scored.located_fit if allowed is None else scored.located_fit * allowed
    alone = (located > _CLEAR_LEAD * located[best]).sum() == 1
    return "take" if alone and p >= _MORE_LIKELY_THAN_NOT else "ask", False


def explain(mention: Mention, scored: Scored, best: int, ids: list[str]) -> dict[str, Any]:
    """Each part's share of the log-odds, and each word's pull, both against the average piece."""
    shares = (_IN_PART * scored.weights) @ scored.features
    shares -= shares.sum(1, keepdims=True) / len(ids)
    parts = {
        name: dict(zip(ids, row, strict=True))
        for name, row in zip(PARTS, shares.tolist(), strict=True)
    }
    words = []
    of_looks, of_pact = scored.weights[LOOKS], float(scored.weights[ROW["word"]])
    said = mention.said
    for spoken, grounding, support in zip(
        said.terms.values(), scored.groundings, scored.supports, strict=True
    ):
        pulls = (of_looks @ grounding.rows).tolist()
        pull = pulls[best] - sum(pulls) / len(ids)
        pull += of_pact * (support.get(best, 0.0) - sum(support.values()) / len(ids))
        words.append({"text": spoken, "weight": pull, "novel": not grounding.familiar})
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


def _sense(reading: Reading) -> float:
    """How likely someone at this table is to have said it."""
    return 0.01 if reading.nothing_fits else 1.0 if reading.action == "take" else 0.1
