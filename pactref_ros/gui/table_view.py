"""The table as the speaker sees it, drawn from the scene alone, with the choice marked."""

import math
from collections.abc import Callable

from pactref_ros.gui.candidates import Candidates, CandidateView
from pactref_ros.gui.paint import CENTRE, Canvas, QPointF, QRectF, one_line, placed, polygon
from pactref_ros.gui.qt import Qt, QtCore, QtGui
from pactref_ros.records import Piece, Scene

_CELL = 0.0375  # of the table's width, for pieces without an outline
_JITTER = 0.004  # of the table; a camera's noise is not worth a repaint
_RIVAL = 0.1  # the probability from which a piece is labelled
_MOST_LABELS = 40  # on a fuller table, only the choice is labelled


class TableView(CandidateView):
    def __init__(self, on_pick: Callable[[str], None]) -> None:
        super().__init__(on_pick)
        self._aspect, self._hand = 4 / 3, False
        self._layout: tuple[QtCore.QRectF, dict[str, QtGui.QPolygonF]] | None = None

    def present(self, shown: Candidates, scene: Scene) -> None:
        aspect = min(max(scene.aspect or 4 / 3, 0.25), 4)
        self.shown, self._aspect, self._hand, self._layout = shown, aspect, scene.hand, None
        self.update()

    def is_current(self, scene: Scene) -> bool:
        """Whether this scene would look like the one on show."""
        drawn = self.shown.pieces
        same = len(scene.pieces) == len(drawn) and scene.hand == self._hand
        return same and all(p.id in drawn and _alike(p, drawn[p.id]) for p in scene.pieces)

    def outlines(self) -> dict[str, QtGui.QPolygonF]:
        return self._laid_out()[1]

    def piece_at(self, point: QtCore.QPointF) -> str | None:
        """The piece under the point, else the nearest whose box holds it: a U's gap counts."""

        def miss(name: str) -> tuple[bool, float]:
            outline = self.outlines()[name]
            inside = outline.containsPoint(point, Qt.FillRule.OddEvenFill)
            return not inside, (outline.boundingRect().center() - point).manhattanLength()

        near = [
            n for n, outline in self.outlines().items() if outline.boundingRect().contains(point)
        ]
        return min(near, key=miss, default=None)

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        self._layout = None

    def draw(self, canvas: Canvas) -> None:
        theme, shown = canvas.theme, self.shown
        table, outlines = self._laid_out()
        if not outlines:
            canvas.write(QRectF(self.rect()), "No pieces yet", theme.muted, CENTRE)
            return
        canvas.box(table, theme.wash, 6)
        order = sorted(outlines, key=lambda name: (name in shown.marks, shown.scores.get(name, 0)))
        for name in order:
            self._draw_piece(canvas, outlines[name], shown.pieces[name])
        for name in order:
            self._draw_label(canvas, outlines[name].boundingRect(), name)
        if self._hand:
            top = QRectF(table.left(), table.top(), table.width(), 1.5 * self.line)
            canvas.write(top, "hand over the table", theme.accent("ask"), CENTRE, bold=True)

    def _draw_piece(self, canvas: Canvas, outline: QtGui.QPolygonF, piece: Piece) -> None:
        theme, mark = canvas.theme, self.shown.marks.get(piece.id)
        if mark and mark != "rejected":
            accent = theme.accent(mark)
            for colour, width in ((theme.tint(accent, 0.25), 16), (accent, 9), (theme.ground, 4)):
                canvas.stroke(colour, width)
                canvas.drawPolygon(outline)
        canvas.setOpacity(1 if piece.visible and mark != "rejected" else 0.35)
        canvas.piece(outline, piece)
        canvas.setOpacity(1)

    def _draw_label(self, canvas: Canvas, bounds: QtCore.QRectF, name: str) -> None:
        theme, shown = canvas.theme, self.shown
        mark, p = shown.marks.get(name), shown.scores.get(name, 0)
        if not mark and len(shown.pieces) > _MOST_LABELS:
            return
        strong = bool(mark) or p >= _RIVAL
        if strong:
            text = {"confirmed": "✓", "rejected": "✗"}.get(mark or "", f"{p:.0%}")
        else:
            text = shown.names.get(name) or ("" if shown.pieces[name].best_shape() else name)
        if not text:
            return
        advance = canvas.lettering(0.85, bold=strong).horizontalAdvance(one_line(text))
        pill = QRectF(0, 0, min(advance, 6 * self.line) + self.line * 0.8, self.line * 1.05)
        x = min(max(bounds.center().x(), pill.width() / 2), self.width() - pill.width() / 2)
        y = min(bounds.bottom() + pill.height() * 0.6, self.height() - pill.height() / 2)
        pill.moveCenter(QPointF(x, y))
        if strong:
            canvas.box(pill, theme.accent(mark or ""), pill.height() / 2)
        colour = theme.ground if strong else theme.muted
        canvas.write(pill, text, colour, CENTRE, size=0.85, bold=strong)

    def _laid_out(self) -> tuple[QtCore.QRectF, dict[str, QtGui.QPolygonF]]:
        """Pieces without a place stand in rows: below the table, or instead of it."""
        if self._layout is None:
            pieces = list(self.shown.pieces.values())
            located = [piece for piece in pieces if _has_place(piece)]
            loose = [piece for piece in pieces if not _has_place(piece)]
            room = QRectF(self.rect()).adjusted(6, 2, -6, -6)
            shelf, table = QRectF(room), QRectF()
            if located:
                if loose:
                    room.setHeight(room.height() * 0.78)
                    shelf.setTop(room.bottom())
                width = min(room.width(), room.height() * self._aspect)
                table = QRectF(0, 0, width, width / self._aspect)
                table.moveCenter(room.center())
            cell = table.width() * min(_CELL, 0.17 / math.sqrt(len(located) or 1))
            outlines = {piece.id: _on_table(piece, table, cell) for piece in located}
            self._layout = table, outlines | _in_rows(loose, shelf)
        return self._layout


