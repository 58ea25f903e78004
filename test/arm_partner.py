"""A scripted partner at the simulated table, who talks to the real nodes and corrects the arm."""

import math
import random
from collections import deque

from rclpy.time import Time
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool, String

from pactref_ros.arm.commands import read_command
from pactref_ros.arm.settings import ArmSettings
from pactref_ros.arm.workspace import Workspace
from pactref_ros.nodes.qos import LATCHED
from pactref_ros.records import Pose
from pactref_ros.sim.table import PENTO_CV, Table
from pactref_ros.sim.world import CALIBRATION, Joints

CORRECTIONS = ("retarget", "put back", "stop", "refuse", "self-repair")
PLACES = ("", "", " and put it at the bottom left", " and put it at the bottom")
# On a busy machine a whole process can stall for longer than the watchdogs' defaults.
WATCHDOGS = ("resolver_timeout", "timeout", "gantry_timeout", "command_age")
PATIENT = {**dict.fromkeys(WATCHDOGS, 5.0), "sighting_age": 2.0}
QUICK = {"speed": 0.8, "grip_time": 0.03, **PATIENT}


def all_nodes(calibration="sim", **arm):
    return {
        "table": {},
        "detector": {"calibration": calibration, "timeout": 5.0},
        "disfluency": {"lang": "en"},
        "resolver": {"lang": "en", "remember": False, "scene_timeout": 5.0},
        "arm": {"calibration": calibration, **arm},
    }


def name(letter):
    return f"the {PENTO_CV[letter].colour} {letter.lower()}"


class Partner:
    """Knows the truth from a table of its own, which follows the same joint states."""

    def __init__(self, graph):
        self.graph, self.table = graph, Table()
        self.state, self.chosen = "", ""
        self.path, self.lifted, self.takes = [], [], []
        self._letters, self._reports = {}, deque(maxlen=100)
        self._scenes = graph.collect_records("scene", LATCHED)
        graph.subscribe(String, "arm/state", lambda m: setattr(self, "state", m.data), LATCHED)
        graph.subscribe(String, "arm/command", self._overhear)
        graph.subscribe(JointState, "joint_states", self._watch)

    def say(self, words):
        self.graph.send("text", words)

    def confirm(self, right):
        self.graph.send("confirm", Bool(data=right))

    def wait_for(self, *states):
        self.graph.wait(lambda: self.state.startswith(states), f"the arm to be {states}", 30)

    def wait_until_ready(self):
        self.wait_for("idle")
        values = self.graph.status_values
        self.graph.wait(lambda: values("resolver").get("pieces") == "12", "the resolver's scene")

    def stands_still(self):
        """Whether the next two joint states agree. A standing arm repeats them each second."""
        since = self.graph.node.get_clock().now()
        self._reports.clear()

        def later():
            return [m.position for m in self._reports if Time.from_msg(m.header.stamp) > since]

        self.graph.wait(lambda: len(later()) >= 2, "two joint states")
        return later()[0] == later()[1]

    def ask(self, words):
        """Returns the letter of the piece for which the arm sets off."""
        return self._after(lambda: self.say(words))

    def insist(self, letter):
        """Says no until the arm heads for that piece."""
        while self.chosen != letter:
            self._after(lambda: self.confirm(False))

    def pick(self, letter, decoy, correction, place="", delay=0.0):
        """Whether that piece, and no other, ends up where the dialogue sent it."""
        before = dict(self.table.pieces)
        if correction == "refuse":
            self.ask(f"take the {PENTO_CV[letter].colour} one{place}")
        elif correction == "self-repair":
            self.ask(f"take the {PENTO_CV[decoy].colour} uh no {name(letter)}{place}")
        elif correction == "stop":
            self.ask(f"take {name(letter)}{place}")
            self.graph.pause(delay)
            self.say("stop")
            self.wait_for("halted")
            self.say("go on")
            self.wait_for("moving", "hovering")
        else:
            self.ask(f"take {name(decoy)}{place}")
            if correction == "put back":
                self.insist(decoy)
                self.say("yes")
                self.graph.wait(lambda: self.table.carried, "the wrong piece to be lifted", 30)
            else:
                self.graph.pause(delay)
            self.ask(f"no, {name(letter)}")
        self.insist(letter)
        self.graph.wait(lambda: not self.table.carried, "the wrong piece to be put back", 30)
        self.lifted.clear()
        self.confirm(True)
        self.graph.waited(lambda: self.lifted and self.state == "idle", 30)
        others = (k for k in before if k != letter)
        return (
            self.lifted == [letter]
            and self.table.piece_at(*CALIBRATION.to_metres(*self.takes[-1].place)) == letter
            and all(_apart(before[k], self.table.pieces[k]) < 0.002 for k in others)
        )

    def picks(self, count, seed):
        """The kind of correction of each pick, and whether it ended well."""
        chance = random.Random(seed)
        self.wait_until_ready()
        for number in range(count):
            letter, decoy = chance.sample(sorted(PENTO_CV), 2)
            correction = CORRECTIONS[number % len(CORRECTIONS)]
            place, delay = chance.choice(PLACES), chance.uniform(0, 0.3)
            yield correction, self.pick(letter, decoy, correction, place, delay)

    def outside_the_limits(self):
        workspace = Workspace(ArmSettings())
        return [joints for joints in self.path if not workspace.allows(Pose(*joints[:4]))]

    def _after(self, act):
        self.chosen = ""
        act()
        self.graph.wait(lambda: self.chosen, "the arm to be sent to a piece", 30)
        return self.chosen

    def _overhear(self, message):
        command = read_command(message.data)
        if command.kind == "take":
            self.takes.append(command)
        if command.kind == "hover":
            self._letters |= {p.id: p.best_shape() for p in self._scenes[-1].pieces}
            self.chosen = self._letters[command.piece]
        del self._scenes[:-1]

    def _watch(self, message):
        self._reports.append(message)
        joints = Joints(*message.position[:4], message.position[4] > 0.5)
        if not self.path or joints != self.path[-1]:
            held = self.table.carried
            self.path.append(joints)
            self.table.drive(joints)
            if self.table.carried and not held:
                self.lifted.append(self.table.carried)


def _apart(a, b):
    return math.dist((a.x, a.y), (b.x, b.y))
