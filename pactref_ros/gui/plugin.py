"""The rqt plugin."""

import sys
from typing import Any

from rqt_gui_py.plugin import Plugin

from pactref_ros.errors import UserError
from pactref_ros.graph import NAMESPACE
from pactref_ros.gui.widget import PactrefWidget, ask
from pactref_ros.nodes.gui_bridge import Bridge


class PactrefPlugin(Plugin):
    """The namespace is the one on rqt's command line, else the one that was last set here."""

    def __init__(self, context: Any) -> None:
        super().__init__(context)
        self.setObjectName("PactrefPlugin")
        self._namespace = NAMESPACE
        self.widget = PactrefWidget(Bridge(NAMESPACE, sys.argv))
        if context.serial_number() > 1:
            self.widget.setWindowTitle(f"pactref ({context.serial_number()})")
        context.add_widget(self.widget)

    def shutdown_plugin(self) -> None:
        self.widget.shut_down()

    def save_settings(self, plugin_settings: Any, instance_settings: Any) -> None:
        instance_settings.set_value("namespace", self._namespace)

    def restore_settings(self, plugin_settings: Any, instance_settings: Any) -> None:
        if not instance_settings.contains("namespace") and {"-s", "--standalone"} & {*sys.argv}:
            # The first time, rqt's window is too small to show the panels side by side.
            self.widget.window().resize(self.widget.sizeHint())
        saved = str(instance_settings.value("namespace", NAMESPACE))
        if saved != self._namespace:
            self._connect(saved, insist=False)

    def trigger_configuration(self) -> None:
        now = self.widget.link.namespace
        ask(self.widget, "pactref", "Namespace", now, lambda new: self._connect(new, insist=True))

    def _connect(self, namespace: str, *, insist: bool) -> None:
        try:
            self.widget.relink(Bridge(namespace, sys.argv, insist=insist))
            self._namespace = namespace
        except UserError as error:
            self.widget.notify(str(error))
