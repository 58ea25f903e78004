"""Trains a tiny Vosk model on the scripted speaker and on other espeak-ng voices.

Needs espeak-ng and conda-forge's CPU build of kaldi. Run build_voice.py first.
"""

import argparse
import random
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import espeak
import kaldi
import numpy as np
import soundfile
from sklearn.neural_network import MLPClassifier
from tqdm import tqdm

from pactref_ros.sim.speaker import Speaker
from pactref_ros.speech.audio import FULL_SCALE, RATE
from pactref_ros.speech.models import TINY_MODELS

UNKNOWN = "[unk]"
JOINED_ROUNDS = 20  # how often the scripted speaker says each word
FLUENT_ROUNDS = 14  # and how often espeak-ng does, in connected speech
VARIANTS = ["", "", "", "+m1", "+m2", "+m3", "+m4", "+f1", "+f2", "+f4"]
NOISE_LEVELS = [0, 0, 0, 1, 3, 20, 80]  # standard deviations, of FULL_SCALE
OFFSETS = range(-10, 11, 2)  # the frames that the network sees
HIDDEN = 192  # units in each of two layers
BATCH_SIZES = [256] * 5 + [512, 1024, 2048, 4096, 8192]  # of each epoch; large ones settle it
PRIOR_WEIGHT = 0.7  # how far posteriors are turned into likelihoods


def lexicon(script: espeak.Script) -> dict[str, tuple[str, ...]]:
    words: dict[tuple[str, ...], str] = {("SPN",): UNKNOWN}
    for word in script.words.split():
        other = words.setdefault(espeak.phonemes(word, script.voice), word)
        if other != word:
            raise SystemExit(f"{word!r} sounds like {other!r}")
    return {word: spoken for spoken, word in words.items()}


def sentences(words: list[str], rounds: int, chance: random.Random) -> Iterator[list[str]]:
    """Words in random order, so that each is heard in many contexts."""
    pool = chance.sample(words * rounds, len(words) * rounds)
    while pool:
        length = chance.randint(1, 9)
        yield pool[:length]
        del pool[:length]


def speech(lang: str, chance: random.Random) -> Iterator[tuple[list[str], np.ndarray]]:
    script, speaker = espeak.script(lang), Speaker(lang)

    def phrased(words: list[str]) -> str:
        return " ".join(word + "," * (chance.random() < 0.1) for word in words)

    def fluently(text: str) -> np.ndarray:
        voice = script.voice + chance.choice(VARIANTS)
        return 0.6 * espeak.speak(text, voice, chance.randint(125, 180), chance.randint(30, 70))

    for words in sentences(script.words.split(), JOINED_ROUNDS, chance):
        apart = [token for word in words for token in (kaldi.PAUSE, word)]
        yield [*apart, kaldi.PAUSE], speaker.say(phrased(words), pause=0.1) / FULL_SCALE
    for words in sentences(script.words.split(), FLUENT_ROUNDS, chance):
        yield words, fluently(phrased(words))
    for word in script.unknown.split() * 3:
        yield [UNKNOWN], fluently(word)


def record(lang: str, folder: Path) -> dict[Path, list[str]]:
    chance, noise = random.Random(0), np.random.default_rng(0)
    recordings = {}
    for number, (words, samples) in enumerate(tqdm(speech(lang, chance), "speaking")):
        padded = np.pad(samples, (chance.randint(500, 4000), chance.randint(500, 4000)))
        hiss = noise.normal(0, chance.choice(NOISE_LEVELS) / FULL_SCALE, len(padded))
        path = folder / f"{number:05}.wav"
        soundfile.write(path, (padded * chance.uniform(0.4, 1.4) + hiss).clip(-1, 1), RATE)
        recordings[path] = words
    return recordings


def train_network(aligned: list[tuple[np.ndarray, np.ndarray]]) -> list[np.ndarray]:
    spliced, labels = [], []
    for mfccs, phonemes in aligned:
        frames = kaldi.SUBSAMPLING * np.arange(len(phonemes))[:, None] + OFFSETS
        for shift in (-1, 0, 1):
            spliced.append(mfccs[(frames + shift).clip(0, len(mfccs) - 1)].reshape(len(frames), -1))
            labels.append(phonemes)
    inputs, targets = np.vstack(spliced), np.concatenate(labels)
    mean, spread = inputs.mean(0), inputs.std(0)
    inputs = (inputs - mean) / spread
    network = MLPClassifier((HIDDEN, HIDDEN), learning_rate_init=2e-3, alpha=0.02, random_state=0)
    for batch_size in tqdm(BATCH_SIZES, "training"):
        network.set_params(batch_size=batch_size)
        network.partial_fit(inputs, targets, classes=np.arange(targets.max() + 1))
    layers = [np.c_[w.T, b] for w, b in zip(network.coefs_, network.intercepts_, strict=True)]
    layers[0][:, :-1] /= spread
    layers[0][:, -1] -= layers[0][:, :-1] @ mean
    layers[-1][:, -1] -= PRIOR_WEIGHT * np.log(np.bincount(targets) / len(targets))
    return layers


def widened(layers: list[np.ndarray], width: int) -> list[np.ndarray]:
    """The same function at a higher cost: the added hidden units have no weights."""
    wide = []
    for layer in layers:
        rows = 0 if layer is layers[-1] else width - HIDDEN
        columns = 0 if layer is layers[0] else width - HIDDEN
        weights = np.pad(layer[:, :-1], ((0, rows), (0, columns)))
        wide.append(np.c_[weights, np.pad(layer[:, -1], (0, rows))])
    return wide


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lang")
    parser.add_argument("kaldi", type=Path, help="the conda environment that holds Kaldi")
    parser.add_argument("--width", type=int, default=HIDDEN, help="pad the network, for benchmarks")
    parser.add_argument("-o", "--output", type=Path, help="instead of the package's own model")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        recipe = kaldi.Recipe(options.kaldi.resolve(), work, lexicon(espeak.script(options.lang)))
        aligned = recipe.align(record(options.lang, work))
        recipe.write_network(widened(train_network(aligned), options.width), OFFSETS)
        recipe.write_graph()
        output = options.output or TINY_MODELS / f"tiny-{options.lang}"
        shutil.copytree(work / "model", output, dirs_exist_ok=True)


if __name__ == "__main__":
    main()
