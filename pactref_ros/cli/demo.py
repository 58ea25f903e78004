import argparse
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from pactref_ros.errors import UserError
from pactref_ros.graph import GraphSettings, live_graph
from pactref_ros.nodes.launcher import Processes, private_domain, require_ros


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", choices=("en", "de"), default="en", help="Default: en.")
    parser.add_argument("--type", action="store_true", help="type your own sentences")
    parser.add_argument("--gui", action="store_true", help="open the window with the scores too")
    parser.add_argument(
        "--picture",
        type=Path,
        default=Path("pactref-demo.png"),
        help="where to save the table with its scores. Default: pactref-demo.png.",
    )


def run(options: argparse.Namespace) -> None:
    require_ros()
    from pactref_ros.nodes.client import Client
    from pactref_ros.nodes.demo import Demo

    print("Real: the ROS 2 nodes, the detector, Vosk, the filter and the resolver.")
    voice = "" if options.type else ", the voice (espeak-ng) and a tiny Vosk model made for it"
    print(f"Synthetic: the camera's frames (rendered), the gantry{voice}.\n", flush=True)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        graph = GraphSettings(
            lang=options.lang,
            speech="text" if options.type else "topic",
            speech_model="tiny",
            store=str(folder / "pacts.sqlite"),
        )
        log = stack.enter_context((folder / "nodes.log").open("ab"))
        stack.enter_context(private_domain())
        processes = stack.enter_context(closing(Processes(graph.namespace, log)))
        specs = live_graph(graph)
        processes.start_graph(specs)
        if options.gui:
            processes.open_window()
        client = stack.enter_context(closing(Client(graph.namespace, processes.check)))
        try:
            demo = Demo(client, [spec.name for spec in specs], options.lang, options.picture)
            if options.type:
                demo.converse(sys.stdin)
            else:
                demo.tell_story()
        except UserError:
            sys.stderr.write((folder / "nodes.log").read_text(errors="replace"))
            raise
