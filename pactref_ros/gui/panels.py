"""The frame around the views: side by side in a large window, behind tabs in a small dock."""

from pactref_ros.gui.paint import Canvas, QRectF, View, tooltip
from pactref_ros.gui.qt import Qt, QtCore, QtGui, QtWidgets

_ROOMY = 40, 20  # width and height in lines of text, from which all panels show at once


class Caption(View):
    """One line of plain text that never makes the window wider."""

    def __init__(self, title: str = "", text: str = "") -> None:
        super().__init__()
        self.title, self.text, self._accent = title, text, ""
        self.setFixedHeight(round(1.7 * self.line))
        self.setSizePolicy(QtWidgets.QSizePolicy.Policy.Ignored, QtWidgets.QSizePolicy.Policy.Fixed)

    def say(self, title: str, text: str = "", accent: str = "") -> None:
        if (title, text, accent) != (self.title, self.text, self._accent):
            self.title, self.text, self._accent = title, text, accent
            self.setAccessibleName(f"{title} {text}")
            self.update()

    def tip_at(self, point: QtCore.QPointF) -> list[str]:
        return [line for line in (self.title, self.text) if line]

    def draw(self, canvas: Canvas) -> None:
        theme, rest = canvas.theme, QRectF(self.rect()).adjusted(8, 0, -4, 0)
        if self.title:
            ink = theme.accent(self._accent) if self._accent else theme.ink
            rest.setLeft(
                rest.left() + canvas.write(rest, self.title, ink, bold=True) + self.line / 2
            )
        canvas.write(rest, self.text, theme.muted)


class Panel(View):
    def __init__(self, content: QtWidgets.QWidget, caption: Caption | None = None) -> None:
        super().__init__()
        layout = QtWidgets.QVBoxLayout(self)
        layout.setContentsMargins(2, 2, 2, 2)
        layout.setSpacing(0)
        if caption:
            layout.addWidget(caption)
        layout.addWidget(content, 1)

    def draw(self, canvas: Canvas) -> None:
        canvas.stroke(canvas.theme.rule)
        canvas.setBrush(canvas.theme.ground)
        canvas.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)


class Panels(QtWidgets.QWidget):
    def __init__(self, candidates: Panel, table: Panel, pacts: Panel) -> None:
        super().__init__()
        self._panels = candidates, table, pacts
        self.tabs = QtWidgets.QTabBar()
        self.tabs.setDrawBase(False)
        for name in ("Candidates", "Table", "Pacts"):
            self.tabs.addTab(name)
        self.tabs.currentChanged.connect(self._arrange)
        self._upper = _splitter(Qt.Orientation.Horizontal, {table: 42, candidates: 58})
        self._whole = _splitter(Qt.Orientation.Vertical, {self._upper: 62, pacts: 38})
        layout = QtWidgets.QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.tabs)
        layout.addWidget(self._whole, 1)

    def minimumSizeHint(self) -> QtCore.QSize:
        line = self.fontMetrics().height()
        return QtCore.QSize(14 * line, 9 * line)

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        line = self.fontMetrics().height()
        roomy = self.width() >= _ROOMY[0] * line and self.height() >= _ROOMY[1] * line
        self.tabs.setVisible(not roomy)
        for number, panel in enumerate(self._panels):
            panel.setVisible(roomy or number == self.tabs.currentIndex())
        self._upper.setVisible(not all(panel.isHidden() for panel in self._panels[:2]))


def scrolling(view: View) -> QtWidgets.QScrollArea:
    area = QtWidgets.QScrollArea()
    area.setWidget(view)
    area.setWidgetResizable(True)
    area.setFrameShape(QtWidgets.QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    view.setBackgroundRole(QtGui.QPalette.ColorRole.Base)
    return area


def button(text: str, tip: str) -> QtWidgets.QToolButton:
    """Narrower than a push button, which matters in a dock."""
    made = QtWidgets.QToolButton()
    made.setText(text)
    made.setToolTip(tooltip(tip))
    line = made.fontMetrics().height()
    made.setMinimumSize(
        made.fontMetrics().horizontalAdvance(text) + round(1.5 * line), round(1.9 * line)
    )
    return made


def _splitter(
    direction: QtCore.Qt.Orientation, shares: dict[QtWidgets.QWidget, int]
) -> QtWidgets.QSplitter:
    splitter = QtWidgets.QSplitter(direction)
    splitter.setChildrenCollapsible(False)
    splitter.setHandleWidth(6)
    for widget in shares:
        splitter.addWidget(widget)
    splitter.setSizes([100 * share for share in shares.values()])
    return splitter