def _has_place(piece: Piece) -> bool:
    return len(piece.outline) > 2 or (piece.x is not None and piece.y is not None)


def _on_table(piece: Piece, table: QtCore.QRectF, cell: float) -> QtGui.QPolygonF:
    def point(x: float, y: float) -> QtCore.QPointF:
        x, y = min(max(x, -0.05), 1.05), min(max(y, -0.05), 1.05)
        return QPointF(table.left() + x * table.width(), table.top() + y * table.height())

    if len(piece.outline) > 2:
        return QtGui.QPolygonF([point(x, y) for x, y in piece.outline])
    return placed(polygon(piece), point(piece.x or 0, piece.y or 0), cell)


def _in_rows(pieces: list[Piece], room: QtCore.QRectF) -> dict[str, QtGui.QPolygonF]:
    if not pieces:
        return {}

    def side(columns: int) -> float:
        return min(room.width() / columns, room.height() / math.ceil(len(pieces) / columns))

    columns = max(range(1, len(pieces) + 1), key=side)
    width, height = room.width() / columns, room.height() / math.ceil(len(pieces) / columns)
    outlines = {}
    for number, piece in enumerate(pieces):
        row, column = divmod(number, columns)
        centre = room.topLeft() + QPointF((column + 0.5) * width, (row + 0.45) * height)
        outlines[piece.id] = placed(polygon(piece, upright=True), centre, side(columns) / 6.2)
    return outlines


def _alike(new: Piece, old: Piece) -> bool:
    def looks(piece: Piece) -> tuple[object, ...]:
        return piece.visible, piece.mirrored, piece.best_shape(), piece.best_colour()

    def near(a: float | None, b: float | None, within: float) -> bool:
        return a == b if a is None or b is None else abs(a - b) <= within

    if new.x is None and new.outline != old.outline:
        return False
    still = near(new.x, old.x, _JITTER) and near(new.y, old.y, _JITTER)
    return still and near(new.angle, old.angle, 3) and looks(new) == looks(old)
