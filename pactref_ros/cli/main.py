"""Entry point. Only the chosen subcommand's module is imported, so that `--help` is quick."""

import argparse
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from pactref_ros import __version__
from pactref_ros.errors import UserError
from pactref_ros.threads import use_one_core

COMMANDS = {
    "demo": "run the whole graph on a simulated table",
    "run": "start the nodes, on a machine without `ros2 launch`",
    "resolve": "read records on standard input, and write resolutions",
    "clean": "remove disfluencies from lines of speech",
    "transcribe": "recognise speech from a file or a microphone",
    "detect": "find the pieces in images",
    "calibrate": "map the camera's image to the robot's table",
    "arm": "home or release the running gantry",
    "pacts": "list, export or delete stored pacts",
    "train": "train a model on a corpus",
    "eval": "measure the methods on a corpus",
    "tune": "search the paper's six hyper-parameters",
    "bag": "write a dialogue as a rosbag2",
    "replay": "play a bag through the nodes, and score it",
    "trials": "export a recorded run, one row a trial",
    "fetch": "download a speech model or the corpus",
    "gui": "watch the scores and give feedback",
    "doctor": "check this machine's set-up",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see `{self.prog} --help`)\n")


def main(argv: Sequence[str] | None = None) -> int:
    use_one_core()
    # A script's background job inherits "ignore", and could not be ended cleanly.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    arguments = list(sys.argv[1:] if argv is None else argv)
    parser = _Parser(prog="pactref", description="Pick the puzzle piece that a person means.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if arguments[:1] == [name]:
            module = import_module(f"pactref_ros.cli.{name}")
            module.configure(command)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    options = parser.parse_args(arguments)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("pactref_ros").setLevel(logging.INFO)
    try:
        return module.run(options) or 0
    except BrokenPipeError:
        # Python flushes standard output once more on exit, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (UserError, OSError) as error:
        print(f"pactref {options.command}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
