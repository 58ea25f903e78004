"""Starts nodes as processes where there is no `ros2 launch`."""

import json
import os
import random
import signal
import socket
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from typing import IO

from pactref_ros.errors import UserError
from pactref_ros.graph import NodeSpec
from pactref_ros.nodes.process import PARENT

_PRIVATE_DOMAINS = range(30, 100)  # higher ids have ports in Linux's ephemeral range
_PATIENCE = 15.0  # seconds for a node to end by itself


def require_ros() -> None:
    if find_spec("rclpy") is None:
        raise UserError("this needs ROS 2: source its setup.bash, or `pip install '.[ros]'`")


class Processes:
    """Nodes in processes of their own, which end with this object."""

    def __init__(self, namespace: str, log: IO[bytes] | None = None) -> None:
        self.namespace = namespace
        self.running: dict[str, subprocess.Popen[bytes]] = {}
        self._windows: list[subprocess.Popen[bytes]] = []
        self._log = log

    def start(self, node: str, parameters: Mapping[str, object], *ros_arguments: str) -> None:
        command = [sys.executable, "-m", "pactref_ros.nodes.process", node, "--ros-args"]
        command += ["-r", f"__ns:=/{self.namespace.strip('/')}", *ros_arguments]
        for name, value in parameters.items():
            # JSON is YAML in which "no" and "007" stay text.
            command += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
        self.running[node] = self._spawn(command, self._log)

    def open_window(self) -> None:
        """The graph goes on if the window is closed, or cannot open and says why."""
        command = [sys.executable, "-m", "pactref_ros", "gui", "--namespace", self.namespace]
        self._windows.append(self._spawn(command, None))

    def start_graph(self, specs: Iterable[NodeSpec], *ros_arguments: str) -> None:
        for spec in specs:
            self.start(spec.name, spec.parameters, *ros_arguments)

    def check(self) -> None:
        for node, process in self.running.items():
            if process.poll() is not None:
                raise UserError(f"the {node} node ended with status {process.returncode}")

    def end(self, node: str, how: signal.Signals = signal.SIGINT) -> int:
        self.running[node].send_signal(how)
        return _reap(self.running.pop(node))

    def close(self) -> None:
        processes = [*self.running.values(), *self._windows]
        self.running, self._windows = {}, []
        for process in processes:
            process.terminate()  # SIGINT would give a traceback in one that is still loading
        for process in processes:
            _reap(process)

    @staticmethod
    def _spawn(command: list[str], log: IO[bytes] | None) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=log or sys.__stderr__,
            stderr=log,
            env={**os.environ, PARENT: str(os.getpid())},
            start_new_session=True,  # Ctrl-C goes to the owner, which ends them
        )


def _reap(process: subprocess.Popen[bytes]) -> int:
    try:
        return process.wait(_PATIENCE)
    except subprocess.TimeoutExpired:
        process.kill()
        return process.wait()


@contextmanager
def private_domain() -> Iterator[None]:
    """ROS started in here stays on this machine, in a domain of its own, away from any robot."""
    saved = dict(os.environ)
    domains = [d for d in _PRIVATE_DOMAINS if str(d) != saved.get("ROS_DOMAIN_ID")]
    with socket.socket(socket.AF_UNIX) as claim:
        for domain in random.SystemRandom().sample(domains, len(domains)):
            # An abstract socket is a lock that the kernel frees however we end.
            try:
                claim.bind(f"\0pactref-domain-{domain}")
                break
            except OSError:
                continue
        else:
            raise UserError("too many pactref graphs are running on this machine")
        os.environ.update(ROS_DOMAIN_ID=str(domain), ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST")
        if saved.get("ROS_DISTRO") == "humble":
            os.environ["ROS_LOCALHOST_ONLY"] = "1"  # its only switch
        for variable in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER"):
            os.environ.pop(variable, None)
        try:
            yield
        finally:
            os.environ.clear()
            os.environ.update(saved)
