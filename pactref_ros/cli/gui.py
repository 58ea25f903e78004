import argparse
import os
import signal

from pactref_ros.errors import UserError
from pactref_ros.graph import NAMESPACE
from pactref_ros.nodes.launcher import require_ros
from pactref_ros.nodes.process import PARENT

_WATCH_MS = 200


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--namespace", default=NAMESPACE, metavar="NS", help="of the nodes (default: %(default)s)"
    )
    parser.add_argument(
        "--ros-args", nargs=argparse.REMAINDER, default=[], help="remappings, as for any node"
    )
    # What follows a `--`, which closes ROS arguments and which argparse keeps from an option.
    parser.add_argument("rest", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)


def run(options: argparse.Namespace) -> int:
    if options.rest[:1] not in ([], ["--"]):
        raise UserError(f"unrecognized arguments: {' '.join(options.rest)}")
    require_ros()
    try:
        from pactref_ros.gui.application import open_display
        from pactref_ros.gui.qt import QtCore
    except ImportError as error:
        raise UserError(f"this needs Qt ({error}): `pip install '.[gui]'`") from None
    from pactref_ros.gui.widget import PactrefWidget
    from pactref_ros.nodes.gui_bridge import Bridge

    application = open_display()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QtCore.QTimer.singleShot(0, application.quit))
    parent = int(os.environ.get(PARENT, 0))
    watch = QtCore.QTimer()
    watch.timeout.connect(lambda: parent in (0, os.getppid()) or application.quit())
    watch.start(_WATCH_MS)
    arguments = ["--ros-args", *options.ros_args, *options.rest]
    widget = PactrefWidget(Bridge(options.namespace, arguments))
    try:
        widget.show()
        return application.exec()
    finally:
        widget.shut_down()
