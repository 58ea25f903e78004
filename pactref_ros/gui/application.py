"""Qt's application object, for the window outside rqt."""

import os
import sys
from typing import Any

from pactref_ros.gui.qt import QtCore, QtWidgets


def open_display() -> QtWidgets.QApplication:
    """Without a display Qt aborts the process. This ends it with one line and status 2 instead."""
    warnings: list[str] = []

    def hear(kind: QtCore.QtMsgType, context: Any, message: str) -> None:
        warnings.append(" ".join(message.split()))
        if kind == QtCore.QtMsgType.QtFatalMsg:
            display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
            cause = warnings[0] if display else "there is no display: set DISPLAY, or use `ssh -X`"
            print(f"pactref gui: cannot open a window: {cause}", file=sys.stderr, flush=True)
            os._exit(2)

    QtCore.qInstallMessageHandler(hear)
    application = QtWidgets.QApplication(["pactref"])
    QtCore.qInstallMessageHandler(None)
    return application
