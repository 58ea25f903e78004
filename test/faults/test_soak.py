import math

import pytest

from benchmarks.graph import under_load
from benchmarks.soak import soak
from pactref_ros.nodes.launcher import private_domain


@pytest.mark.parametrize("hours", [0.2, pytest.param(8, marks=pytest.mark.slow)])
def test_hours_of_dialogue_leave_memory_flat(hours):
    # The last 1,000 utterances and the caches are full before half of the eight hours is over.
    stretches = list(soak(hours))
    assert stretches[-1].megabytes < stretches[3].megabytes * 1.05


@pytest.mark.slow
def test_ten_minutes_with_camera_and_speech_leave_memory_flat():
    with private_domain():
        _, first, second = under_load(600)
    print(first, second, sep="\n")
    assert second.megabytes < min(700, first.megabytes * 1.05)
    assert second.frames and math.isfinite(second.delay)  # it still sees and answers
