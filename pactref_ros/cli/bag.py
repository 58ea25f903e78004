import argparse
import logging
from pathlib import Path

from pactref_ros.bags.contents import FORMAT, About
from pactref_ros.bags.from_corpus import Rendition, write_dialogue
from pactref_ros.bags.writer import BagWriter
from pactref_ros.cli.corpus_options import add_corpus_options, read_from_options
from pactref_ros.corpus.pentoref import find_dialogues
from pactref_ros.corpus.script import FEEDBACK_KINDS, Protocol
from pactref_ros.dialogue.settings import DialogueSettings
from pactref_ros.errors import UserError
from pactref_ros.settings import add_options

_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_corpus_options(parser)
    add("--pair", metavar="DIALOGUE", help="r6 for that PENTO-CV pair, take/r1, or one of your own")
    add("-o", "--output", metavar="BAG", type=Path, required=True, help="the new bag's folder")
    add("--storage", choices=("sqlite3", "mcap"), default="sqlite3", help="Default: sqlite3.")
    add("--whole", action="store_true", help="every utterance word by word, with its disfluencies")
    add("--tracked", action="store_true", help="the corpus tracker's scenes, not the ideal one")
    add("--frames", action="store_true", help="camera frames too, rendered from those scenes")
    add("--anaphors", action="store_true", help="keep the expressions that are bare pronouns")
    add("--feedback", choices=FEEDBACK_KINDS, default="expression", help="Default: expression.")
    add("--until", type=float, default=float("inf"), metavar="SECONDS", help="end the bag early")
    add_options(parser, DialogueSettings, only=("lang",))


def run(options: argparse.Namespace) -> None:
    names = [name for root in options.root if root.is_dir() for name in find_dialogues(root)]
    pair = f"pentocv/{options.pair}" if f"pentocv/{options.pair}" in names else options.pair
    dialogue, *others = read_from_options(options, only=[pair] if pair else ())
    if others:
        raise UserError(f"a bag holds one dialogue: choose it as in `--pair {dialogue.id}`")
    protocol = Protocol(options.anaphors, options.feedback)
    rendition = Rendition(protocol, options.whole, options.tracked, options.frames, options.until)
    about = About(FORMAT, dialogue.id, options.lang, rendered=options.frames)
    with BagWriter(options.output, about, options.storage) as bag:
        references = write_dialogue(bag, dialogue, rendition)
    _log.info("%s: %s, with %d references", options.output, dialogue.id, references)
