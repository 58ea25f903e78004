import argparse
import codecs
import logging
import sys
from collections.abc import Iterator
from contextlib import closing
from typing import BinaryIO

from pactref_ros import records
from pactref_ros.dialogue.offline import Listener, store_of
from pactref_ros.dialogue.settings import DialogueSettings
from pactref_ros.errors import UserError
from pactref_ros.resolver.model import Model
from pactref_ros.settings import add_options, from_options

_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add_options(
        parser, DialogueSettings, only=("lang", "model", "method", "learning", "partner", "store")
    )


def run(options: argparse.Namespace) -> int:
    """A bad line is reported and skipped; the status at the end says that there was one."""
    settings = from_options(options, DialogueSettings)
    status = 0
    # One line an utterance: a guess after `feedback` would go unseen, and must not be answered.
    listener = Listener(Model.load(settings.model), settings, store_of(settings), guess_again=False)
    with closing(listener):
        for number, line in enumerate(_lines(sys.stdin.buffer), 1):
            try:
                _answer(listener, line.removeprefix(codecs.BOM_UTF8))
            except UserError as error:
                _log.error("pactref resolve: line %d: %s", number, error)
                status = 2
        for feedback in listener.conversation.ledger.waiting:
            _log.warning("feedback skipped: no choice came for %s", records.dumps(feedback))
    return status


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Of a line that is too long, only enough to refuse it is ever held."""
    while line := stream.readline(records.MAX_RECORD_BYTES + 1):
        yield line
        while line and not line.endswith(b"\n"):
            line = stream.readline(records.MAX_RECORD_BYTES)


def _answer(listener: Listener, line: bytes) -> None:
    if not line.strip():
        return
    record = records.loads(line)
    if not isinstance(record, records.Resolution) and (resolution := listener.handle(record)):
        print(records.dumps(resolution), flush=True)
