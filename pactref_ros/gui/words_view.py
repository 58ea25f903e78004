"""The words heard: disfluencies struck out, mentions in bold, novel words highlighted."""

from pactref_ros.gui.paint import Theme, one_line, scaled
from pactref_ros.gui.qt import Qt, QtCore, QtGui, QtWidgets
from pactref_ros.gui.transcript import Line, ShownWord

_LATEST_SIZE = 1.3
_MARGIN = 3  # pixels
_AT_LEAST = 3  # QTextBlockFormat.MinimumHeight, which Qt 6 wants as a plain number


class WordsView(QtWidgets.QTextEdit):
    def __init__(self) -> None:
        super().__init__()
        self._lines: list[Line] = []
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setFrameShape(QtWidgets.QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setPlaceholderText("Nothing heard yet")
        self.setAccessibleName("Words heard")
        self.document().setDocumentMargin(0)
        self.setViewportMargins(8, _MARGIN, 8, _MARGIN)
        self.verticalScrollBar().rangeChanged.connect(self._follow)

    def make_room(self, lines: int) -> None:
        self.setFixedHeight(lines * self._line_height() + 2 * _MARGIN)

    def present(self, lines: list[Line]) -> None:
        if lines != self._lines:
            self._lines = lines
            self._write()

    def changeEvent(self, event: QtCore.QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QtCore.QEvent.Type.PaletteChange:
            self._write()

    def _line_height(self) -> int:
        """The same for small and large lines, so that the top one is never cut through."""
        return QtGui.QFontMetrics(scaled(self.font(), _LATEST_SIZE)).height()

    def _follow(self) -> None:
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())

    def _write(self) -> None:
        theme = Theme(self.palette())
        latest = max((n for n, line in enumerate(self._lines) if not line.robot), default=0)
        self.document().clear()
        cursor = QtGui.QTextCursor(self.document())
        cursor.beginEditBlock()
        block = QtGui.QTextBlockFormat()
        block.setLineHeight(self._line_height(), _AT_LEAST)
        cursor.setBlockFormat(block)
        for number, line in enumerate(self._lines):
            plain = QtGui.QTextCharFormat()
            plain.setFont(scaled(self.font(), _LATEST_SIZE if number == latest else 1))
            plain.setForeground(theme.ink if number >= latest else theme.muted)
            plain.setFontItalic(line.robot)
            if number:
                cursor.insertBlock()
            if speaker := "robot" if line.robot else line.speaker:
                cursor.insertText(f"{one_line(speaker)}: ", plain)
            for word in line.words:
                cursor.insertText(one_line(word.text), _format(word, plain, theme))
                cursor.insertText(" ", plain)
            if not line.final:
                cursor.insertText("…", plain)
        cursor.endEditBlock()
        self._follow()


def _format(word: ShownWord, plain: QtGui.QTextCharFormat, theme: Theme) -> QtGui.QTextCharFormat:
    look = QtGui.QTextCharFormat(plain)
    font = look.font()
    font.setBold(word.mentioned)
    font.setStrikeOut(word.disfluent)
    font.setUnderline(word.novel)
    look.setFont(font)
    if word.disfluent:
        look.setForeground(theme.tint(theme.ink, 0.5))
    if word.novel:
        look.setForeground(theme.accent("novelty"))
        look.setBackground(theme.tint(theme.accent("novelty"), 0.12))
        look.setToolTip("a novel word")
    return look
