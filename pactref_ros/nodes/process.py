"""Runs one node as a process: `python -m pactref_ros.nodes.process NODE --ros-args ...`."""

import os
import signal
import sys
import threading
from importlib import import_module
from pathlib import Path

from pactref_ros.errors import UserError

PARENT = "PACTREF_PARENT_PID"  # where set, the node ends with that process


def main() -> int:
    """Entry point of every node's executable, which bears the node's name."""
    return run(Path(sys.argv[0]).name)


def run(name: str) -> int:
    # A flag, not an exception: Ctrl-C arrives twice under `ros2 launch`, and must not cut the
    # shutdown short, which still publishes.
    ending = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: ending.set())
    # Pools of spinning threads cost more than they gain on arrays this small.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")

    import rclpy
    from rclpy.executors import SingleThreadedExecutor
    from rclpy.signals import SignalHandlerOptions

    node_type = import_module(f"pactref_ros.nodes.{name}").NODE
    parent = int(os.environ.get(PARENT, 0))
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = node_type()
    except UserError as error:
        print(f"{name}: {error}", file=sys.stderr)
        return 2
    try:
        if node.get_parameter("autostart").value:
            node.trigger_configure()
            if not node.failure:
                node.trigger_activate()
            if node.failure:
                return 2
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        while not ending.is_set() and parent in (0, os.getppid()):
            executor.spin_once(timeout_sec=0.2)
        return 0
    finally:
        # Called directly, because the state machine refuses a second shutdown.
        node.on_shutdown(None)
        node.destroy_node()
        rclpy.try_shutdown()


if __name__ == "__main__":
    sys.exit(run(sys.argv.pop(1)))
