"""`pactref eval`: measures the methods on a corpus, and writes a report."""

import argparse
import logging
import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from pactref_ros.cli.corpus_options import add_corpus_options, read_from_options
from pactref_ros.evaluation.folds import FoldSettings, held_out
from pactref_ros.evaluation.protocols import CONDITIONS
from pactref_ros.resolver.model import METHODS, Model
from pactref_ros.resolver.paper_equations import Hyperparameters
from pactref_ros.settings import Lang, add_options, from_options

_log = logging.getLogger(__name__)

_SHIPPED = "shipped"


class EvalSettings(FoldSettings, frozen=True):
    lang: Lang = "de"
    full: Annotated[
        bool, Meta(description="All protocols, ablations, Experiment 2, TAKE and TAKE-CV. Slow.")
    ] = False
    ablations: Annotated[bool, Meta(description="Train the ranker without each part in turn.")] = (
        False
    )
    retrain: Annotated[bool, Meta(description="Run the slow retraining baseline.")] = True


def configure(parser: argparse.ArgumentParser) -> None:
    add_corpus_options(parser)
    add = parser.add_argument
    add(
        "-o",
        "--output",
        type=Path,
        default=Path("pactref-report"),
        metavar="DIR",
        help="Folder for the HTML report, with its JSON, CSV and SVG. Default: %(default)s.",
    )
    add("--json", action="store_true", help="Print the accuracies as JSON instead of tables.")
    add("--method", action="append", choices=METHODS, help="May be repeated. Default: all.")
    add(
        "--protocol",
        action="append",
        choices=CONDITIONS,
        metavar="NAME",
        help=f"Any of {', '.join(CONDITIONS)}. May be repeated. Default: paper.",
    )
    add(
        "--model",
        metavar="DIR",
        help=f"Test this model ('{_SHIPPED}': the default one) on the dialogues it has not seen.",
    )
    add_options(parser, EvalSettings)
    add_options(parser, Hyperparameters)


def run(options: argparse.Namespace) -> None:
    from pactref_ros.evaluation import report  # these are slow to import, and --help needs none
    from pactref_ros.evaluation.sections import ANALYSES
    from pactref_ros.evaluation.study import Study

    settings = from_options(options, EvalSettings)
    report.earlier_files(options.output)
    model = (
        Model.load("" if options.model == _SHIPPED else options.model) if options.model else None
    )
    dialogues = read_from_options(options)
    ids = [dialogue.id for dialogue in dialogues]
    study = Study(
        dialogues,
        methods=tuple(dict.fromkeys(options.method or ([model.method] if model else METHODS))),
        protocols=tuple(
            dict.fromkeys(options.protocol or (CONDITIONS if settings.full else ["paper"]))
        ),
        held_out=held_out(ids, settings.test),
        full=settings.full,
        ablations=settings.ablations or settings.full,
        retrain=settings.retrain,
        draws=settings.draws,
        most_folds=settings.folds,
        lang=settings.lang,
        settings=from_options(options, Hyperparameters),
        model=model,
        jobs=settings.jobs,
    )
    study.check()
    if model and (seen := [name for name in ids if name in model.dialogues]):
        _log.info("not tested, as the model was trained on them: %s", ", ".join(seen))

    sections = []
    for section in (section for analysis in ANALYSES for section in analysis(study)):
        sections.append(section)
        for block in section.blocks:
            if isinstance(block, report.Table) and block.printed and not options.json:
                print(report.as_text(block), end="\n\n", flush=True)
    page = report.write(options.output, sections, study.runs, _command(sys.argv[1:]))
    if options.json:
        print(msgspec.json.encode([report.summary(run) for run in study.runs]).decode())
    _log.info("wrote %s", page)


def _command(arguments: Sequence[str]) -> str:
    """A report is passed on, so it names files without the folders that they lie in."""
    shown = (re.sub(r"(^|(?<==))[/~.].*/(?=[^/])", "", word) for word in arguments)
    return shlex.join(["pactref", *shown])
