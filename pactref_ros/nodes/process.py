"""Runs one node as a process: `python -m pactref_ros.nodes.process NODE --ros-args ...`."""

import logging
import os
import signal
import sys
from importlib import import_module
from pathlib import Path

from pactref_ros.errors import UserError
from pactref_ros.graph import BAD_SETUP
from pactref_ros.nodes.image_transport import make_room_for_images
from pactref_ros.threads import use_one_core

PARENT = "PACTREF_PARENT_PID"  # where set, the node ends with that process


def main() -> int:
    """Entry point of every node's executable, which bears the node's name."""
    return run(Path(sys.argv[0]).name.removesuffix("_node"))


def run(name: str) -> int:
    # A flag, not an exception: Ctrl-C arrives twice under `ros2 launch`, and must not cut the
    # shutdown short, which still publishes. Not an Event either: a second signal can interrupt
    # the first one's handler, and would wait for its lock for ever.
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: signals.append(received))
    use_one_core()
    make_room_for_images(name)

    import rclpy
    from rclpy.executors import SingleThreadedExecutor
    from rclpy.signals import SignalHandlerOptions

    from pactref_ros.nodes.base import RosLog

    node_type = import_module(f"pactref_ros.nodes.{name}").NODE
    parent = int(os.environ.get(PARENT, 0))
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        node = node_type()
    except (UserError, RuntimeError) as error:  # the latter: ROS refuses its arguments
        print(f"{name}: {error}", file=sys.stderr)
        return BAD_SETUP
    logging.getLogger("pactref_ros").addHandler(RosLog(node))
    executor = SingleThreadedExecutor()
    try:
        if node.get_parameter("autostart").value:
            node.trigger_configure()
            if not node.failure:
                node.trigger_activate()
            if node.failure:
                return BAD_SETUP
        executor.add_node(node)
        while not signals and parent in (0, os.getppid()):
            executor.spin_once()  # the diagnostics timer wakes it
        return 0
    finally:
        # Called directly, because the state machine refuses a second shutdown.
        node.on_shutdown(None)
        executor.shutdown()
        node.destroy_node()
        rclpy.try_shutdown()


if __name__ == "__main__":
    sys.exit(run(sys.argv.pop(1)))
