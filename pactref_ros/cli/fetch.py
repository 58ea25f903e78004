"""pactref fetch: downloads a speech model or the corpus, and prints its folder."""

import argparse
import signal
from pathlib import Path

from pactref_ros import fetch, settings
from pactref_ros.speech.settings import AsrSettings


def configure(parser: argparse.ArgumentParser) -> None:
    things = parser.add_subparsers(dest="thing", required=True)
    speech = things.add_parser("speech", help="the official small Vosk model of a language")
    settings.add_options(speech, AsrSettings, ["lang"])
    speech.add_argument(
        "--url", default=fetch.SPEECH_URL, help="A mirror, or a .zip. Default: %(default)s"
    )
    corpus = things.add_parser("corpus", help="PentoRef (GPL-3.0), at the pinned commit")
    corpus.add_argument("-o", "--output", type=Path, metavar="DIR", help="Default: in the cache.")
    corpus.add_argument("--url", default=fetch.CORPUS_URL, help="Default: %(default)s")
    corpus.add_argument("--commit", default=fetch.CORPUS_COMMIT, help="Default: %(default)s")


def run(options: argparse.Namespace) -> None:
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)  # clean up as after Ctrl-C
    if options.thing == "speech":
        print(fetch.fetch_speech_model(options.lang, options.url))
    else:
        print(fetch.fetch_corpus(options.output, options.url, options.commit))
