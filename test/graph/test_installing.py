"""The demo runs from an installed package, away from the checkout. The libraries are our own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
COLCON = shutil.which(
    "colcon", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
)


def call(*command, cwd, **variables):
    environment = {**os.environ, **{name: str(value) for name, value in variables.items()}}
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pip(*arguments, cwd):
    call(sys.executable, "-m", "pip", *arguments, "--no-deps", "--no-build-isolation", cwd=cwd)


def from_wheel(folder):
    call("git", "clone", ROOT, "source", cwd=folder)
    pip("wheel", "./source", cwd=folder)
    pip("install", "--ignore-installed", "--prefix=prefix", *folder.glob("*.whl"), cwd=folder)
    return folder / "prefix", "bin"


def from_git(folder):
    pip("install", "--ignore-installed", "--prefix=prefix", f"git+{ROOT.as_uri()}", cwd=folder)
    return folder / "prefix", "bin"


def from_colcon(folder):
    if not COLCON:
        pytest.skip("there is no colcon")
    call("git", "clone", ROOT, "src/pactref_ros", cwd=folder)
    call(
        COLCON,
        "build",
        cwd=folder,
        AMENT_PREFIX_PATH=os.environ.get("AMENT_PREFIX_PATH", sys.prefix),
    )
    return folder / "install" / "pactref_ros", "lib/pactref_ros"


@pytest.mark.parametrize("install", [from_wheel, from_git, from_colcon])
def test_the_demo_runs(tmp_path, install):
    prefix, scripts = install(tmp_path)
    (package,) = prefix.glob("**/*-packages/pactref_ros")
    where = "import pactref_ros.graph as g; print(g.__file__, g.config_folder())"
    found = call(sys.executable, "-c", where, cwd=tmp_path, PYTHONPATH=package.parent)
    assert found.count(str(prefix)) == 2
    shown = call(prefix / scripts / "pactref", "demo", cwd=tmp_path, PYTHONPATH=package.parent)
    assert "gantry put the orange L down" in shown
