"""Someone who sits at the window, with a mouse and a keyboard."""

from importlib import import_module

from pactref_ros.gui.qt import Qt, QtCore, QtWidgets
from pactref_ros.gui.widget import PactrefWidget

QTest = import_module(QtCore.__name__.replace("QtCore", "QtTest")).QTest


class User:
    def __init__(self, link, size):
        self.window = PactrefWidget(link)
        self.window.resize(*size)
        self.window.show()
        self.window.activateWindow()
        self.look()

    def look(self, frames=1):
        for _ in range(frames):
            self.window.tick()
        QtWidgets.QApplication.processEvents()
        return True

    def click(self, widget, point=None, *, twice=False):
        point = point.toPoint() if point else widget.rect().center()
        left, plain = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        QTest.mouseClick(widget, left, plain, point)
        if twice:
            self.look()
            QTest.mouseDClick(widget, left, plain, point)
            QTest.mouseRelease(widget, left, plain, point)

    def click_piece(self, piece):
        self.click(self.window.table, self.window.table.outlines()[piece].boundingRect().center())

    def type(self, text):
        self.window.bottom.text.setText(text)
        self.press(Qt.Key.Key_Return)

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(self.window.bottom.text, key, modifier)

    def change_partner(self, name):
        self.click(self.window.top.partner)
        dialogs = self.window.findChildren(QtWidgets.QInputDialog)
        (dialog,) = [dialog for dialog in dialogs if dialog.isVisible()]
        dialog.setTextValue(name)
        dialog.accept()

    def close(self):
        self.window.shut_down()
        self.window.close()
