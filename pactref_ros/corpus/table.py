"""A user's table of referring expressions, as CSV or TSV."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from pactref_ros.corpus.own import Collected, Said, single_expression
from pactref_ros.corpus.times import TimeError, read_times
from pactref_ros.errors import UserError

COLUMNS = ("dialogue", "time", "speaker", "expression", "referent", "game", "shape", "colour")
_REQUIRED = ("expression", "referent")
_SPELLINGS = {"dialog": "dialogue", "color": "colour"}
_HEADING = re.compile(
    r"#?\s*(.*?)(?:[\s_]*[(\[](.*)[)\]]|[\s_](?:in\s)?(ms|msec|s|sec|seconds|min|id))?\s*[:*]?"
)
_TITLE_LINES = 50

Row = tuple[int, list[str]]  # the line on which it starts, and its cells


def read_table(path: Path, names: Mapping[str, str], decimal: str = "") -> Collected:
    """`names` gives the table's own heading for any of `COLUMNS`."""
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise UserError(f'{path}, line {line}: not UTF-8 text; save it as "CSV UTF-8"') from None
    delimiter, (start, header) = _find_header(path, text, names)
    places = _places(header, names)
    for column, found in places.items():
        if len(found) > 1:
            raise UserError(f"{path}, line {start}: two columns are called {column!r}")
    place = {column: found[0] for column, found in places.items()}
    if unknown := names.keys() - place.keys():
        raise UserError(f"{path}, line {start}: no column is called {names[min(unknown)]!r}")

    collected = Collected()
    rows: dict[int, dict[str, str]] = {}
    width = max(i for i, heading in enumerate(header) if heading) + 1
    for line, cells in _rows(path, text, delimiter, strict=True):
        if line <= start or _places(cells, names) == places:
            continue
        if any(cells[len(header) :]) or (place["referent"] == width - 1 and any(cells[width:])):
            raise UserError(
                f"{path}, line {line}: more cells than headings; "
                f"put quotes around a value that holds {delimiter!r}"
            )
        row = {column: cells[i] if i < len(cells) else "" for column, i in place.items()}
        if collected.accepts(row["expression"], row["referent"], f"{path}, line {line}"):
            for column in ("dialogue", "time"):
                if row.get(column) == "":
                    raise UserError(f"{path}, line {line}: the {column} is empty")
            rows[line] = row

    times = {line: float(n) for n, line in enumerate(rows)}
    if "time" in place:
        unit = _heading(header[place["time"]])[1]
        cells_by_line = {line: row["time"] for line, row in rows.items()}
        try:
            times = read_times(
                cells_by_line,
                unit=unit,
                decimal=decimal,
                likely_decimal="" if delimiter == ";" else ".",
            )
        except TimeError as error:
            raise UserError(f"{path}, line {error.line}: {error}") from None
    for line, row in rows.items():
        collected.said.append(
            Said(
                dialogue=row.get("dialogue", path.stem),
                speaker=row.get("speaker", ""),
                start=times[line],
                end=times[line],
                parsed=single_expression(row["expression"], row["referent"]),
                game=row.get("game", ""),
                shape=row.get("shape", ""),
                colour=row.get("colour", ""),
            )
        )
    return collected


def _find_header(path: Path, text: str, names: Mapping[str, str]) -> tuple[str, Row]:
    """The separator is the one that makes a row hold the needed headings."""
    nearest: tuple[int, Row] = (-1, (1, []))
    for delimiter in ",;\t|":
        for row in islice(_rows(path, text, delimiter, strict=False), _TITLE_LINES):
            places = _places(row[1], names)
            if all(column in places for column in _REQUIRED):
                return delimiter, row
            if (likeness := 100 * len(places) + len(row[1])) > nearest[0]:
                nearest = likeness, row
    line, cells = nearest[1]
    column = next(column for column in _REQUIRED if column not in _places(cells, names))
    raise UserError(
        f"{path}, line {line}: no column is called {names.get(column, column)!r} among "
        f"{cells[:12]}; rename one, or give --column {column}=HEADING"
    )


def _rows(path: Path, text: str, delimiter: str, *, strict: bool) -> Iterator[Row]:
    """Those that are not empty."""
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any(tidy := [" ".join(cell.split()) for cell in cells]):
                yield line, tidy
            line = reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"{path}, line {line}: unbalanced quotes, or not a table ({error})"
        ) from None


def _heading(cell: str) -> tuple[str, str]:
    """The name and the unit: "Time (ms)" gives "time" and "ms"."""
    match = _HEADING.fullmatch(cell.casefold())
    name, unit = (match[1], match[2] or match[3] or "") if match else (cell, "")
    return _SPELLINGS.get(name, name), unit


def _places(cells: list[str], names: Mapping[str, str]) -> dict[str, list[int]]:
    own = {heading.strip().casefold(): column for column, heading in names.items()}
    places: dict[str, list[int]] = {}
    for i, cell in enumerate(cells):
        name, unit = _heading(cell)
        if cell.casefold() in own:
            places.setdefault(own[cell.casefold()], []).append(i)
        elif name in COLUMNS and name not in names and (name, unit) != ("expression", "id"):
            places.setdefault(name, []).append(i)
    return places
