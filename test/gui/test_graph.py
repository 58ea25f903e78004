"""The window on the real nodes."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

import pytest
from gui_messages import chose
from std_msgs.msg import Bool, String

from pactref_ros.corpus.scenes import IDEAL_SCENE
from pactref_ros.errors import UserError
from pactref_ros.nodes.gui_bridge import Bridge

GUI = [sys.executable, "-m", "pactref_ros", "gui"]


def has_found_all(bridge, observer):
    own = bridge._node
    return all(
        own.count_publishers(s.topic_name) >= observer.count_publishers(s.topic_name)
        for s in own.subscriptions
    ) and all(
        p.get_subscription_count() >= observer.count_subscribers(p.topic_name)
        for p in own.publishers
    )


@pytest.mark.parametrize("method", ["ranker", "paper"])
def test_a_name_is_taught_from_the_window(graph, open_window, method):
    user = open_window(Bridge("elsewhere", ["--ros-args", "-r", "__ns:=/pactref"]))
    window, session = user.window, user.window.session
    stops = graph.collect(Bool, "stop")
    graph.wait(lambda: graph.node.count_subscribers("/pactref/scene"), "the window's last topic")
    graph.start(disfluency={"lang": "de"}, resolver={"lang": "de", "method": method})

    def until(condition):
        graph.wait(lambda: user.look() and condition(), "the window to show it")

    # The window sends no diagnostics, so `graph.start` cannot tell whom it has found.
    until(lambda: session.state and has_found_all(window.link, graph.node))
    graph.send("scene", IDEAL_SCENE)
    until(lambda: session.scene.pieces and graph.status_values("resolver")["pieces"] == "12")
    user.change_partner("anna")
    until(lambda: "partner: anna" in window.status.text)

    user.type("nimm äh das rote kreuz")
    until(lambda: window.headline.title == "Choice: red X" and session.transcript.lines())
    assert [w.text for w in session.transcript.lines()[-1].words if w.disfluent] == ["äh"]
    assert "pact" in window.bars.shown.parts
    user.click(window.bottom.no)
    until(
        lambda: (
            window.table.shown.marks.get("X") == "rejected" and window.bars.shown.scores["X"] == 0
        )
    )
    user.click_piece("W")
    until(lambda: window.headline.title == "Confirmed: green W" and session.names)
    (pact,) = window.pacts.pacts
    assert (pact.piece, pact.name, len(pact.curves())) == ("W", "das rote kreuz", 12)
    user.click(window.bottom.undo)
    until(lambda: not window.pacts.pacts)

    user.click(window.top.stop)
    until(lambda: stops and window.status.title == "Halted")
    user.click(window.top.release)
    until(lambda: len(stops) == 2 and window.status.title == "Live")


def test_it_opens_and_closes_under_traffic(graph, open_window):
    threads = threading.active_count()
    publisher = graph.publisher(String, "resolution")
    _, resolution = chose("it", {"X": 1.0})

    def flooded(user):
        for _ in range(20):
            publisher.publish(String(data=resolution))
        return user.look() and user.window.session.choice

    for _ in range(4):
        user = open_window(Bridge("pactref"))
        graph.wait(lambda user=user: flooded(user), "a choice")
        flooded(user)
        user.close()
    assert threading.active_count() == threads
    graph.wait(lambda: not publisher.get_subscription_count(), "the subscriptions to end")


def test_it_outlives_the_signal_handler_of_rqt(graph):
    script = """
import rclpy, signal, time
from pactref_ros.nodes.gui_bridge import Bridge
signal.signal(signal.SIGINT, lambda *_: None)
rclpy.init()
bridge = Bridge("pactref")
signal.raise_signal(signal.SIGINT)
while bridge._context.ok():
    time.sleep(0.01)
bridge.send("stop", True)
assert not bridge.is_heard("stop")
bridge.close()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_namespace_that_the_user_insists_on_wins(graph):
    with closing(Bridge("lab/left/", ["--ros-args", "-r", "__ns:=/a"], insist=True)) as bridge:
        assert bridge.namespace == "/lab/left"
        assert not bridge.is_heard("stop")  # its own ear does not count


@pytest.mark.parametrize("wrong", [("my robot", []), ("a", ["--ros-args", "--wrong"])])
def test_wrong_ros_arguments_are_a_clear_error(graph, wrong):
    with pytest.raises(UserError, match=r"my robot|--wrong"):
        Bridge(*wrong)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_the_command_takes_remappings_and_ends_on_a_signal(graph, qt, ending):
    arguments = ["--namespace", "left", "--ros-args", "-r", "text:=typed", "--"]
    with subprocess.Popen([*GUI, *arguments]) as process:
        try:
            graph.wait(lambda: graph.node.count_publishers("/left/typed"), "the window")
        finally:
            process.send_signal(ending)
        assert process.wait(30) == 0


def test_no_display_is_one_line(qt, pactref, monkeypatch):
    for variable in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    (line,) = pactref("gui", status=2).stderr.splitlines()
    assert "no display" in line


def test_a_qt_that_does_not_load_is_one_line(pactref, monkeypatch, tmp_path):
    (tmp_path / "PySide6.py").write_text("raise ImportError('libEGL.so.1 is missing')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    (line,) = pactref("gui", status=2).stderr.splitlines()
    assert "needs Qt (libEGL.so.1 is missing)" in line


def test_the_manifest_names_the_plugins_class():
    manifest = ElementTree.parse(Path(__file__).parents[2] / "plugin.xml")
    module, name = manifest.find("class").get("type").rsplit(".", 1)
    assert f"class {name}(" in Path(find_spec(module).origin).read_text()
