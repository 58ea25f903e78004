"""A report is a list of sections, and is written as text, HTML, JSON and CSV."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2
import msgspec

from pactref_ros import __version__
from pactref_ros.errors import UserError
from pactref_ros.evaluation.outcomes import Run
from pactref_ros.spreadsheet import write_csv

FORMAT = 1
_JSON, _HTML = "report.json", "report.html"
_RUN_FIELDS = ("corpus", "protocol", "split", "method")
_OUTCOME_FIELDS = (
    "dialogue", "reference", "time", "speaker", "before", "text", "piece", "chosen", "right",
    "probability", "action", "mention",
)  # fmt: skip

Cell = str | int | float | None


@dataclass(frozen=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    name: str = ""  # with one, it is also written as <name>.csv
    printed: bool = False  # it also goes to the terminal
    folded: bool = False  # long: the page shows it on request
    shaded: bool = False  # counts, coloured by their share of the row
    digits: int = 1

    def shown(self, cell: Cell) -> str:
        if isinstance(cell, float):
            return f"{cell:.{self.digits}f}"
        return "" if cell is None else str(cell)

    @property
    def numeric(self) -> list[bool]:
        return [
            any(isinstance(row[i], int | float) for row in self.rows)
            for i in range(len(self.header))
        ]


@dataclass(frozen=True)
class Chart:
    caption: str
    name: str  # it is also written as <name>.svg
    svg: bytes


@dataclass(frozen=True)
class Section:
    title: str
    text: str
    blocks: Sequence[Table | Chart]


def as_text(table: Table) -> str:
    lines = [list(table.header), *([table.shown(cell) for cell in row] for row in table.rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    aligned = (
        "  ".join(
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(line, widths, table.numeric, strict=True)
        ).rstrip()
        for line in lines
    )
    return "\n".join([table.caption, *aligned])


class _Earlier(msgspec.Struct):
    pactref: str
    files: list[str]


def earlier_files(folder: Path) -> list[Path]:
    """What a new report replaces. A folder with other files and no report is refused."""
    if not folder.exists() or not any(folder.iterdir()):
        return []
    try:
        names = msgspec.json.decode((folder / _JSON).read_bytes(), type=_Earlier).files
    except (OSError, msgspec.MsgspecError):
        raise UserError(f"{folder} holds other files than a report: give -o a new folder") from None
    return [path for path in folder.iterdir() if path.name in names]


def summary(run: Run) -> dict[str, Cell]:
    low, high = run.interval
    names = {name: getattr(run, name) for name in _RUN_FIELDS}
    return {
        **names,
        "references": run.references,
        "accuracy": run.accuracy,
        "low": low,
        "high": high,
    }


def write(folder: Path, sections: Sequence[Section], runs: Sequence[Run], command: str) -> Path:
    """Returns the page's path."""
    page = _page(sections, command)
    blocks = [block for section in sections for block in section.blocks]
    tables = {f"{_slug(b.name)}.csv": b for b in blocks if isinstance(b, Table) and b.name}
    charts = {f"{_slug(b.name)}.svg": b for b in blocks if isinstance(b, Chart)}
    summaries = [summary(run) for run in runs]
    everything = {
        "format": FORMAT,
        "pactref": __version__,
        "command": command,
        "files": [_HTML, "accuracy.csv", "outcomes.csv", *tables, *charts],
        "runs": [
            {**figures, "dialogues": run.counts(), "outcomes": run.outcomes}
            for run, figures in zip(runs, summaries, strict=True)
        ],
        "tables": {
            table.name: [dict(zip(table.header, row, strict=True)) for row in table.rows]
            for table in tables.values()
        },
    }
    for path in earlier_files(folder):
        path.unlink()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _JSON).write_bytes(msgspec.json.encode(everything))
    (folder / _HTML).write_text(page, "utf-8")
    write_csv(folder / "accuracy.csv", list(summaries[0]), (list(s.values()) for s in summaries))
    write_csv(
        folder / "outcomes.csv",
        _RUN_FIELDS + _OUTCOME_FIELDS,
        (
            [getattr(run, f) for f in _RUN_FIELDS] + [getattr(outcome, f) for f in _OUTCOME_FIELDS]
            for run in runs
            for outcome in run.outcomes
        ),
    )
    for name, table in tables.items():
        write_csv(folder / name, table.header, table.rows)
    for name, chart in charts.items():
        (folder / name).write_bytes(chart.svg)
    return folder / _HTML


def _slug(name: str) -> str:
    return re.sub(r"\W+", "-", name.lower()).strip("-")


def _page(sections: Sequence[Section], command: str) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    template = environment.get_template("report.html.j2")
    return template.render(sections=sections, command=command, version=__version__)
