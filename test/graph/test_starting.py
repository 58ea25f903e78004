"""`pactref run` always, and `ros2 launch` wherever there is one that knows this package."""

import json
import os
import runpy
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from std_msgs.msg import String

from pactref_ros.bags.reader import Bag
from pactref_ros.graph import BAD_SETUP

needs_ros2 = pytest.mark.skipif(not shutil.which("ros2"), reason="there is no `ros2` on PATH")
LAUNCH = ["ros2", "launch", "pactref_ros"]


def launch(**arguments):
    return [*LAUNCH, "pactref.launch.py", *(f"{k}:={v}" for k, v in arguments.items())]


def run(**arguments):
    options = (f"--{name.replace('_', '-')}={value}" for name, value in arguments.items())
    return [sys.executable, "-m", "pactref_ros", "run", *options]


either = pytest.mark.parametrize("command", [run, pytest.param(launch, marks=needs_ros2)])


@contextmanager
def started(command, log):
    with log.open("w") as file:
        process = subprocess.Popen(command, stdout=file, stderr=file, start_new_session=True)
    try:
        yield process
    finally:
        os.killpg(process.pid, signal.SIGINT)  # as Ctrl-C does
        process.wait(60)
        print(log.read_text())


@either
def test_the_graph_starts_answers_and_ends_cleanly(graph, tmp_path, command):
    params = tmp_path / "mine.yaml"
    params.write_text("/**/resolver:\n  ros__parameters:\n    commit_margin: 1\n    lang: de\n")
    scenes, resolutions = graph.collect_records("scene"), graph.collect_records("resolution")
    trials = graph.collect(String, "trials")
    arguments = {"camera": "sim", "speech": "text", "arm": "sim", "lang": "en", "partner": "007"}
    with started(
        command(**arguments, params=params, record=tmp_path / "bag"), tmp_path / "log"
    ) as process:
        graph.wait_ready(["table", "detector", "disfluency", "resolver", "arm", "recorder"])
        graph.wait(
            lambda: graph.status_values("resolver")["pieces"] == "12" and scenes, "the table"
        )
        graph.send("text", "take the, uh, yellow one")
        graph.wait(lambda: resolutions and trials, "a resolution")
    shapes = {piece.id: piece.best_shape() for piece in scenes[-1].pieces}
    assert shapes[resolutions[0].piece] == "U"
    assert json.loads(trials[0].data)["partner"] == "007"
    assert Bag(tmp_path / "bag").state.settings["commit_margin"] == 1
    assert process.returncode == 0
    assert "Traceback" not in (tmp_path / "log").read_text()


@either
def test_a_node_that_cannot_start_ends_the_graph_with_its_reason(graph, command):
    done = subprocess.run(
        command(camera="none", model="nowhere"), capture_output=True, text=True, timeout=90
    )
    assert done.returncode != 0
    assert "is not a model" in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "--namespace=my-robot"], "cannot be a ROS namespace"),
        (["arm", "release", "--namespace=2nd"], "cannot be a ROS namespace"),
        (["run", "--calibration=table.json"], "name a camera"),
    ],
)
def test_a_mistake_in_the_set_up_gets_one_line(graph, pactref, arguments, cause):
    (line,) = pactref(*arguments, status=2).stderr.splitlines()
    assert cause in line


def test_a_node_whose_arguments_ros_refuses_is_not_started_again(graph):
    graph.processes.start("disfluency", {}, "--params-file", "nowhere.yaml")
    assert graph.processes.running["disfluency"].wait(60) == BAD_SETUP
    assert "Traceback" not in graph.log()


@needs_ros2
def test_the_replay_launch_file_scores_a_bag(graph, pactref, pentoref, model_without_r6, tmp_path):
    pactref("bag", pentoref, "--pair=r6", "-o", tmp_path / "r6")
    arguments = [f"bag:={tmp_path / 'r6'}", f"model:={model_without_r6}", "rate:=1000"]
    done = subprocess.run(
        [*LAUNCH, "replay.launch.py", *arguments], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stdout
    assert '"references": 258' in done.stdout


def test_the_yaml_files_and_the_parameter_page_are_current():
    script = Path(__file__).parents[2] / "scripts" / "write_config.py"
    for path, text in runpy.run_path(str(script))["files"]().items():
        assert path.read_text(encoding="utf-8") == text, f"run {script.name}"
