import os
import sys

import pytest


@pytest.fixture(scope="session")
def qt():
    """The binding. `pytest -p PyQt5` imports that one first, and so tests it."""
    binding = pytest.importorskip("pactref_ros.gui.qt", exc_type=ImportError)
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = binding.QtWidgets.QApplication([])
    font = application.font()
    font.setPixelSize(12)  # the layout follows the font, and the bindings' defaults differ
    application.setFont(font)
    yield binding
    application.quit()


@pytest.fixture
def open_window(qt, monkeypatch):
    """Qt only prints an exception of a slot or a paint event. Here it fails the test."""
    from gui_user import User

    errors, users = [], []
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: errors.append(error))

    def open_on(link, size=(940, 690)):
        users.append(User(link, size))
        return users[-1]

    yield open_on
    for user in users:
        user.close()
    if errors:
        raise errors[0]
