import argparse
import sys

import msgspec

from pactref_ros.errors import UserError
from pactref_ros.language.disfluency import fluent_text
from pactref_ros.language.settings import DisfluencySettings
from pactref_ros.language.taggers import Taggers
from pactref_ros.language.words import tokenize
from pactref_ros.records import Word
from pactref_ros.settings import add_options, from_options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Reads UTF-8 on standard input, and writes one line for each line."
    add_options(parser, DisfluencySettings)
    parser.add_argument(
        "--json", action="store_true", help="Write utterance records, with a tag for every word."
    )


def run(options: argparse.Namespace) -> None:
    settings = from_options(options, DisfluencySettings)
    disfluency = Taggers.of_model(settings.model).disfluency_filter(settings.lang)
    lines = (line for read in sys.stdin.buffer for line in read.splitlines())
    for number, line in enumerate(lines, 1):
        try:
            words = tokenize(line.decode("utf-8-sig"))
        except UnicodeError:
            raise UserError(f"line {number} is not UTF-8: save the text as UTF-8") from None
        tags = disfluency.tag(words)
        text = fluent_text(words, tags)
        record = {"type": "utterance", "text": text, "words": list(map(Word, words, tags))}
        written = msgspec.json.encode(record) if options.json else text.encode()
        sys.stdout.buffer.write(written + b"\n")
        sys.stdout.buffer.flush()
