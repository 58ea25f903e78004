"""What the views share: colours that suit the palette, plain text, and pieces."""

import html
import math
from typing import cast

from pactref_ros.gui.qt import Qt, QtCore, QtGui, QtWidgets
from pactref_ros.records import Piece
from pactref_ros.vision.shapes import GEOMETRY, turn

QColor, QPointF, QRectF = QtGui.QColor, QtCore.QPointF, QtCore.QRectF
LEFT, CENTRE, RIGHT = (
    Qt.AlignmentFlag.AlignLeft,
    Qt.AlignmentFlag.AlignHCenter,
    Qt.AlignmentFlag.AlignRight,
)

# On a light and on a dark ground. The parts' hues stay apart for colour-blind readers.
_ACCENTS = {
    "pact": ("#0072b2", "#56b4e9"),
    "experience": ("#e69f00", "#f0b429"),
    "discourse": ("#009e73", "#2fc49a"),
    "novelty": ("#b5509c", "#e094cb"),
    "take": ("#1d4ed8", "#7ab0ff"),
    "ask": ("#b45309", "#fbbf24"),
    "confirmed": ("#15803d", "#4ade80"),
    "rejected": ("#c62828", "#ff7b72"),
}
PARTS = tuple(_ACCENTS)[:4]
_LONGEST_TEXT = 300  # characters; measuring more would only cost time


class Theme:
    def __init__(self, palette: QtGui.QPalette) -> None:
        self.ground = palette.color(QtGui.QPalette.ColorRole.Base)
        self.ink = palette.color(QtGui.QPalette.ColorRole.Text)
        self.muted, self.rule, self.wash = (self.tint(self.ink, s) for s in (0.62, 0.16, 0.05))
        self._dark = self.ground.lightness() < self.ink.lightness()

    def accent(self, name: str) -> QtGui.QColor:
        return QColor(_ACCENTS[name][self._dark]) if name in _ACCENTS else self.muted

    def tint(self, colour: QtGui.QColor, share: float) -> QtGui.QColor:
        return mixed(colour, self.ground, share)


class Canvas(QtGui.QPainter):
    def __init__(self, widget: QtWidgets.QWidget) -> None:
        super().__init__(widget)
        self.setRenderHint(QtGui.QPainter.RenderHint.Antialiasing)
        self.theme = Theme(widget.palette())
        self._font = widget.font()

    def box(self, rect: QtCore.QRectF, fill: QtGui.QColor, radius: float = 0) -> None:
        self.setPen(Qt.PenStyle.NoPen)
        self.setBrush(fill)
        self.drawRoundedRect(rect, radius, radius)

    def stroke(self, colour: QtGui.QColor, width: float = 1, *, dashed: bool = False) -> None:
        pen = QtGui.QPen(colour, width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        self.setPen(pen)
        self.setBrush(Qt.BrushStyle.NoBrush)

    def lettering(self, size: float = 1, *, bold: bool = False) -> QtGui.QFontMetricsF:
        font = scaled(self._font, size)
        font.setBold(bold)
        self.setFont(font)
        return QtGui.QFontMetricsF(font)

    def write(
        self,
        rect: QtCore.QRectF,
        text: str,
        colour: QtGui.QColor,
        align: QtCore.Qt.AlignmentFlag = LEFT,
        *,
        size: float = 1,
        bold: bool = False,
    ) -> float:
        """One line of plain text, cut to fit. Returns its width."""
        metrics = self.lettering(size, bold=bold)
        text = metrics.elidedText(one_line(text), Qt.TextElideMode.ElideRight, rect.width())
        self.setPen(colour)
        self.drawText(rect, align | Qt.AlignmentFlag.AlignVCenter, text)
        return metrics.horizontalAdvance(text)

    def piece(self, outline: QtGui.QPolygonF, piece: Piece) -> None:
        fill = colour_of(piece)
        self.stroke(QColor(*_channels(self.theme.ink), 110))
        self.setBrush(fill)
        self.drawPolygon(outline)

    def glyph(self, rect: QtCore.QRectF, piece: Piece) -> None:
        """The upright piece, as large as fits."""
        outline = polygon(piece, upright=True)
        bounds = outline.boundingRect()
        cell = min(rect.width(), rect.height()) / max(bounds.width(), bounds.height(), 3.6)
        self.piece(placed(outline.translated(-bounds.center()), rect.center(), cell), piece)


class View(QtWidgets.QWidget):
    """A widget that draws itself. Sizes are in lines of text, so they follow the font."""

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def tip_at(self, point: QtCore.QPointF) -> list[str]:
        return []

    @property
    def line(self) -> float:
        return self.fontMetrics().height()

    def paintEvent(self, event: QtGui.QPaintEvent) -> None:
        canvas = Canvas(self)
        try:
            self.draw(canvas)
        finally:
            canvas.end()

    def event(self, event: QtCore.QEvent) -> bool:
        if event.type() != QtCore.QEvent.Type.ToolTip:
            return super().event(event)
        asked = cast(QtGui.QHelpEvent, event)
        tip = tooltip(*self.tip_at(QPointF(asked.pos())))
        QtWidgets.QToolTip.showText(asked.globalPos(), tip, self)
        return True


def mixed(colour: QtGui.QColor, ground: QtGui.QColor, share: float) -> QtGui.QColor:
    pairs = zip(_channels(colour), _channels(ground), strict=True)
    return QColor(*(round(share * own + (1 - share) * other) for own, other in pairs))


def tooltip(*lines: str) -> str:
    """Qt reads a tooltip as HTML whenever it looks like it, so users' words are escaped."""
    text = "<br>".join(html.escape(one_line(line)) for line in lines)
    return f"<p style='white-space:pre-wrap'>{text}</p>" if lines else ""


def one_line(text: str) -> str:
    return " ".join(text[:_LONGEST_TEXT].split())


def scaled(font: QtGui.QFont, size: float) -> QtGui.QFont:
    font = QtGui.QFont(font)
    font.setPointSizeF(QtGui.QFontInfo(font).pointSizeF() * size)
    return font


def label_of(piece: Piece) -> str:
    return " ".join(filter(None, (piece.best_colour(), piece.best_shape()))) or piece.id


def colour_of(piece: Piece) -> QtGui.QColor:
    if piece.rgb:
        return QColor(*map(round, piece.rgb))
    named = QColor(piece.best_colour() or "")
    return named if named.isValid() else QColor("silver")


def polygon(piece: Piece, *, upright: bool = False) -> QtGui.QPolygonF:
    """In cells about the centroid. A piece that is no pentomino is a disc."""
    shape = GEOMETRY.get(piece.best_shape() or "")
    if shape is None:
        steps = (math.tau * step / 20 for step in range(20))
        return QtGui.QPolygonF([QPointF(1.3 * math.cos(a), 1.3 * math.sin(a)) for a in steps])
    corners = shape.outline
    if not upright:
        corners = corners @ turn(math.radians(piece.angle or 0), bool(piece.mirrored)).T
    return QtGui.QPolygonF([QPointF(x, y) for x, y in corners.tolist()])


def placed(outline: QtGui.QPolygonF, centre: QtCore.QPointF, cell: float) -> QtGui.QPolygonF:
    return QtGui.QTransform(cell, 0, 0, cell, centre.x(), centre.y()).map(outline)


def _channels(colour: QtGui.QColor) -> tuple[int, int, int]:
    return colour.red(), colour.green(), colour.blue()
