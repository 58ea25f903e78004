"""The two rows of buttons and fields. They only lay themselves out: the widget wires them."""

from pactref_ros.gui.panels import button
from pactref_ros.gui.qt import QtWidgets

_STOP_STYLE = """
QToolButton { background: #c62828; color: white; font-weight: bold; border: 0; border-radius: 4px }
QToolButton:hover, QToolButton:focus { background: #e03a3a }
QToolButton:pressed { background: #8e1c1c }
"""


class TopRow(QtWidgets.QHBoxLayout):
    def __init__(self) -> None:
        super().__init__()
        self.partner = button("Partner…", "Change partner")
        self.game = button("New game", "A new puzzle with the same partner: the pacts stay")
        self.release = button("Release", "Let the arm move again")
        # Not a toggle: a second click in a hurry must not set the arm off again.
        self.stop = button("Stop", "Halt the arm (Esc)")
        self.stop.setStyleSheet(_STOP_STYLE)
        self.stop.setMinimumWidth(self.release.minimumWidth())
        self.setSpacing(4)
        for widget in (self.partner, self.game, self.release, self.stop):
            self.addWidget(widget)
        self.insertStretch(2)


class BottomRow(QtWidgets.QHBoxLayout):
    def __init__(self) -> None:
        super().__init__()
        self.text = QtWidgets.QLineEdit()
        self.text.setPlaceholderText("Type an utterance")
        self.text.setAccessibleName("Utterance")
        self.yes = button("Yes", "The choice is right (Alt+Y)")
        self.no = button("No", "The choice is wrong: try the next (Alt+N)")
        self.undo = button("Undo", "Take back the last answer (Alt+U)")
        self.text.setMinimumHeight(self.yes.minimumHeight())
        self.setSpacing(4)
        for widget in (self.text, self.yes, self.no, self.undo):
            self.addWidget(widget, widget is self.text)
