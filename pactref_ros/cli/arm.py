import argparse
from contextlib import closing

from pactref_ros.graph import NAMESPACE, check_namespace
from pactref_ros.nodes.launcher import require_ros


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "action",
        choices=["home", "release"],
        help="home drives the gantry to its switches; release lets it move after that or a stop.",
    )
    parser.add_argument("--namespace", default=NAMESPACE, help="Default: %(default)s.")


def run(options: argparse.Namespace) -> None:
    require_ros()
    check_namespace(options.namespace)
    from pactref_ros.nodes.client import Client
    from pactref_ros.nodes.homing import home, release

    with closing(Client(options.namespace)) as client:
        print(home(client) if options.action == "home" else release(client))
