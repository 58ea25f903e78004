"""Run under `unshare --net`: the table and arm on this host, the dialogue on a second one."""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from arm_partner import Partner, all_nodes
from ros_graph import Graph
from std_msgs.msg import Bool

from pactref_ros.nodes.launcher import Processes


def ip(command, *host):
    subprocess.run([*host, "ip", *command.split()], check=True)


def main(cut_seconds):
    links = subprocess.check_output(["ip", "-oneline", "link", "show", "up"])
    assert not links, "this must run in a new network namespace, where no packet can leave"
    # Shared memory would get round the link.
    os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="SUBNET", FASTDDS_BUILTIN_TRANSPORTS="UDPv4")
    with ExitStack() as stack:
        command = ["unshare", "--net", "sh", "-c", "echo; cat"]
        holder = stack.enter_context(
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        )
        holder.stdout.readline()
        there = ("nsenter", f"--net=/proc/{holder.pid}/ns/net")
        # Over a bridge, so that a cut leaves both hosts' interfaces up, as a switch's failure does.
        ip("link add switch type bridge mcast_snooping 0")
        ip("link add near type veth peer name near-port")
        ip(f"link add far-port type veth peer name far netns {holder.pid}")
        for command in ("near-port master switch up", "far-port master switch up", "switch up"):
            ip(f"link set {command}")
        for name, address, host in (("near", "10.77.0.1", ()), ("far", "10.77.0.2", there)):
            ip(f"address add {address}/24 dev {name}", *host)
            ip(f"link set {name} up", *host)
            ip("link set lo up", *host)

        class Remote(Processes):
            def _spawn(self, command, log):
                return super()._spawn([*there, *command], log)

        log = Path(stack.enter_context(tempfile.TemporaryDirectory()), "log")
        graph = stack.enter_context(closing(Graph(log, None)))
        stack.enter_context(closing(graph.processes))
        remote = stack.enter_context(closing(Remote("pactref")))
        partner, nodes = Partner(graph), all_nodes(speed=0.03)
        graph.publisher(Bool, "confirm")
        for node in ("disfluency", "resolver"):
            remote.start(node, nodes.pop(node))
        graph.start(**nodes)
        graph.wait_ready(remote.running)
        partner.wait_for("idle")
        partner.ask("take the wibble, no, the green t")
        partner.wait_for("moving")

        ip("link set far-port nomaster")
        partner.confirm(True)
        partner.say("yes")
        partner.wait_for("halted")
        graph.pause(0.5)
        moves = len(partner.path)
        graph.pause(cut_seconds)
        ip("link set far-port master switch")
        graph.wait(lambda: partner.state == "idle" or len(partner.path) > moves, "the link", 90)
        assert not partner.lifted
        partner.wait_for("idle")
        graph.wait_ready(remote.running)
        assert partner.ask("take the red x") == "X"
        partner.wait_for("moving", "hovering")
        assert not partner.takes, "a yes from before the cut was acted on"
        print("recovered")


if __name__ == "__main__":
    main(float(sys.argv[1]))
