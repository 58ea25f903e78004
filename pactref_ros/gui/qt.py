"""The Qt binding. Two in one process crash, so one that is loaded already wins, as under rqt."""

import sys
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

__all__ = ["Qt", "QtCore", "QtGui", "QtWidgets"]

_BINDINGS = ("PySide6", "python_qt_binding", "PyQt6", "PyQt5")

if TYPE_CHECKING:
    from PySide6 import QtCore, QtGui, QtWidgets
else:
    _found = [name for name in _BINDINGS if name in sys.modules] or [*filter(find_spec, _BINDINGS)]
    if not _found:
        raise ImportError("no Qt binding is installed")
    QtCore, QtGui, QtWidgets = (
        import_module(f"{_found[0]}.{module}") for module in ("QtCore", "QtGui", "QtWidgets")
    )

Qt = QtCore.Qt
