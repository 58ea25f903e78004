"""A gantry run by GRBL 1.1, moved by short jogs in machine coordinates."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager

from pactref_ros.arm.gantry import QUEUED, Gantry, distance, towards
from pactref_ros.arm.grbl_link import (
    JOG_CANCEL,
    RESET,
    STATUS,
    Configuration,
    Done,
    Failure,
    GrblLink,
    Status,
    Welcome,
)
from pactref_ros.arm.settings import ArmSettings
from pactref_ros.arm.workspace import Workspace
from pactref_ros.errors import UserError
from pactref_ros.records import Pose

CONNECTING, NOT_HOMED = "connecting to GRBL", "not homed"
_BOOT = 2.5  # seconds for a board that resets as the port opens; others are reset after them
_SETTLE = 0.2  # seconds after a welcome: a second one would put lines and answers out of step
_JOG = QUEUED / 5  # seconds
_POLL_MOVING, _POLL_STILL = 0.1, 0.2  # seconds: GRBL's documents advise 5 Hz, and allow 10
_SILENCE = 1.0  # seconds that an answer may take, by default
_HOMING = 120.0  # seconds, in which GRBL answers nothing


class GrblGantry(Gantry):
    def __init__(self, settings: ArmSettings, workspace: Workspace, now: float) -> None:
        super().__init__()
        self._settings, self._workspace = settings, workspace
        self.turns = settings.rotary
        self.version = ""
        self._patience = settings.gantry_timeout or _SILENCE
        self._link: GrblLink | None = None
        self._target: Pose | None = None
        self._planned: Pose | None = None  # where the jogs sent so far end
        self._speed = 0.0
        self._moving = self._braking = False
        self._connect(now)

    @property
    def still(self) -> bool:
        waiting = self._link and self._link.lines
        return not (self._target or self._moving or waiting)

    def update(self, now: float) -> None:
        self._now = now
        if link := self._link:
            with self._port():
                for event in link.read():
                    self._handle(link, event)
                self._watch(link)
                self._jog(link)

    def move(self, target: Pose, speed: float) -> None:
        self._target, self._speed = target, speed

    def halt(self) -> None:
        self._target = self._planned = None
        self._braking = self._moving
        if link := self._link:
            with self._port():
                if self.homing:
                    # Homing ignores a jog cancel and a feed hold.
                    self.homing = False
                    self._reset(link)
                elif self._moving:
                    link.signal(JOG_CANCEL)

    def switch_magnet(self, on: bool) -> None:
        super().switch_magnet(on)
        if link := self._link:
            full_power = link.configuration.settings.get(30, 1000)
            codes = {"coolant": ("M9", "M8"), "spindle": ("M5", f"M3 S{full_power:.0f}")}
            with self._port():
                self._send(link, codes[self._settings.magnet][on])

    def home(self, now: float) -> None:
        """Starts from a reset, which alone ends a critical alarm, and reads the settings anew."""
        if self.homing or self.problem == CONNECTING:
            raise UserError("GRBL is still being connected or homed")
        self._now = now
        if link := self._link:
            with self._port():
                self._reset(link)
        else:
            self._connect(now)
        self.homing = self._link is not None

    def close(self) -> None:
        self.halt()
        if self._link:
            self._link.close()
        self._link = None

    def _connect(self, now: float) -> None:
        self._link = GrblLink(self._settings.port, self._settings.baud)
        self.problem, self._greeted, self._was_reset = CONNECTING, False, False
        self._now = self._asked = now
        self._polled, self._unanswered = now, False

    def _reset(self, link: GrblLink) -> None:
        link.signal(RESET)
        self.problem, self._greeted, self._was_reset = CONNECTING, False, True
        self.magnet, self._asked = False, self._now

    def _send(self, link: GrblLink, line: str) -> None:
        self._asked = self._now
        link.send(line)

    def _handle(self, link: GrblLink, event: Welcome | Done | Failure | Status) -> None:
        if isinstance(event, Welcome):
            self._greet(event.version)
        elif not self._greeted:
            return  # left over from before the reset
        elif isinstance(event, Failure):
            self._fail(event.cause)
        elif isinstance(event, Status):
            self._note(link, event)
        elif event.line == "$N":
            self._introduced(link)
        elif event.line == "$H":
            self.homing, self.problem, self.position = False, "", None
            self._unanswered = False
        elif self._braking:
            # This jog was still on the wire when the cancel overtook it.
            link.signal(JOG_CANCEL)

    def _greet(self, version: str) -> None:
        self.version, self.magnet = version, False
        self._moving = self._braking = self._unanswered = False
        if self.problem != CONNECTING:
            self._fail("GRBL was reset")
        self._greeted, self._asked = True, self._now
        if not version.startswith("1.1"):
            self._fail(f"the board runs GRBL {version}, and jogging needs 1.1")

    def _introduced(self, link: GrblLink) -> None:
        if misfit := _misfit(link.configuration, self._settings, self._workspace):
            self._fail(misfit)
            return
        self.problem = NOT_HOMED
        if self.homing:
            self._send(link, "$H")

    def _note(self, link: GrblLink, status: Status) -> None:
        self._unanswered = False
        if status.state == "Idle" and not link.lines:
            self._moving = self._braking = False
            if self._planned == self._target:
                self._target = self._planned = None
        elif status.state == "Jog" and self._braking:
            link.signal(JOG_CANCEL)
        elif status.state not in ("Idle", "Jog"):
            self._moving = self._braking = False
            if not self.problem:
                self._fail(f"GRBL is in the state {status.state}")
        if self.problem or status.position is None:
            return
        x, y, z, *rotary = status.position
        if self.turns and not rotary:
            self._fail("`rotary` is set, but GRBL reports no A axis")
            return
        yaw = math.radians(rotary[0]) if self.turns else 0.0
        self.position = Pose(x / 1000, y / 1000, z / 1000, yaw)

    def _watch(self, link: GrblLink) -> None:
        waited = self._now - self._asked
        if not self._greeted:
            if waited > _BOOT and self._was_reset:
                self._drop(f"no GRBL answers on {self._settings.port}; check `port` and `baud`")
            elif waited > _BOOT:
                self._reset(link)
        elif self.problem == CONNECTING and not link.lines:
            if waited > _SETTLE:
                for query in ("$$", "$I", "$N"):
                    self._send(link, query)
        elif link.lines and link.lines[0] == "$H":
            if waited > _HOMING:
                self._drop("homing does not end")
        elif link.lines and waited > self._patience:
            self._drop("GRBL does not answer")
        elif self.problem and not self._moving:
            self._unanswered = False  # after a critical alarm it answers nothing
        elif self._unanswered:
            if self._now - self._polled > self._patience:
                self._drop("GRBL does not answer")
        elif self._now - self._polled >= (_POLL_MOVING if self._moving else _POLL_STILL):
            link.signal(STATUS)
            self._polled, self._unanswered = self._now, True

    def _jog(self, link: GrblLink) -> None:
        here, target = self.position, self._target
        if self.problem or self._braking or link.lines or not (here and target):
            return
        start = self._planned or here
        end = towards(start, target, self._speed * _JOG)
        if self._planned == target or distance(here, end) > self._speed * QUEUED:
            return
        words = {"X": 1000 * end.x, "Y": 1000 * end.y, "Z": 1000 * end.z}
        way = [1000 * (end.x - start.x), 1000 * (end.y - start.y), 1000 * (end.z - start.z)]
        if self.turns:
            words["A"] = math.degrees(end.yaw)
            way.append(math.degrees(end.yaw - start.yaw))
        # GRBL's feed runs along all axes together, with degrees counted as millimetres.
        length = distance(start, end)
        words["F"] = 60 * self._speed * (math.hypot(*way) / length if length else 1000)
        self._planned, self._moving = end, True
        self._send(link, "$J=G53 G21 G90 " + " ".join(f"{k}{v:.3f}" for k, v in words.items()))

    def _fail(self, cause: str) -> None:
        """The first cause is the one that helps; the others follow from it."""
        if self.problem in ("", CONNECTING, NOT_HOMED):
            self.problem = cause
        self.homing = False
        self.halt()

    def _drop(self, cause: str) -> None:
        self._fail(cause)
        self.close()
        self._moving = False

    @contextmanager
    def _port(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            link, self._link = self._link, None
            if link:
                link.close()
            self._drop(f"lost {self._settings.port}: {error}")


def _misfit(board: Configuration, settings: ArmSettings, workspace: Workspace) -> str:
    """Why this board must not be moved over this table."""
    if not board.settings.get(22):
        return "homing is switched off in GRBL: fit limit switches, and set $22=1"
    if settings.magnet == "spindle" and board.settings.get(32):
        return "GRBL's laser mode would switch the magnet off between moves: set $32=0"
    for line in board.startup_lines:
        if re.search(r"[XYZA]|G28|G30|M0?[3478]", line):
            return f"GRBL would run the start-up line {line} after homing: clear it with $N0= $N1="
    for axis, name in enumerate("xyz"):
        travel = board.settings.get(130 + axis, 0.0) / 1000
        # Machine coordinates are negative, unless a build option puts 0 at a switch at the low end.
        positive = "Z" in board.options and int(board.settings.get(23, 0)) >> axis & 1
        least, most = (0.0, travel) if positive else (-travel, 0.0)
        low, high = getattr(workspace.low, name), getattr(workspace.high, name)
        if low < least or high > most:
            return (
                f"the table needs {name} from {low:.3f} to {high:.3f} m, but the machine goes from "
                f"{least:.3f} to {most:.3f}: calibrate in machine coordinates, or narrow the limits"
            )
    return ""
