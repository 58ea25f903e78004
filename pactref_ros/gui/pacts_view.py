"""A card for each piece's pact: its name, the words that led to it, and its plot."""

import math

from pactref_ros.gui.history import MENTIONS_SHOWN, Curve, Pact
from pactref_ros.gui.paint import (
    CENTRE,
    RIGHT,
    Canvas,
    QPointF,
    QRectF,
    View,
    colour_of,
    label_of,
    mixed,
)
from pactref_ros.gui.qt import QtCore, QtGui
from pactref_ros.records import Piece

_CARD_WIDTH, _CARD_HEIGHT = 12.5, 8.5  # at least, in lines of text
_GAP = 6  # pixels
_MENTIONS_IN_TIP = 12


class PactsView(View):
    def __init__(self) -> None:
        super().__init__()
        self.pacts: list[Pact] = []
        self._pieces: dict[str, Piece] = {}
        self._curves: dict[str, dict[str, Curve]] = {}
        self._range = -3, 1  # one scale for all plots

    def present(self, pacts: list[Pact], pieces: dict[str, Piece]) -> None:
        if _looks(pieces) != _looks(self._pieces):
            self._pieces = pieces
            self.update()
        if pacts != self.pacts:
            self.pacts = pacts
            self._curves = {pact.piece: pact.curves() for pact in pacts}
            values = [z for by in self._curves.values() for curve in by.values() for _, z in curve]
            self._range = math.floor(min([-3, *values])), math.ceil(max([1, *values]))
            self._make_room()
            self.update()

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        self._make_room()

    def tip_at(self, point: QtCore.QPointF) -> list[str]:
        for pact, card in self._cards():
            if card.contains(point):
                said = [f"{n}. {mention.text}" for n, mention in enumerate(pact.mentions, 1)]
                return [label_of(self._piece(pact.piece)), *said[-_MENTIONS_IN_TIP:]]
        return []

    def draw(self, canvas: Canvas) -> None:
        if not self.pacts:
            text = "No pacts yet: a confirmation starts one"
            canvas.write(QRectF(self.rect()), text, canvas.theme.muted, CENTRE)
        in_sight = QRectF(self.visibleRegion().boundingRect())
        for pact, card in self._cards():
            if card.intersects(in_sight):
                self._draw_card(canvas, pact, card)

    def _piece(self, name: str) -> Piece:
        return self._pieces.get(name) or Piece(name)

    def _grid(self) -> tuple[int, int]:
        columns = max(int(self.width() / (_CARD_WIDTH * self.line)), 1)
        return columns, math.ceil(len(self.pacts) / columns)

    def _make_room(self) -> None:
        self.setMinimumHeight(round(self._grid()[1] * _CARD_HEIGHT * self.line))

    def _cards(self) -> list[tuple[Pact, QtCore.QRectF]]:
        columns, rows = self._grid()
        width = (self.width() - _GAP) / columns
        height = min(self.height() / max(rows, 1), 1.5 * _CARD_HEIGHT * self.line)
        card = QRectF(_GAP, 0, width - _GAP, height - _GAP)
        return [
            (pact, card.translated(n % columns * width, n // columns * height))
            for n, pact in enumerate(self.pacts)
        ]

    def _draw_card(self, canvas: Canvas, pact: Pact, card: QtCore.QRectF) -> None:
        theme, line, piece = canvas.theme, self.line, self._piece(pact.piece)
        canvas.box(card, theme.wash, 6)
        inner = card.adjusted(line / 2, line / 3, -line / 2, -line / 3)
        canvas.glyph(QRectF(inner.left(), inner.top() + 0.2 * line, 1.8 * line, 1.8 * line), piece)
        title = QRectF(inner.topLeft(), QPointF(inner.right(), inner.top() + 1.15 * line))
        title.setLeft(title.left() + 2.2 * line)
        name = f"“{pact.name}”" if pact.name else label_of(piece)
        canvas.write(title, name, theme.ink, bold=bool(pact.name))
        canvas.write(title.translated(0, title.height()), _origin(pact), theme.muted, size=0.85)
        if pact.mentions:
            self._draw_plot(canvas, pact, inner.adjusted(1.4 * line, 2.7 * line, -4, -0.9 * line))

    def _draw_plot(self, canvas: Canvas, pact: Pact, plot: QtCore.QRectF) -> None:
        theme, line, curves = canvas.theme, self.line, dict(self._curves[pact.piece])
        low, high = self._range
        count = min(len(pact.mentions), MENTIONS_SHOWN)

        def point(number: float, z: float) -> QtCore.QPointF:
            x = (number + 0.15) / (count - 0.7) if count > 1 else 0.5
            y = (high - z) / (high - low)
            return QPointF(plot.left() + x * plot.width(), plot.top() + y * plot.height())

        for z in (low, 0, high):
            y = point(0, z).y()
            canvas.stroke(theme.rule)
            canvas.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
            tick = QRectF(plot.left() - 1.8 * line, y - line / 2, 1.55 * line, line)
            canvas.write(tick, str(z), theme.muted, RIGHT, size=0.75)
        for number in {0, count - 1}:
            tick = QRectF(point(number, 0).x() - line, plot.bottom() + 1, 2 * line, line)
            text = str(len(pact.mentions) - count + number + 1)
            canvas.write(tick, text, theme.muted, CENTRE, size=0.75)

        own = [point(*step) for step in curves.pop(pact.piece, [])]
        for rival, curve in curves.items():
            points = [point(*step) for step in curve]
            if len(points) == 1:  # a line needs two
                points = [points[0] + QPointF(side * line / 2, 0) for side in (-1, 1)]
            canvas.stroke(mixed(colour_of(self._piece(rival)), theme.muted, 0.7), dashed=True)
            canvas.drawPolyline(QtGui.QPolygonF(points))
        canvas.stroke(theme.ink, 1.8)
        canvas.drawPolyline(QtGui.QPolygonF(own))
        canvas.stroke(theme.ink)
        canvas.setBrush(colour_of(self._piece(pact.piece)))
        radius = min(0.24 * line, plot.width() / count / 2.5)
        for marker in own:
            canvas.drawEllipse(marker, radius, radius)


def _origin(pact: Pact) -> str:
    """The other expressions that were confirmed for the piece, the latest first."""
    if not pact.mentions:
        return "agreed earlier"
    others = dict.fromkeys(m.text for m in reversed(pact.mentions) if m.text != pact.name)
    times = "once" if len(pact.mentions) == 1 else f"{len(pact.mentions)} times"
    return " · ".join(others) or f"confirmed {times}"


def _looks(pieces: dict[str, Piece]) -> list[tuple[str, str]]:
    return [(name, label_of(piece)) for name, piece in pieces.items()]
