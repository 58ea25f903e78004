import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


# After 20 s DDS gives the other host up, and must discover it anew.
@pytest.mark.parametrize("seconds", [6, pytest.param(40, marks=pytest.mark.slow)])
def test_a_cut_link_halts_the_arm_and_the_graph_recovers_with_it(seconds):
    able = shutil.which("ip") and not subprocess.run(["unshare", "--net", "true"]).returncode
    if not able and not os.environ.get("CI"):
        pytest.skip("making network namespaces needs root and iproute2")
    script = Path(__file__).parents[1] / "two_hosts.py"
    command = ["unshare", "--net", sys.executable, script, str(seconds)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.stdout == "recovered\n", done.stderr
