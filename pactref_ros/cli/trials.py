import argparse
import logging
from pathlib import Path

from pactref_ros.bags.reader import Bag
from pactref_ros.bags.recordings import trial_table
from pactref_ros.spreadsheet import write_csv

_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bag", type=Path, help="a run recorded with record:=FOLDER")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the CSV file to write")


def run(options: argparse.Namespace) -> None:
    rows = trial_table(Bag(options.bag))
    header = list(dict.fromkeys(name for row in rows for name in row))
    options.output.touch(mode=0o600)
    write_csv(options.output, header, ([row.get(name) for name in header] for row in rows))
    _log.info("%s: %d trials", options.output, len(rows))
