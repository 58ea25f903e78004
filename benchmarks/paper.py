"""The paper's two tables beside the published figures, and the cost of its cross-validation.

python benchmarks/paper.py ROOT [--draws 20] [--retrain-draws 3]
"""

import argparse
from statistics import fmean, median, stdev

from pactref_ros.corpus.pentoref import read_corpus
from pactref_ros.evaluation import paper
from pactref_ros.evaluation.folds import CROSS_VALIDATION, PAPER_PAIRS, PAPER_TEST_PAIR, TEST, folds
from pactref_ros.resolver.paper_equations import Hyperparameters, words_of


def table_1(dialogues, splits):
    print("Table 1: measured (published)")
    seconds = {}
    for split, some in splits.items():
        for name, system in paper.SYSTEMS.items():
            marks = paper.measure(system, dialogues, some, Hyperparameters())
            seconds[split, name] = marks.seconds
            published = paper.PUBLISHED_TABLE_1[split][name]
            print(f"  {split:17} {name:12} {100 * marks.accuracy:.1f} ({published})", flush=True)
    return seconds[CROSS_VALIDATION, paper.RETRAIN]


def speed(dialogues, some, retraining):
    def cold():
        words_of.cache_clear()
        return paper.measure(paper.pact, dialogues, some, Hyperparameters()).seconds

    own = median(cold() for _ in range(5))
    print(f"Cross-validation, CPU time: {own:.2f} s; retraining {retraining:.1f} s; ", end="")
    print(f"ratio 1/{retraining / own:.0f} (the authors' code: 1/3)")


def table_2(dialogues, splits, draws, retrain_draws):
    print("Table 2: mean ± sd over draws, the paper's draw (published)")
    for split, some in splits.items():
        for name, system in paper.SYSTEMS.items():
            count = retrain_draws if name == paper.RETRAIN else draws
            for pairs, published in enumerate(paper.PUBLISHED_TABLE_2[split][name], 1):
                settings = paper.EXPERIMENT_2_SETTINGS.get(pairs, Hyperparameters())
                drawn = (paper.drawn(some, pairs, draw) for draw in [None, *range(count)])
                papers, *figures = (
                    100 * paper.measure(system, dialogues, d, settings).accuracy for d in drawn
                )
                spread = f"{fmean(figures):.1f} ± {stdev(figures):.1f}"
                print(
                    f"  {split:17} {name:12} {pairs}: {spread}, {papers:.1f} ({published})",
                    flush=True,
                )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("root")
    parser.add_argument("--draws", type=int, default=20)
    parser.add_argument("--retrain-draws", type=int, default=3)
    options = parser.parse_args()
    dialogues = read_corpus(options.root, only=["pentocv"])
    *validation, test = folds(PAPER_PAIRS, [PAPER_TEST_PAIR])
    splits = {CROSS_VALIDATION: validation, TEST: [test]}
    speed(dialogues, validation, table_1(dialogues, splits))
    table_2(dialogues, splits, options.draws, options.retrain_draws)


if __name__ == "__main__":
    main()
