"""The candidates as ranked bars, which glide to each new word's scores."""

from collections.abc import Callable

from pactref_ros.gui.candidates import Candidates, CandidateView
from pactref_ros.gui.paint import CENTRE, PARTS, RIGHT, Canvas, QPointF, QRectF
from pactref_ros.gui.qt import QtCore, QtGui

_EASING = 0.45  # of the remaining way, each frame
_ROW = 1.55, 2.1  # the least and the greatest height in lines of text, like the sizes below
_LEGEND = 1.6
_ROOM_FOR_BALANCE = 28
_MOST_ROWS = 40


class BarsView(CandidateView):
    def __init__(self, on_pick: Callable[[str], None]) -> None:
        super().__init__(on_pick)
        self._goals: dict[str, tuple[float, float]] = {}  # rank and probability, by piece
        self._bars: dict[str, tuple[float, float]] = {}  # the same, on their way there

    def present(self, shown: Candidates) -> None:
        self.shown = shown
        ranked = sorted(shown.scores, key=shown.scores.__getitem__, reverse=True)[:_MOST_ROWS]
        self._goals = {name: (rank, shown.scores[name]) for rank, name in enumerate(ranked)}
        below = self._rows_that_fit()
        self._bars = {
            name: self._bars.get(name, (max(rank, below), 0.0) if self._bars else (rank, 0.0))
            for name, (rank, _) in self._goals.items()
        }
        self.update()

    def glide(self) -> None:
        """One frame of the motion. Bars at rest cost nothing."""
        if self._bars == self._goals:
            return
        for name, (rank, p) in self._bars.items():
            to_rank, to_p = self._goals[name]
            self._bars[name] = _eased(rank, to_rank, 0.04), _eased(p, to_p, 0.004)
        self.update()

    def rows(self) -> dict[str, QtCore.QRectF]:
        """Those in sight, from the top."""
        fitting = self._rows_that_fit()
        room = self.height() - _LEGEND * self.line
        height = min(room / min(fitting, len(self._bars) or 1), _ROW[1] * self.line)
        return {
            name: QRectF(4, rank * height, self.width() - 8, height)
            for name, (rank, _) in self._bars.items()
            if rank < fitting - 0.5
        }

    def piece_at(self, point: QtCore.QPointF) -> str | None:
        return next((name for name, row in self.rows().items() if row.contains(point)), None)

    def draw(self, canvas: Canvas) -> None:
        if not self._bars:
            canvas.write(QRectF(self.rect()), "No candidates", canvas.theme.muted, CENTRE)
            return
        rows = self.rows()
        parts = self._parts()
        nats = {n: [(part, self.shown.parts[part].get(n, 0.0)) for part in parts] for n in rows}
        reach = max(
            (sum(max(sign * v, 0) for _, v in own) for own in nats.values() for sign in (1, -1)),
            default=0,
        )
        for name in reversed(rows):
            self._draw_row(canvas, name, rows[name], nats[name], max(reach, 1))
        self._draw_legend(canvas, parts, len(self.shown.scores) - len(rows))

    def _rows_that_fit(self) -> int:
        return max(int((self.height() / self.line - _LEGEND) / _ROW[0]), 1)

    def _parts(self) -> list[str]:
        given = self.shown.parts
        return [part for part in PARTS if part in given] + [p for p in given if p not in PARTS]

    def _balance_width(self) -> float:
        wide = self.shown.parts and self.width() >= _ROOM_FOR_BALANCE * self.line
        return 0.24 * self.width() if wide else 0

    def _draw_row(
        self,
        canvas: Canvas,
        name: str,
        row: QtCore.QRectF,
        nats: list[tuple[str, float]],
        reach: float,
    ) -> None:
        theme, line, shown = canvas.theme, self.line, self.shown
        piece, mark = shown.piece(name), shown.marks.get(name)

        def column(left: float, width: float, height: float) -> QtCore.QRectF:
            return QRectF(left, row.center().y() - height / 2, width, height)

        canvas.fillRect(row, theme.ground)  # rows pass over each other as they glide
        if mark and mark != "rejected":
            canvas.box(row.adjusted(0, 1, 0, -1), theme.tint(theme.accent(mark), 0.13), 5)
        canvas.glyph(column(row.left() + 0.3 * line, 1.45 * line, row.height() - 6), piece)
        label = column(row.left() + 2.1 * line, min(7 * line, 0.3 * row.width()), line * 1.3)
        ink = theme.accent(mark) if mark else theme.ink
        sign = {"confirmed": "✓ ", "rejected": "✗ "}.get(mark or "", "")
        canvas.write(label, sign + shown.label(name), ink, bold=bool(mark))

        balance = self._balance_width()
        figure = column(row.right() - balance - 3.3 * line, 3 * line, line * 1.3)
        canvas.write(figure, _percent(shown.scores[name]), ink, RIGHT, bold=bool(mark))
        track = column(label.right() + 4, max(figure.left() - label.right() - 4, 0), 0.85 * line)
        canvas.box(track, theme.tint(theme.ink, 0.07), 2)
        length = track.width() * self._bars[name][1]
        in_favour = [(part, value) for part, value in nats if value > 0] or [("", 1.0)]
        _stack(canvas, track, track.left(), in_favour, length / sum(v for _, v in in_favour))

        if balance:
            scale = column(row.right() - balance + line / 2, balance - line, 0.5 * line)
            zero = scale.center().x()
            for side in (1, -1):
                own = [(part, value) for part, value in nats if side * value > 0]
                _stack(canvas, scale, zero, own, scale.width() / 2 / reach)
            canvas.stroke(theme.muted)
            canvas.drawLine(QPointF(zero, row.top() + 4), QPointF(zero, row.bottom() - 4))

    def _draw_legend(self, canvas: Canvas, parts: list[str], hidden: int) -> None:
        theme, line = canvas.theme, self.line
        rest = QRectF(10, self.height() - _LEGEND * line, self.width() - 20, _LEGEND * line)
        if balance := self._balance_width():
            axis = QRectF(self.width() - 4 - balance, rest.top(), balance, rest.height())
            canvas.write(axis, "against | for", theme.muted, CENTRE, size=0.85)
            rest.setRight(axis.left())
        for part in parts:
            key = QRectF(rest.left(), rest.center().y() - 0.3 * line, 0.6 * line, 0.6 * line)
            canvas.box(key, theme.accent(part), 2)
            rest.setLeft(key.right() + 0.25 * line)
            rest.setLeft(rest.left() + canvas.write(rest, part, theme.muted, size=0.85) + line / 2)
        if hidden and rest.width() > 4 * line:
            canvas.write(rest, f"+{hidden} more", theme.muted, RIGHT, size=0.85)

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        self._bars = dict(self._goals)


def _stack(
    canvas: Canvas,
    track: QtCore.QRectF,
    start: float,
    parts: list[tuple[str, float]],
    pixels_per_unit: float,
) -> None:
    for part, value in parts:
        width = value * pixels_per_unit
        segment = QRectF(start, track.top(), width, track.height()).normalized()
        canvas.fillRect(segment, canvas.theme.accent(part))
        start += width


def _eased(value: float, goal: float, close: float) -> float:
    return goal if abs(goal - value) < close else value + _EASING * (goal - value)


def _percent(p: float) -> str:
    return "<1%" if 0 < p < 0.005 else f"{p:.0%}"
