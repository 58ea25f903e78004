"""The product's resolver on PhotoBook: accuracy / mean reciprocal rank, in %.

python -m benchmarks.photobook FOLDER [accuracy] [one-game] [ablations] [analyses] [--val]
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from time import process_time

from benchmarks.photobook import ours
from benchmarks.photobook.reader import Game, PhotoBook, read_photobook
from benchmarks.photobook.scores import LANG, accuracy, novel_ones, print_row
from pactref_ros.errors import UserError
from pactref_ros.evaluation import novelty
from pactref_ros.evaluation.report import as_text
from pactref_ros.evaluation.statistics import mcnemar, p_text
from pactref_ros.language.novelty import Novelty
from pactref_ros.resolver.ranker import RankerModel

SECTIONS = ("accuracy", "one-game", "ablations", "analyses")
DRAWS = 5


def report(title: str, model: RankerModel, tested: dict[str, list[Game]]) -> dict[str, list[int]]:
    columns = {name: list(ours.ranks(model, games)) for name, games in tested.items()}
    chains = next(iter(tested))
    print_row(title, **columns, novel=novel_ones(columns[chains], tested[chains]))
    return columns


def one_game_a_domain(games: list[Game], seed: int) -> list[Game]:
    by_domain = defaultdict(list)
    for game in games:
        by_domain[game[0].domain].append(game)
    return list(map(random.Random(seed).choice, by_domain.values()))


def one_game(data: PhotoBook, tested: dict[str, list[Game]]) -> None:
    draws = [
        report(f"one game a domain, draw {i}", ours.train(one_game_a_domain(data.train, i)), tested)
        for i in range(DRAWS)
    ]
    for name in tested:
        found = [accuracy(draw[name]) for draw in draws]
        print(f"  {name}: {fmean(found):.1f} ({min(found):.1f} to {max(found):.1f})")


def ablations(
    data: PhotoBook, tested: dict[str, list[Game]], default: dict[str, list[int]]
) -> None:
    for title, how in {
        "the paper's weighting": {"weighting": "paper"},
        "without novelty": {"without": ["novelty"]},
        "without novelty or pacts": {"without": ["novelty", "pact"]},
    }.items():
        for name, ranks in report(title, ours.train(data.train, **how), tested).items():
            p = mcnemar([rank == 1 for rank in ranks], [rank == 1 for rank in default[name]])
            print(f"  against the default on {name}: p = {p_text(p)}")


def run(options: argparse.Namespace) -> None:
    data, sections = read_photobook(options.folder), options.sections or SECTIONS
    if unknown := set(sections).difference(SECTIONS):
        raise UserError(f"unknown section {unknown.pop()!r}: give any of {', '.join(SECTIONS)}")
    tested = {} if options.val else {"test": data.test, "gold": data.gold}
    tested["val"] = data.val
    if "accuracy" in sections or "ablations" in sections:
        start = process_time()
        model = ours.train(data.train)
        print(f"Trained on {len(data.train)} games in {process_time() - start:.0f} s")
        default = report("the default: rare words weigh most", model, tested)
        if "ablations" in sections:
            ablations(data, tested, default)
    if "one-game" in sections:
        one_game(data, tested)
    if "analyses" in sections:
        corpora = {name: list(map(ours.dialogue, games)) for name, games in tested.items()}
        for table in novelty.tables(corpora, Novelty(LANG, options.ngrams), LANG):
            print("", as_text(table), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    parser.add_argument("--val", action="store_true", help="for choosing settings")
    parser.add_argument("--ngrams", type=Path, help="Google Books counts, for the analyses")
    try:
        run(parser.parse_args())
    except UserError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
