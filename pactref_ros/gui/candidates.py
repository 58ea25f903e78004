"""What the table and the bars have in common: the same pieces, marks, tips and clicks."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from pactref_ros.gui.paint import QPointF, View, label_of
from pactref_ros.gui.qt import Qt, QtCore, QtGui
from pactref_ros.gui.session import Session
from pactref_ros.records import Piece


@dataclass(frozen=True)
class Candidates:
    pieces: dict[str, Piece] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    scores: dict[str, float] = field(default_factory=dict)
    parts: dict[str, dict[str, float]] = field(default_factory=dict)
    marks: dict[str, str] = field(default_factory=dict)  # take, ask, confirmed or rejected, by id
    clickable: bool = False

    def piece(self, name: str) -> Piece:
        """A piece may have left the table since it was scored."""
        return self.pieces.get(name) or Piece(name)

    def label(self, name: str) -> str:
        """With the id where another piece looks the same."""
        label = label_of(self.piece(name))
        return f"{label} ({name})" if self._label_counts[label] > 1 else label

    @cached_property
    def _label_counts(self) -> Counter[str]:
        return Counter(map(label_of, self.pieces.values()))


def candidates_of(session: Session) -> Candidates:
    if session.choice is None:
        return Candidates(session.pieces(), session.names)
    resolution, answer = session.choice.resolution, session.answer()
    marks = {}
    if answer and answer.confirmed is not None:
        marks[answer.confirmed] = "confirmed"
    elif resolution.piece is not None:
        marks[resolution.piece] = "take" if resolution.action == "take" else "ask"
    marks.update(dict.fromkeys(answer.rejected if answer else (), "rejected"))
    scores = {piece: min(max(p, 0.0), 1.0) for piece, p in resolution.scores.items()}
    parts = session.choice.evidence.parts
    return Candidates(session.pieces(), session.names, scores, parts, marks, not session.replaying)


class CandidateView(View):
    def __init__(self, on_pick: Callable[[str], None]) -> None:
        super().__init__()
        self.shown = Candidates()
        self._on_pick = on_pick
        self.setMouseTracking(True)

    def piece_at(self, point: QtCore.QPointF) -> str | None:
        raise NotImplementedError

    def tip_at(self, point: QtCore.QPointF) -> list[str]:
        name, shown = self.piece_at(point), self.shown
        if name is None:
            return []
        lines = [f"{label_of(shown.piece(name))} (id {name})"]
        if name in shown.names:
            lines.append(f"called “{shown.names[name]}”")
        if name in shown.scores:
            lines.append(f"probability {shown.scores[name]:.3f}")
        lines += [f"{part} {by[name]:+.2f} nats" for part, by in shown.parts.items() if name in by]
        return [*lines, "Click if this piece was meant."] if shown.clickable else lines

    def mouseMoveEvent(self, event: QtGui.QMouseEvent) -> None:
        hand = self._clickable_at(event) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if hand else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QtGui.QMouseEvent) -> None:
        piece = self._clickable_at(event)
        if piece is not None and event.button() == Qt.MouseButton.LeftButton:
            self._on_pick(piece)

    def mouseDoubleClickEvent(self, event: QtGui.QMouseEvent) -> None:
        """Counts once: by the second click, another piece may be under the pointer."""

    def _clickable_at(self, event: QtGui.QMouseEvent) -> str | None:
        point = event.position() if hasattr(event, "position") else QPointF(event.pos())  # Qt 6, 5
        return self.piece_at(point) if self.shown.clickable else None
