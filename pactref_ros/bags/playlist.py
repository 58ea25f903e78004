"""Turns a bag's items into what a replay sends: inputs in one numbered order, and nothing else."""

from collections.abc import Iterable, Iterator

from pactref_ros.bags.formats import Stored
from pactref_ros.bags.reader import Item
from pactref_ros.bags.score import Score
from pactref_ros.dialogue.ledger import UtteranceIds
from pactref_ros.dialogue.report import State, TrialRow
from pactref_ros.records import Feedback, Input, Partner, Utterance


def playlist(
    items: Iterable[tuple[float, Item]], score: Score, *, other_model: bool = False
) -> Iterator[tuple[float, Input]]:
    """Labels go to the score. It opens with a partner, which starts the resolver afresh.

    A recorded yes or no was about the recorded choice. Another model may choose otherwise, so it
    is told the piece that was confirmed instead.
    """
    ids = UtteranceIds("bag-")
    opened = False
    for time, item in items:
        if isinstance(item, Input) and not opened:
            opened = True
            if not isinstance(item, Partner):
                yield time, Partner()
        if isinstance(item, Utterance):
            yield time, ids.identify(item)
        elif isinstance(item, Input):
            if not (other_model and isinstance(item, Feedback)):
                yield time, item
        elif not isinstance(item, State | Stored):
            score.label(item)
            if other_model and isinstance(item, TrialRow) and item.target and item.confirmed:
                yield time, Feedback(piece=item.confirmed, utterance=item.utterance)
