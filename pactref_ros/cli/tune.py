"""`pactref tune`: searches the paper's six hyper-parameters by cross-validation."""

import argparse
import itertools
from pathlib import Path
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict, astuple

from pactref_ros.cli.corpus_options import add_corpus_options, read_from_options
from pactref_ros.errors import UserError
from pactref_ros.evaluation.folds import CROSS_VALIDATION, FoldSettings, folds, held_out
from pactref_ros.resolver.paper_equations import Hyperparameters
from pactref_ros.settings import Lang, add_options, build, describe, from_options

_GRID = {
    "n_ex": (1, 2),
    "k_ex": (0.1, 0.5, 0.9),
    "n_pact": (1, 2),
    "k_pact": (0.1, 0.5),
    "lam": (0.1, 0.3, 0.5, 0.8),
    "stable": (2, 4, 6, 8),
}
_SHOWN = 10


class TuneSettings(FoldSettings, frozen=True):
    lang: Lang = "de"
    pairs: Annotated[
        int, Meta(description="Train on this many pairs, as in Experiment 2; 0 for all.", ge=0)
    ] = 0


def configure(parser: argparse.ArgumentParser) -> None:
    add_corpus_options(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("pactref-tune.jsonl"),
        metavar="FILE",
        help="Every result, as it comes. A search resumes from it. Default: %(default)s.",
    )
    add_options(parser, TuneSettings)
    grid = parser.add_argument_group("values to try")
    for setting in describe(Hyperparameters):
        values = _GRID[setting.name]
        grid.add_argument(
            _flag(setting.name),
            nargs="+",
            type=type(setting.default),
            default=values,
            help=f"{setting.description} Default: {' '.join(map(str, values))}.",
        )


def run(options: argparse.Namespace) -> None:
    # These are slow to import, and --help needs none.
    from pactref_ros.evaluation.paper import drawn
    from pactref_ros.evaluation.report import Table, as_text
    from pactref_ros.evaluation.tuning import search
    from pactref_ros.resolver.paper_training import has_fixed_pieces

    settings = from_options(options, TuneSettings)
    grid = [
        build(Hyperparameters, dict(zip(_GRID, values, strict=True)))
        for values in itertools.product(*(getattr(options, name) for name in _GRID))
    ]
    dialogues = list(filter(has_fixed_pieces, read_from_options(options)))
    unseen = held_out([dialogue.id for dialogue in dialogues], settings.test)
    dialogues = [dialogue for dialogue in dialogues if dialogue.id not in unseen]
    if len(dialogues) < 2:
        raise UserError("cross-validation needs at least two dialogues about one set of pieces")
    whole = folds([dialogue.id for dialogue in dialogues], most=settings.folds)
    if settings.pairs > (most := min(len(fold.training) for fold in whole)):
        raise UserError(f"--pairs can be at most {most} with this data")
    draws = [drawn(whole, settings.pairs, n) for n in range(settings.draws) if settings.pairs]

    trials = search(dialogues, draws or [whole], grid, options.output, settings.jobs)
    rows = [(*astuple(trial.settings), 100 * trial.accuracy) for trial in trials[:_SHOWN]]
    caption = f"The best of {len(trials)} settings, by accuracy in {CROSS_VALIDATION} (%)"
    print(as_text(Table(caption, (*_GRID, "accuracy"), rows, digits=2)))
    best = " ".join(f"{_flag(name)} {value}" for name, value in asdict(trials[0].settings).items())
    print(f"\nFor `pactref eval` and `pactref train --method paper`: {best}")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
