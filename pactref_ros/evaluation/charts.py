"""Line charts as SVG, for the page and for papers."""

import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import MaxNLocator

# Okabe and Ito's colours, each with its own marker so that lines differ in grey too.
_STYLES = (("#0072b2", "o"), ("#d55e00", "s"), ("#009e73", "^"), ("#cc79a7", "D"))
_LEGEND_HEIGHT = 0.45  # inches
_SETTINGS: Any = {
    "svg.hashsalt": "pactref",  # the same ids on every run
    "text.parse_math": False,  # a user's "$" is a dollar sign
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


@dataclass(frozen=True)
class Line:
    x: Sequence[float]
    y: Sequence[float]
    label: str = ""
    style: int | None = 0  # None: a faint line in the background
    dashed: bool = False
    spread: Sequence[float] = ()  # half the height of a band around it


def line_charts(
    panels: Mapping[str, Sequence[Line]], x_label: str, y_label: str, *, columns: int = 2
) -> bytes:
    """One panel for each title, with a common vertical axis and a common legend."""
    columns = min(columns, len(panels))
    rows = math.ceil(len(panels) / columns)
    width, height = (4.6, 3.2) if columns <= 2 else (2.5, 1.9)  # inches
    with matplotlib.rc_context(_SETTINGS):
        total = height * rows + _LEGEND_HEIGHT
        layout = ConstrainedLayoutEngine(rect=(0, 0.02, 1, 0.98 - _LEGEND_HEIGHT / total))
        figure = Figure(figsize=(width * columns, total), layout=layout)
        grid = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
        legend = {}
        for axes, (title, lines) in zip(grid, panels.items(), strict=False):
            for line in lines:
                colour, marker = ("#aaa", "") if line.style is None else _STYLES[line.style % 4]
                (legend[line.label],) = axes.plot(
                    line.x,
                    line.y,
                    "--" if line.dashed else "-",
                    color=colour,
                    marker="" if line.dashed else marker,
                    markersize=3,
                    linewidth=0.9 if line.dashed else 1.5,
                )
                if len(line.spread):
                    low, high = (
                        [y + sign * s for y, s in zip(line.y, line.spread, strict=True)]
                        for sign in (-1, 1)
                    )
                    axes.fill_between(line.x, low, high, color=colour, alpha=0.15, linewidth=0)
            axes.set_title(title, fontsize=10)
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        for axes in grid[len(panels) :]:
            axes.set_visible(False)
        figure.supxlabel(x_label, fontsize=10)
        figure.supylabel(y_label, fontsize=10)
        legend.pop("", None)
        figure.legend(legend.values(), list(legend), loc="upper center", ncols=3, frameon=False)
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return svg.getvalue()
