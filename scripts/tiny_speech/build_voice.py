"""Records the scripted speaker's words with espeak-ng: build_voice.py de|en"""

import argparse

import espeak
import msgspec
import numpy as np
import soundfile

from pactref_ros.sim.speaker import FORMAT, VOICES, Voice
from pactref_ros.speech.audio import RATE

WORDS_PER_MINUTE = 170
AUDIBLE = 0.003  # of full scale
GAIN = 0.6  # leaves room for the codec's overshoot
GUARD = RATE // 20  # samples between words, so that the codec smears none into the next


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lang")
    lang = parser.parse_args().lang
    script = espeak.script(lang)
    spans, position = {}, 0
    with soundfile.SoundFile(VOICES / f"{lang}.ogg", "w", RATE, 1, compression_level=0.9) as out:
        for word in script.words.split():
            samples = espeak.speak(word, script.voice, WORDS_PER_MINUTE)
            audible = np.flatnonzero(abs(samples) > AUDIBLE)
            clip = GAIN * samples[audible[0] : audible[-1] + 1]
            out.write(np.pad(clip, (0, GUARD)))
            spans[word] = (position, position + len(clip))
            position += len(clip) + GUARD
    (VOICES / f"{lang}.json").write_bytes(msgspec.json.encode(Voice(FORMAT, spans)) + b"\n")


if __name__ == "__main__":
    main()
