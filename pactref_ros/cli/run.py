import argparse
import logging
import signal
import sys
import time
from contextlib import closing

from pactref_ros.graph import BAD_SETUP, RESTART_DELAY, GraphSettings, live_graph
from pactref_ros.nodes.launcher import Processes, require_ros
from pactref_ros.settings import add_options, from_options

_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add_options(parser, GraphSettings)


def run(options: argparse.Namespace) -> int:
    """As under launch, a node that crashes is restarted, and one set up wrongly ends all."""
    require_ros()
    graph = from_options(options, GraphSettings)
    specs = live_graph(graph)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with closing(Processes(graph.namespace)) as processes:
        processes.start_graph(specs)
        if graph.rqt:
            processes.open_window()
        _log.info("starting %s; Ctrl-C ends them", ", ".join(processes.running))
        try:
            while True:
                time.sleep(RESTART_DELAY)
                for spec in specs:
                    status = processes.running[spec.name].poll()
                    if status == BAD_SETUP:
                        return BAD_SETUP
                    if status is not None:
                        _log.warning(
                            "%s ended with status %d: starting it again", spec.name, status
                        )
                        processes.start_graph([spec])
        except KeyboardInterrupt:
            return 0
