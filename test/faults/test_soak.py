import pytest

from benchmarks.soak import soak


@pytest.mark.parametrize("hours", [0.2, pytest.param(8, marks=pytest.mark.slow)])
def test_hours_of_dialogue_leave_memory_flat(hours):
    # The last 1,000 utterances and the caches are full before half of the eight hours is over.
    stretches = list(soak(hours))
    assert stretches[-1].megabytes < stretches[3].megabytes * 1.05
