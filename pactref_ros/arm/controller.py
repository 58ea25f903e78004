"""The arm's state machine: scenes, stops and commands in; moves of a gantry out.

`now` is a steady clock's time. A message's `age` is how far its stamp lies behind the clock that
its sender uses, so that a jump of that clock neither revives a command nor blinds a watchdog.
"""

import logging
import math
from collections import deque
from collections.abc import Callable

from msgspec.structs import replace

from pactref_ros.arm.commands import Command
from pactref_ros.arm.errand import Errand, Phase
from pactref_ros.arm.gantry import Gantry
from pactref_ros.arm.interlocks import CAMERA, RESOLVER, Interlocks
from pactref_ros.arm.motion import Motion
from pactref_ros.arm.settings import ArmSettings
from pactref_ros.arm.workspace import Workspace
from pactref_ros.errors import UserError
from pactref_ros.records import Scene

_log = logging.getLogger(__name__)

_LINGER = 1.0  # seconds between a cancel and going to park, in which the next guess may come
_MOST_WAITING = 8
_REMEMBERED = 1000  # finished takes: far more than fit into the life of a command


class Arm:
    def __init__(self, gantry: Gantry, workspace: Workspace, settings: ArmSettings) -> None:
        self.gantry, self._settings, self._started = gantry, settings, math.inf
        self._motion = Motion(gantry, workspace, settings.top_speed)
        self._locks = Interlocks(settings)
        self._errand: Errand | None = None
        self._waiting: list[Command] = []
        self._finished: deque[str] = deque(maxlen=_REMEMBERED)
        self._latest = -math.inf  # the stamp of the newest order or cancel
        self._scene: tuple[Scene, float] | None = None
        self._park_at: float | None = -math.inf  # None once parked
        self._halted = ""
        self.on_failed_take: Callable[[str], object] = lambda piece: None

    @property
    def state(self) -> str:
        """idle, moving, hovering, taking, returning, homing, or `halted: ` and the reason."""
        if self.gantry.homing:
            return "homing"
        if self._halted:
            return f"halted: {self._halted}"
        if self._errand:
            return self._errand.state
        return "idle" if self.gantry.still else "moving"

    @property
    def busy(self) -> bool:
        """Whether it needs frequent ticks."""
        working = self._errand and not (self._halted or self._errand.resting)
        return bool(working) or not self.gantry.still

    def activate(self, now: float) -> None:
        self._started = now
        self.tick(now)

    def deactivate(self, now: float) -> None:
        """No ticks will come for a while."""
        self._motion.halt()
        self._break_off("the arm node was deactivated", now)

    def stop(self, on: bool, now: float) -> None:
        if on:
            self._motion.halt()
            self._locks.stopped = True
        else:
            self._locks.release(now)
        self.tick(now)

    def home(self, now: float) -> None:
        if not self.gantry.problem:
            raise UserError("the arm is homed already")
        if danger := self._locks.danger(now):
            raise UserError(f"cannot home: {danger}")
        self.gantry.home(now)
        self.tick(now)

    def heard(self, node: str, now: float) -> None:
        """A watched node is running."""
        self._locks.heard(f"the {node} node", now)

    def see(self, scene: Scene, now: float, age: float = 0.0) -> None:
        self._locks.camera_fault = self._fault_of(scene, age)
        if not self._locks.camera_fault:
            when = now - max(age, 0.0)
            self._scene = (scene, when)
            self._locks.heard(CAMERA, when)
            self._locks.see_hand(scene.hand, now)
            if self._errand:
                self._errand.see(scene, when)
        self.tick(now)

    def command(self, command: Command, now: float, age: float = 0.0) -> None:
        """Raises UserError with the reason for a refusal."""
        try:
            if command.kind == "cancel":
                self._cancel(command, now)
            elif abs(age) > self._settings.command_age:
                raise UserError(f"refused a command {_stamped(age)}")
            elif command.kind == "alive":
                self._locks.heard(RESOLVER, now - max(age, 0.0))
                self._locks.remind(command.stopped, now)
            else:
                self._accept(command, now, age)
        finally:
            self.tick(now)

    def tick(self, now: float) -> None:
        gantry, locks = self.gantry, self._locks
        danger, silence = locks.danger(now), locks.silence(now)
        if danger and (gantry.homing or not self._halted):
            self._motion.halt()
        gantry.update(now)
        if gantry.problem:
            self._abandon(gantry.problem, now)
            self._errand = None  # homing drops whatever it holds
            locks.unreleased = "homed, and waiting to be released"
        elif silence and not locks.unreleased:
            self._break_off(silence, now)
        was_halted, self._halted = self._halted, gantry.problem or danger or locks.unreleased
        if not self._halted:
            self._work(now)
            return
        if not was_halted:
            self._motion.halt()
        if self._errand:
            self._errand.interrupt()

    def _fault_of(self, scene: Scene, age: float) -> str:
        frame = self._motion.workspace.calibration.frame
        if scene.seq is not None:
            return "the scenes come from a bag"
        if abs(age) > self._settings.timeout:
            return f"the camera is silent, or its clock is {'behind' if age > 0 else 'ahead'}"
        if scene.frame != frame:
            return f"the scenes are not calibrated to the frame {frame}"
        return ""

    def _accept(self, order: Command, now: float, age: float) -> None:
        if now - age < self._started:
            raise UserError("refused a command from before the arm was started")
        if self._overtaken(order, by=self._latest):
            raise UserError("refused a command that a newer one has overtaken")
        if reason := self.gantry.problem or self._locks.unreleased:
            raise UserError(f"refused a command: {reason}")
        self._latest, errand = order.time, self._errand
        if order.id in self._finished:
            return
        if errand and errand.order.id == order.id and not errand.cancelled:
            errand.revise(order, now)
            return
        waiting = [w for w in self._waiting if w.kind == "take"]
        if all(w.id != order.id for w in waiting):
            if len(waiting) >= _MOST_WAITING:
                raise UserError(f"refused a command: {_MOST_WAITING} takes are waiting")
            self._waiting = [*waiting, order]
        elif order.kind == "take":
            self._waiting = [
                replace(w, place=order.place) if w.id == order.id else w for w in self._waiting
            ]
        if errand and errand.order.kind == "hover":
            self._errand = None

    def _cancel(self, cancel: Command, now: float) -> None:
        """However late it comes, it still holds against an order that was sent before it."""

        def hits(order: Command) -> bool:
            return order.id == cancel.id and not self._overtaken(cancel, by=order.time)

        errand = self._errand
        if errand and hits(errand.order) and not errand.cancelled:
            self._motion.halt()
            self._give_up(errand, now)
        self._waiting = [order for order in self._waiting if not hits(order)]
        self._latest = max(self._latest, cancel.time)

    def _overtaken(self, command: Command, by: float) -> bool:
        # A step back by more than a command's life is a jump of the clock.
        return 0 < by - command.time <= 2 * self._settings.command_age

    def _break_off(self, reason: str, now: float) -> None:
        """Hardware that was at work must not surprise whoever comes to see what is wrong."""
        if self._settings.hardware and (self._errand or self._park_at is not None):
            self._locks.unreleased = f"waiting to be released, after this: {reason}"
        self._abandon(reason, now)

    def _abandon(self, reason: str, now: float) -> None:
        self._waiting.clear()
        if self._errand and not self._errand.cancelled:
            self._report_failure(self._errand.order, reason)
            self._give_up(self._errand, now)

    def _report_failure(self, order: Command, reason: str) -> None:
        _log.warning("gave up piece %s: %s", order.piece, reason)
        if order.kind == "take":
            self.on_failed_take(order.piece)

    def _give_up(self, errand: Errand, now: float) -> None:
        if errand.phase is Phase.LET_GO:
            return
        errand.cancel()
        if not errand.holding:
            self._errand, self._park_at = None, now + _LINGER

    def _work(self, now: float) -> None:
        if self._errand is None and self._waiting:
            self._errand = Errand(self._waiting.pop(0), self._motion, self._settings)
            if self._scene:
                self._errand.see(*self._scene)
        errand = self._errand
        if errand is None:
            due = self._park_at is not None and now >= self._park_at
            if due and self._motion.go(self._motion.workspace.park):
                self._park_at = None
            return
        try:
            errand.advance(now)
        except UserError as error:
            self._report_failure(errand.order, str(error))
            self._motion.halt()
            self._give_up(errand, now)
        if errand is self._errand and errand.phase is Phase.DONE:
            if not errand.cancelled:
                self._finished.append(errand.order.id)
            self._errand, self._park_at = None, now
            self._work(now)


def _stamped(age: float) -> str:
    return f"that is {age:.1f} s old" if age > 0 else f"stamped {-age:.1f} s ahead of this clock"
