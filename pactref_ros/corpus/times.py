"""A column of times, as people and spreadsheets write them."""

import re
from collections.abc import Mapping

_NUMBER = re.compile(r"[+-]?(\d[\d.,]*|[.,]\d+)(e[+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")  # 1,234 is a thousand or so, or about one
_GROUP_SPACES = re.compile(r"(?<=\d)[\s'\u2019](?=\d{3}\b)")
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):([0-5]\d(?:[.,]\d+)?)")
_SECONDS_IN = {
    **dict.fromkeys(("ms", "msec", "msecs", "millisecond", "milliseconds"), 0.001),
    **dict.fromkeys(("", "s", "sec", "secs", "second", "seconds"), 1.0),
    **dict.fromkeys(("min", "mins", "minute", "minutes"), 60.0),
}


class TimeError(ValueError):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def read_times(
    cells: Mapping[int, str], *, unit: str, decimal: str, likely_decimal: str
) -> dict[int, float]:
    """Seconds by line. Plain numbers count in the heading's `unit`; h:mm:ss and m:ss are also read.

    Without `decimal`, the column's own values say which mark it is. Where they all could be either,
    only `likely_decimal` is accepted.
    """
    scale = _SECONDS_IN.get(unit.removeprefix("in ").strip(" ."))
    plain = {line: _GROUP_SPACES.sub("", text.lower()) for line, text in cells.items()}
    plain = {
        line: text.removesuffix("s").strip() if scale == 1 else text for line, text in plain.items()
    }
    numbers = {line: text for line, text in plain.items() if _NUMBER.fullmatch(text)}
    decimal = decimal or _decimal_mark(numbers, likely_decimal)
    group = re.escape("," if decimal == "." else ".")
    valid = re.compile(
        rf"[+-]?(\d*|\d{{1,3}}({group}\d{{3}})+)({re.escape(decimal)}\d*)?(e[+-]?\d\d?)?"
    )
    seconds = {}
    for line, text in plain.items():
        if clock := _CLOCK.fullmatch(text):
            hours, minutes, rest = (float(part.replace(",", ".")) for part in clock.groups("0"))
            seconds[line] = hours * 3600 + minutes * 60 + rest
        elif line not in numbers:
            raise TimeError(line, f"the time {cells[line]!r} is neither a number nor h:mm:ss")
        elif scale is None:
            raise TimeError(line, f"the time's unit {unit!r} is unknown: use s, ms or min")
        elif not valid.fullmatch(text):
            raise TimeError(
                line, f"the time {cells[line]!r} does not fit the decimal mark {decimal!r}"
            )
        else:
            seconds[line] = float(re.sub(group, "", text).replace(",", ".")) * scale
    return seconds


def _decimal_mark(numbers: Mapping[int, str], likely: str) -> str:
    for text in numbers.values():
        marks = re.findall("[.,]", text)
        if len(marks) > 1 and len(set(marks)) == 1:
            return "," if marks[0] == "." else "."
        if marks and not _GROUPED.fullmatch(text):
            return marks[-1]
    for line, text in numbers.items():
        if (grouped := _GROUPED.fullmatch(text)) and grouped[1] != likely:
            raise TimeError(
                line,
                f"in the time {text!r}, {grouped[1]!r} may mark decimals or thousands: "
                "give --decimal point or --decimal comma",
            )
    return "."
