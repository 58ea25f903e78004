"""The partner's answered trials: each piece's pact so far, and curves like the paper's Figure 4."""

import heapq
import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from pactref_ros.dialogue.report import TrialRow

TRIALS_KEPT = 1000
MENTIONS_SHOWN = 30  # of each piece
WINDOW = 3  # mentions in the moving average
_RIVALS_KEPT = 16

Curve = list[tuple[int, float]]  # the mention's number from 0, and the moving average there


class Answer(NamedTuple):
    utterance: str
    partner: str | None
    text: str
    target: bool
    confirmed: str | None
    rejected: tuple[str, ...]
    surprisals: dict[str, float]  # -log P(piece), z-scored, from before the answer taught anything


class Pact(NamedTuple):
    piece: str
    name: str | None
    mentions: tuple[Answer, ...]  # the confirmed ones, oldest first

    def curves(self) -> dict[str, Curve]:
        """By piece, how unlikely the resolver thought it each time that this one was meant."""
        values: dict[str, Curve] = {}
        for number, mention in enumerate(self.mentions[-MENTIONS_SHOWN:]):
            for piece, z in mention.surprisals.items():
                values.setdefault(piece, []).append((number, z))
        return {piece: _moving_average(curve) for piece, curve in values.items()}


class History:
    def __init__(self) -> None:
        self._answers: dict[str, Answer] = {}  # by trial, in the order of their first answers

    def note(self, row: TrialRow) -> None:
        if row.confirmed is None and not row.rejected:
            self._answers.pop(row.trial, None)
            return
        z = z_scored_surprisal(row.scores)
        kept = {*heapq.nsmallest(_RIVALS_KEPT, z, key=z.__getitem__), row.confirmed}
        self._answers[row.trial] = Answer(
            *(row.utterance, row.partner, row.text, row.target, row.confirmed),
            tuple(row.rejected),
            {piece: value for piece, value in z.items() if piece in kept},
        )
        if len(self._answers) > TRIALS_KEPT:
            del self._answers[next(iter(self._answers))]

    def clear(self) -> None:
        self._answers.clear()

    def keep_only(self, partner: str | None) -> None:
        self._answers = {t: a for t, a in self._answers.items() if a.partner == partner}

    def latest(self, utterances: Sequence[str | None] | None = None) -> Answer | None:
        """The last answered request, of all or of these utterances."""
        requests = (answer for answer in reversed(self._answers.values()) if answer.target)
        return next((a for a in requests if utterances is None or a.utterance in utterances), None)

    def pacts(self, names: Mapping[str, str], order: Iterable[str]) -> list[Pact]:
        """Of the pieces that have a name or a confirmed mention; those in `order` come first."""
        mentions: dict[str, list[Answer]] = {piece: [] for piece in (*order, *names)}
        for answer in self._answers.values():
            if answer.confirmed is not None:
                mentions.setdefault(answer.confirmed, []).append(answer)
        return [
            Pact(piece, names.get(piece), tuple(said))
            for piece, said in mentions.items()
            if said or piece in names
        ]


def z_scored_surprisal(scores: Mapping[str, float]) -> dict[str, float]:
    """Of the pieces that were not ruled out."""
    nats = {piece: -math.log(p) for piece, p in scores.items() if p > 0}
    if not nats:
        return {}
    mean = fmean(nats.values())
    spread = math.sqrt(fmean((value - mean) ** 2 for value in nats.values()))
    return {
        piece: (value - mean) / spread if spread > 1e-9 else 0.0 for piece, value in nats.items()
    }


def _moving_average(curve: Curve) -> Curve:
    values = [value for _, value in curve]
    return [(x, fmean(values[max(i + 1 - WINDOW, 0) : i + 1])) for i, (x, _) in enumerate(curve)]
