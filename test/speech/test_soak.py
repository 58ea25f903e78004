import os
import random
from pathlib import Path

import numpy as np
import pytest
from speech_ear import Ear

from pactref_ros.sim.speaker import silence

SENTENCES = ["take the red cross", "yes", "no the other one", "give me the cactus", "go on"]


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


@pytest.mark.slow
def test_an_hour_of_talk_leaves_memory_flat_and_times_true(say):
    ear, chance, noise = Ear(), random.Random(0), np.random.default_rng(0)
    settled = []
    while ear.clock < 3600:
        sentence, muted = chance.choice(SENTENCES), chance.random() < 0.1
        clip = np.concatenate([say(sentence), silence(chance.uniform(0.3, 1))])
        start = ear.clock + 0.3
        ear.set_speaking(muted)
        ear.play(*np.array_split(clip + noise.normal(0, 3, len(clip)).astype(np.int16), 40))
        assert ear.finals == ([] if muted else [sentence])
        if not muted:
            assert ear.records[-1].words[0].start == pytest.approx(start, abs=0.15)
        ear.events.clear()
        if ear.clock > 900:
            settled.append(resident_megabytes())
    quarter = len(settled) // 3
    early, late = max(settled[:quarter]), max(settled[-quarter:])
    print(f"peak {early:.1f} MB in the second quarter of the hour, {late:.1f} MB in the last")
    assert late - early < 2
