"""Accuracy and mean reciprocal rank, in the same columns for every system."""

from collections.abc import Sequence
from statistics import fmean

from benchmarks.photobook.reader import Game, lines_of
from pactref_ros.language.innovations import PAPER_KINDS, innovation_finder

LANG = "en"


def novel_ones(ranks: Sequence[int], games: Sequence[Game]) -> list[int]:
    """Those of the utterances that hold one of Algorithm 1's patterns."""
    find = innovation_finder(LANG).find
    lines = [line for line in lines_of(games) if line.scored]
    return [
        rank
        for rank, line in zip(ranks, lines, strict=True)
        if any(innovation.kind in PAPER_KINDS for innovation in find(line.text))
    ]


def print_row(title: str, **columns: Sequence[int]) -> None:
    cells = (
        f"{name} {accuracy(ranks):.1f} / {100 * fmean(1 / rank for rank in ranks):.1f} "
        f"(n={len(ranks)})"
        for name, ranks in columns.items()
    )
    print(f"{title:34}", "   ".join(cells), flush=True)


def accuracy(ranks: Sequence[int]) -> float:
    return 100 * fmean(rank == 1 for rank in ranks)
