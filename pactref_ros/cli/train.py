import argparse
import logging
from pathlib import Path

from pactref_ros.bags.reader import Bag
from pactref_ros.bags.recordings import recorded_dialogues
from pactref_ros.bags.storage import is_bag
from pactref_ros.cli.corpus_options import add_corpus_options, read_from_options
from pactref_ros.dialogue.settings import DialogueSettings
from pactref_ros.resolver.model import METHODS, check_target
from pactref_ros.resolver.model_training import train_model
from pactref_ros.resolver.paper_equations import Hyperparameters
from pactref_ros.settings import add_options, from_options

_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add_corpus_options(parser)
    parser.epilog = "A ROOT may also be a run that was recorded with record:=FOLDER."
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, required=True)
    parser.add_argument(
        "--method",
        choices=METHODS,
        action="append",
        default=[],
        help="Default: ranker. Give it twice for a model with both; the first is its default.",
    )
    add_options(parser, DialogueSettings, only=("lang",))
    add_options(parser, Hyperparameters)


def run(options: argparse.Namespace) -> None:
    check_target(options.output)
    bags = [path for path in options.root if is_bag(path)]
    options.root = [path for path in options.root if path not in bags]
    dialogues = read_from_options(options) if options.root or options.exclude else []
    dialogues += [dialogue for path in bags for dialogue in recorded_dialogues(Bag(path))]
    _log.info("training on %s", ", ".join(dialogue.id for dialogue in dialogues))
    paper = from_options(options, Hyperparameters)
    train_model(dialogues, *options.method, lang=options.lang, paper=paper).save(options.output)
    _log.info("saved the model in %s", options.output)
