"""The whole window. A timer moves messages from the link to the session, and on to the views."""

import logging
import math
import time
from collections.abc import Callable

from pactref_ros import records
from pactref_ros.errors import UserError
from pactref_ros.gui.bars_view import BarsView
from pactref_ros.gui.candidates import Candidates, candidates_of
from pactref_ros.gui.controls import BottomRow, TopRow
from pactref_ros.gui.history import WINDOW
from pactref_ros.gui.link import SCENE, STOP, Data, Link
from pactref_ros.gui.pacts_view import PactsView
from pactref_ros.gui.panels import Caption, Panel, Panels, scrolling
from pactref_ros.gui.qt import Qt, QtCore, QtGui, QtWidgets
from pactref_ros.gui.session import Session
from pactref_ros.gui.table_view import TableView
from pactref_ros.gui.words_view import WordsView
from pactref_ros.records import Feedback, Game, Partner

_log = logging.getLogger(__name__)

_FRAME_MS = 33
_STATUS_MS = 500
_NOTICE_SECONDS = 6.0
_PLOTS = (
    "\N{MINUS SIGN}log P(piece) by mention, z-scored, "
    f"mean of the last {WINDOW}: this piece (solid), its rivals (dashed)"
)


class PactrefWidget(QtWidgets.QWidget):
    """It owns its link: `shut_down` closes it."""

    def __init__(self, link: Link) -> None:
        super().__init__()
        self.setObjectName("PactrefWidget")
        self.setWindowTitle("pactref")
        self.link, self.session = link, Session()
        self.top, self.bottom = TopRow(), BottomRow()
        self.words, self.pacts = WordsView(), PactsView()
        self.bars, self.table = BarsView(self._point_at), TableView(self._point_at)
        self.headline, self.status = Caption(), Caption()
        self.panels = Panels(
            Panel(self.bars, self.headline),
            Panel(self.table, Caption("Table")),
            Panel(scrolling(self.pacts), Caption("Pacts", _PLOTS)),
        )
        self._notice, self._noticed = "", -math.inf
        self._clicked: dict[str, float] = {}
        self._lay_out()
        self._wire()
        self._timers = self._every(_FRAME_MS, self.tick), self._every(_STATUS_MS, self._show_status)
        self._show()

    def relink(self, link: Link) -> None:
        self.link.close()
        self.link, self.session = link, Session()
        self._show()

    def shut_down(self) -> None:
        for timer in self._timers:
            timer.stop()
        self.link.close()

    def tick(self) -> None:
        """However many messages came, the views are told once."""
        topics = set()
        for topic, data in self.link.take():
            try:
                self.session.receive(topic, data)
                topics.add(topic)
            except UserError as error:
                self.notify(f"Skipped a message on {topic}: {error}")
        if topics - {SCENE} or (topics and not self.table.is_current(self.session.scene)):
            self._show()
        self.bars.glide()

    def change_partner(self, name: str) -> None:
        self._send("control", records.dumps(Partner(name.strip() or None)))

    def sizeHint(self) -> QtCore.QSize:
        line = self.fontMetrics().height()
        return QtCore.QSize(62 * line, 46 * line).boundedTo(self.screen().availableSize() * 0.9)

    def resizeEvent(self, event: QtGui.QResizeEvent) -> None:
        self.words.make_room(3 if self.height() > 32 * self.fontMetrics().height() else 2)

    def _lay_out(self) -> None:
        layout = QtWidgets.QVBoxLayout(self)
        layout.setContentsMargins(6, 6, 6, 0)
        layout.setSpacing(6)
        layout.addLayout(self.top)
        layout.addWidget(Panel(self.words))
        layout.addWidget(self.panels, 1)
        layout.addLayout(self.bottom)
        layout.addWidget(self.status)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # the keys work after a click anywhere
        self.bottom.text.setFocus()

    def _wire(self) -> None:
        top, bottom = self.top, self.bottom
        top.partner.clicked.connect(self._ask_for_partner)
        top.game.clicked.connect(lambda: self._send("control", records.dumps(Game())))
        top.release.clicked.connect(lambda: self._send(STOP, False))
        top.stop.pressed.connect(lambda: self._send(STOP, True))
        bottom.text.returnPressed.connect(self._send_text)
        bottom.yes.clicked.connect(lambda: self._give(self.session.verdict(True)))
        bottom.no.clicked.connect(lambda: self._give_once("no", self.session.verdict(False)))
        bottom.undo.clicked.connect(lambda: self._give_once("undo", self.session.undoing()))
        keys = {"Esc": top.stop, "Alt+Y": bottom.yes, "Alt+N": bottom.no, "Alt+U": bottom.undo}
        for key, button in keys.items():
            # Not the buttons' own shortcuts: two plugins in one window would cancel each other's.
            action = QtWidgets.QWidgetAction(self)
            action.setShortcut(QtGui.QKeySequence(key))
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            action.setAutoRepeat(False)
            action.triggered.connect(button.click)
            self.addAction(action)

    def _every(self, milliseconds: int, work: Callable[[], None]) -> QtCore.QTimer:
        timer = QtCore.QTimer(self)
        timer.timeout.connect(work)
        timer.start(milliseconds)
        return timer

    def _show(self) -> None:
        session = self.session
        shown = candidates_of(session)
        self.table.present(shown, session.scene)
        self.bars.present(shown)
        self.pacts.present(session.pacts(), shown.pieces)
        self.words.present(session.transcript.lines())
        self.headline.say(*_headline(session, shown))
        self.bottom.yes.setEnabled(session.verdict(True) is not None)
        self.bottom.no.setEnabled(session.verdict(False) is not None)
        self.bottom.undo.setEnabled(session.undoing() is not None)
        self._show_status()

    def _show_status(self) -> None:
        session, state = self.session, self.session.state
        facts = [f"partner: {state.partner or 'unnamed'}"] if state else []
        facts += [f"arm: {session.arm}"] if session.arm and not session.halted else []
        facts += [f"method: {state.method}"] if state else []
        facts.append(self.link.namespace)
        if time.monotonic() - self._noticed < _NOTICE_SECONDS:
            self.status.say(self._notice, accent="rejected")
        elif session.halted:
            self.status.say(
                session.arm.replace("halted", "Halted", 1) or "Halted",
                " · ".join(facts),
                "rejected",
            )
        elif session.replaying:
            self.status.say("Playing a bag", " · ".join(facts))
        elif not self.link.is_heard("feedback"):
            self.status.say("No resolver", " · ".join(facts), "ask")
        else:
            self.status.say("Live", " · ".join(facts), "confirmed")

    def notify(self, notice: str) -> None:
        if notice != self._notice:
            _log.warning("%s", notice)
        self._notice, self._noticed = notice, time.monotonic()
        self._show_status()

    def _send(self, topic: str, data: Data) -> bool:
        self.link.send(topic, data)
        heard = self.link.is_heard(topic)
        if not heard:
            self.notify(f"Nobody listens to {topic} in {self.link.namespace}")
        return heard

    def _send_text(self) -> None:
        text = self.bottom.text.text().strip()
        if text and self._send("text", text):
            self.bottom.text.clear()

    def _give(self, feedback: Feedback | None) -> None:
        if feedback:
            self._send("feedback", records.dumps(feedback))

    def _give_once(self, button: str, feedback: Feedback | None) -> None:
        """The second half of a double click would fall on a choice that nobody has seen yet."""
        since = time.monotonic() - self._clicked.get(button, -math.inf)
        if 1000 * since >= QtWidgets.QApplication.doubleClickInterval():
            self._clicked[button] = time.monotonic()
            self._give(feedback)

    def _point_at(self, piece: str) -> None:
        self._give(self.session.pointing(piece))

    def _ask_for_partner(self) -> None:
        ask(self, "Partner", "Name (none: a new partner, not stored)", "", self.change_partner)


def ask(
    parent: QtWidgets.QWidget, title: str, label: str, text: str, then: Callable[[str], None]
) -> None:
    """Asks for a line of text. It is not modal, so Stop stays within reach."""
    dialog = QtWidgets.QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(label)
    dialog.setTextValue(text)
    dialog.textValueSelected.connect(then)
    dialog.finished.connect(dialog.deleteLater)
    dialog.show()


def _headline(session: Session, shown: Candidates) -> tuple[str, str, str]:
    """The title, the words that it is about, and its colour."""
    if session.choice is None:
        return "Candidates", "", ""
    words = f"for “{session.choice.text}”" if session.choice.text else ""
    for piece, mark in shown.marks.items():
        if mark != "rejected":
            title = {"confirmed": "Confirmed:", "take": "Choice:", "ask": "Unsure:"}[mark]
            return f"{title} {shown.label(piece)}", words, mark
    return "No choice", words, ""
