"""GRBL 1.1's serial protocol: one line at a time, each answered by `ok` or `error:`."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

import serial

from pactref_ros.errors import UserError

STATUS, JOG_CANCEL, RESET = b"?", b"\x85", b"\x18"  # acted on at once, and never answered by `ok`
_WRITE_TIMEOUT = 1.0  # seconds; with 0, pyserial would spin for ever on a full buffer
_LONGEST_LINE = 256  # bytes
_INCH = 25.4  # millimetres
_NUMBERS = r"-?\d+(?:\.\d+)?(?:,-?\d+(?:\.\d+)?){2,}"
_CAUSES = {
    "error:5": "homing is switched off ($22)",
    "error:8": "it is held, locked, or its safety door is open",
    "error:9": "it is locked by an alarm or a jog",
    "error:13": "the safety door is open",
    "error:15": "a jog went beyond its travel",
    "ALARM:1": "a limit switch was hit",
    "ALARM:2": "a move went beyond its travel",
    "ALARM:3": "it was reset while moving",
    "ALARM:6": "homing was interrupted",
    "ALARM:7": "the safety door opened during homing",
    "ALARM:8": "homing could not get clear of a limit switch",
    "ALARM:9": "homing found no limit switch",
}


@dataclass(frozen=True)
class Welcome:
    version: str


@dataclass(frozen=True)
class Done:
    line: str


@dataclass(frozen=True)
class Failure:
    cause: str


@dataclass(frozen=True)
class Status:
    state: str
    position: tuple[float, ...] | None  # the machine's: millimetres, and degrees for an A axis


@dataclass
class Configuration:
    """What the board has told about itself."""

    settings: dict[int, float] = field(default_factory=dict)
    startup_lines: list[str] = field(default_factory=list)
    options: str = ""


class GrblLink:
    """Opening the port resets most boards. A lost port raises OSError."""

    def __init__(self, port: str, baud: int) -> None:
        if not port:
            raise UserError("the grbl arm needs `port`, such as /dev/ttyUSB0")
        try:
            self._port = serial.Serial(
                port, baud, timeout=0, write_timeout=_WRITE_TIMEOUT, exclusive=True
            )
        except (OSError, ValueError) as error:
            raise UserError(
                f"cannot open {port}: {error}; check the cable, that no other program has the "
                "port, and that you are in its group (often dialout)"
            ) from None
        self.configuration = Configuration()
        self.lines: deque[str] = deque()  # the first has been sent, and awaits its answer
        self._received = b""
        self._offset: tuple[float, ...] | None = None

    def send(self, line: str) -> None:
        self.lines.append(line)
        if len(self.lines) == 1:
            self._write_line()

    def signal(self, character: bytes) -> None:
        self._port.write(character)

    def read(self) -> Iterator[Welcome | Done | Failure | Status]:
        *lines, rest = (self._received + self._port.read(4096)).split(b"\n")
        self._received = rest[-_LONGEST_LINE:]
        for line in lines:
            if event := self._understand(line.decode("ascii", "replace").strip()):
                yield event

    def close(self) -> None:
        self._port.close()

    def _write_line(self) -> None:
        self._port.write(self.lines[0].encode("ascii") + b"\n")

    def _understand(self, line: str) -> Welcome | Done | Failure | Status | None:
        if line == "ok" and self.lines:
            done = self.lines.popleft()
            if self.lines:
                self._write_line()
            return Done(done)
        if line.startswith(("error:", "ALARM:")):
            self.lines.clear()
            return Failure(
                f"GRBL reports {line}" + (f", {_CAUSES[line]}" if line in _CAUSES else "")
            )
        if line.startswith("<") and line.endswith(">"):
            return self._status(line)
        if found := re.search(r"Grbl\S* (\d+\.\d+\w*)", line):
            self.lines.clear()
            self.configuration, self._offset = Configuration(), None
            return Welcome(found[1])
        if found := re.fullmatch(r"\$(\d+)=(-?\d+(?:\.\d+)?)", line):
            self.configuration.settings[int(found[1])] = float(found[2])
        elif found := re.fullmatch(r"\$N\d=(.+)", line):
            self.configuration.startup_lines.append(found[1])
        elif found := re.match(r"\[OPT:([^,\]]*)", line):
            self.configuration.options = found[1]
        return None

    def _status(self, line: str) -> Status:
        unit = _INCH if self.configuration.settings.get(13) else 1.0
        fields = {
            name: tuple(
                float(number) * (unit if axis < 3 else 1.0)
                for axis, number in enumerate(numbers.split(","))
            )
            for name, numbers in re.findall(rf"\|(MPos|WPos|WCO):({_NUMBERS})(?=[|>])", line)
        }
        self._offset = fields.get("WCO", self._offset)
        position = fields.get("MPos")
        if "WPos" in fields and self._offset:
            position = tuple(a + b for a, b in zip(fields["WPos"], self._offset, strict=False))
        return Status(re.split(r"[|:,>]", line[1:])[0], position)
