"""A pseudo-terminal that answers as GRBL 1.1's interface and jogging documents describe."""

import math
import os
import re
import select
import threading
import time
import tty
from collections import deque
from contextlib import contextmanager

from arm_rig import own_calibration

from pactref_ros.sim.world import CALIBRATION, Joints

# Metres from the simulated table's frame to the machine's, whose coordinates are negative.
SHIFT = (-0.49, -0.37, -0.08)
BOOT, HOMING, BRAKING = 0.1, 0.4, 0.02  # seconds
PLANNER_BLOCKS = 15


class Board:
    def __init__(self, settings=None, *, axes="XYZ", version="1.1h", resets_on_open=True):
        self._master, slave = os.openpty()
        tty.setraw(slave)
        self.port = os.ttyname(slave)
        os.close(slave)
        self._poll = select.poll()
        self._poll.register(self._master, select.POLLIN)
        self.settings = {10: 1, 13: 0, 20: 1, 22: 1, 23: 0, 30: 1000, 32: 0}
        self.settings |= {130: 500, 131: 380, 132: 80, **(settings or {})}
        self.axes, self.version, self.resets_on_open = axes, version, resets_on_open
        self.options, self.startup, self.shift = "V", "", SHIFT
        self.position = [-200.0, -100.0, -20.0, 0.0][: len(axes)]
        self.offset = [-100.0, -50.0, -25.0, 0.0][: len(axes)]
        self.state, self.magnet = "Alarm", False
        self.lines, self.errors, self.cancels = [], [], []
        self.planner = deque()  # of a target and a feed
        self.most_queued = 0.0  # seconds
        self.frozen = self.homing_fails = False
        self.next_error = None
        self._open = self._critical = self._booting = False
        self._buffer, self._reports = b"", 0
        self._timer = None  # seconds left, and what happens then

    @classmethod
    def over_the_simulated_table(cls):
        """Built with its origin at the switches, so that x and y are the simulated table's."""
        board = cls({23: 3})
        board.options, board.shift = "VZ", (0.0, 0.0, SHIFT[2])
        return board

    def calibration(self, folder):
        dx, dy, surface = self.shift
        corners = tuple((x + dx, y + dy) for x, y in CALIBRATION.table)
        return own_calibration(folder, table=corners, points=corners, surface=surface)

    @property
    def joints(self):
        x, y, z = (mm / 1000 - shift for mm, shift in zip(self.position, self.shift, strict=False))
        return Joints(x, y, z, math.radians(sum(self.position[3:])), self.magnet)

    def step(self, seconds, wait=0.0):
        if self._master is None or self.frozen:
            return
        self._move(seconds)
        if self._timer:
            left, then = self._timer
            self._timer = (left - seconds, then) if left > seconds else None
            if self._timer is None:
                then()
        flags = sum(flag for _, flag in self._poll.poll(1000 * wait))
        is_open, was_open = not flags & select.POLLHUP, self._open
        self._open = is_open
        if is_open and not was_open and self.resets_on_open:
            self.power_cycle()
        if flags & select.POLLIN:
            for byte in os.read(self._master, 4096):
                self._receive(bytes([byte]))
        elif not is_open:
            time.sleep(wait)
        while b"\n" in self._buffer and not (self._timer or self._critical):
            if len(self.planner) == PLANNER_BLOCKS:
                break
            line, self._buffer = self._buffer.split(b"\n", 1)
            self.lines.append(line.decode())
            self._answer(self._execute(line.decode().replace(" ", "")))

    @contextmanager
    def running(self):
        """In real time, for a node in another process."""
        ending = threading.Event()

        def run():
            before = time.monotonic()
            while not ending.is_set():
                now = time.monotonic()
                self.step(now - before, wait=0.02)
                before = now

        thread = threading.Thread(target=run)
        thread.start()
        try:
            yield self
        finally:
            ending.set()
            thread.join()
            self.unplug()

    def power_cycle(self):
        self.planner.clear()
        self.state, self.magnet = "Alarm" if self.settings[22] else "Idle", False
        self._timer, self._booting = (BOOT, self._welcome), True

    def hit_limit_switch(self):
        self.planner.clear()
        self.state, self.magnet, self._critical = "Alarm", False, True
        self.say("ALARM:1", "[MSG:Reset to continue]")

    def open_door(self):
        self.planner.clear()
        self.state, self.magnet = "Door:1", False
        self.say("[MSG:Check Door]")

    def unplug(self):
        if self._master is not None:
            os.close(self._master)
        self._master = None

    def say(self, *lines):
        if self._open:
            os.write(self._master, "".join(f"{line}\r\n" for line in lines).encode("latin-1"))

    def _welcome(self):
        self._buffer, self._reports, self._critical, self._booting = b"", 0, False, False
        self.say("", f"Grbl {self.version} ['$' for help]")
        if self.state == "Alarm":
            self.say("[MSG:'$H'|'$X' to unlock]")

    def _receive(self, byte):
        if byte == b"\x18":
            if self.state in ("Jog", "Home"):
                self.say("ALARM:6" if self.state == "Home" else "ALARM:3")
                self.state = "Alarm"
            self.planner.clear()
            self.state = "Alarm" if self.state == "Alarm" else "Idle"
            self.magnet, self._timer = False, None
            self._welcome()
        elif byte == b"\x85":
            self.cancels.append(time.monotonic())
            if self.state == "Jog" and not self._timer:
                self._timer = (BRAKING, self._stand)
        elif byte != b"?":
            self._buffer += byte
        elif self.state != "Home" and not (self._critical or self._booting):
            self._report()

    def _report(self):
        def listed(values):
            unit, digits = (25.4, 4) if self.settings[13] else (1, 3)
            return ",".join(f"{value / unit:.{digits}f}" for value in values)

        work = [a - b for a, b in zip(self.position, self.offset, strict=True)]
        place = f"MPos:{listed(self.position)}" if self.settings[10] & 1 else f"WPos:{listed(work)}"
        offset = "" if self._reports % 10 else f"|WCO:{listed(self.offset)}"
        self._reports += 1
        self.say(f"<{self.state}|{place}|FS:0,0{offset}>")

    def _answer(self, error):
        if error:
            self.errors.append(error)
            self.say(f"error:{error}")
        elif self.state != "Home":
            self.say("ok")

    def _execute(self, line):
        if self.next_error:
            error, self.next_error = self.next_error, None
            return error
        if line.startswith("$J="):
            return self._jog(line[3:]) if self.state in ("Idle", "Jog") else 8
        if line == "$$":
            self.say(*(f"${number}={value}" for number, value in self.settings.items()))
        elif line == "$I":
            self.say(f"[VER:{self.version}.20190825:]", f"[OPT:{self.options},15,128]")
        elif line == "$N":
            self.say(f"$N0={self.startup}", "$N1=")
        elif line == "$H":
            self.state, self._timer = "Home", (HOMING, self._homed)
        elif self.state in ("Alarm", "Jog"):
            return 9
        elif re.fullmatch(r"M[589]|M3S\d+", line):
            self.magnet = line[1] in "38"
        else:
            return 20
        return None

    def _jog(self, block):
        found = re.fullmatch(
            r"G53G21G90" + "".join(rf"{a}(-?[\d.]+)" for a in self.axes + "F"), block
        )
        if not found:
            return 16
        *target, feed = map(float, found.groups())
        if not all(0 <= target[k] * self._sign(k) <= self.settings[130 + k] for k in range(3)):
            return 15
        self.planner.append((target, feed))
        self.state = "Jog"
        starts = [self.position, *(end for end, _ in self.planner)]
        blocks = zip(starts, self.planner, strict=False)
        queued = sum(60 * math.dist(start, end) / feed for start, (end, feed) in blocks)
        self.most_queued = max(self.most_queued, queued)
        return None

    def _move(self, seconds):
        while self.planner and seconds > 0:
            target, feed = self.planner[0]
            needed = 60 * math.dist(self.position, target) / feed
            share = 1.0 if needed <= seconds else seconds / needed
            self.position = [
                a + share * (b - a) for a, b in zip(self.position, target, strict=True)
            ]
            seconds -= needed
            if share == 1:
                self.planner.popleft()
        if self.state == "Jog" and not self.planner and not self._timer:
            self.state = "Idle"

    def _sign(self, axis):
        return 1.0 if "Z" in self.options and self.settings[23] >> axis & 1 else -1.0

    def _stand(self):
        self.planner.clear()
        self.state = "Idle"

    def _homed(self):
        if self.homing_fails:
            self.state = "Alarm"
            self.say("ALARM:9", "ok")
            self._welcome()
        else:
            self.position = [*map(self._sign, range(3)), 0.0][: len(self.axes)]
            self.state = "Idle"
            self.say("ok")
