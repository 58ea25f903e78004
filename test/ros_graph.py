"""Real nodes in their own processes, in a private DDS domain."""

from contextlib import ExitStack, closing, contextmanager

from pactref_ros.nodes.client import Client
from pactref_ros.nodes.launcher import Processes, private_domain


class Graph(Client):
    def __init__(self, log_path, log):
        self.processes = Processes("pactref", log)
        self._log_path = log_path
        super().__init__("pactref", self.processes.check)

    def start(self, **nodes):
        """`start(resolver={"lang": "en"})`. Call `collect` first, so that nothing is missed."""
        for node, parameters in nodes.items():
            self.processes.start(node, parameters)
        self.wait_ready(self.processes.running)

    def log(self):
        return self._log_path.read_text()


@contextmanager
def running_graph(folder):
    log_path = folder / "nodes.log"
    with ExitStack() as stack:
        stack.enter_context(private_domain())
        graph = Graph(log_path, stack.enter_context(log_path.open("ab")))
        stack.callback(lambda: print(graph.log()))
        stack.enter_context(closing(graph))
        stack.enter_context(closing(graph.processes))
        yield graph
