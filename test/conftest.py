import os
import subprocess
import sys
from pathlib import Path

import pytest


def _needed(variable, what):
    folder = os.environ.get(variable)
    if folder and Path(folder).is_dir():
        return Path(folder)
    reason = f"set {variable} to {what}"
    return pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)


@pytest.fixture(scope="session")
def pentoref():
    return _needed("PACTREF_CORPUS", "a clone of PentoRef")


@pytest.fixture(scope="session")
def real_data():
    return _needed("PACTREF_DATA", "the folder that holds photos/, switchboard/ and photobook/")


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """No test touches the user's own pacts, caches or logs."""
    for variable in ("XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "ROS_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "home" / variable.lower()))


@pytest.fixture(scope="session")
def pactref():
    """Runs the command line in a process of its own."""

    def run(*arguments, stdin="", status=0):
        command = [sys.executable, "-m", "pactref_ros", *map(str, arguments)]
        done = subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", timeout=600
        )
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def graph(tmp_path, private_home):
    from ros_graph import running_graph

    with running_graph(tmp_path) as running:
        yield running


@pytest.fixture(scope="session")
def model_without_r6(pactref, pentoref, tmp_path_factory):
    """Both methods, trained by the command line on the other PENTO-CV pairs."""
    folder = tmp_path_factory.mktemp("model") / "without-r6"
    left_out = [f"--exclude={name}" for name in ("pentocv/r6", "take", "takecv")]
    pactref("train", pentoref, "-o", folder, "--method=ranker", "--method=paper", *left_out)
    return folder
