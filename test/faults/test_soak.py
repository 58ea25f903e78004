import pytest

from benchmarks.soak import soak


@pytest.mark.parametrize("hours", [0.2, pytest.param(8, marks=pytest.mark.slow)])
def test_hours_of_dialogue_leave_memory_flat(hours):
    # The last 1,000 utterances stay open to feedback; after two hours that much is held.
    _, second, *_, last = soak(hours)
    assert last.megabytes < second.megabytes * 1.05
