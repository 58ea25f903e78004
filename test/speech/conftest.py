import pytest

from pactref_ros.sim.speaker import Speaker


@pytest.fixture(scope="session")
def say():
    return Speaker("en").say
