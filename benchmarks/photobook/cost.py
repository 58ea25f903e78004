"""Time for one utterance, and peak memory: our resolver beside the paper's listener.

python -m benchmarks.photobook.cost FOLDER

Each runs in a fresh process on one thread, and takes the test games an utterance at a time, as
a robot would. The listener's image vectors and weights are random, since only their size counts;
that leaves ResNet's own time and memory out, in its favour.
"""

import argparse
import re
from collections.abc import Callable, Sequence
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

from benchmarks.photobook.reader import Game, lines_of, read_photobook
from benchmarks.photobook.scores import LANG

_GAMES = 12
_ROUNDS = 3
_RESNET_SIZE = 2048

Play = Callable[[Sequence[Game]], object]


def our_resolver(folder: Path, _: Sequence[Game]) -> Play:
    from benchmarks.photobook import ours
    from pactref_ros.resolver.ranker import RankerModel

    model = RankerModel.load(folder)
    return lambda games: list(ours.ranks(model, games))


def their_listener(dtype_name: str, games: Sequence[Game]) -> Play:
    import torch

    from benchmarks.photobook.frozen import BERT, Encoder
    from benchmarks.photobook.listener import Features, Listener, items
    from pactref_ros.language.novelty import Novelty

    torch.set_num_threads(1)
    dtype = getattr(torch, dtype_name)
    bert, novelty, lines = Encoder(BERT, dtype), Novelty(LANG), lines_of(games)
    images = {image: torch.randn(_RESNET_SIZE) for line in lines for image in line.candidates}
    listener = Listener(Features({"": bert.texts([""])[0]}, images), dtype)
    listener.head.to(dtype)

    def play(some: Sequence[Game]) -> None:
        for item in (item for game in some for item in items(game, novelty)):
            listener.features.add(item.line.text, bert.texts([item.line.text])[0])
            listener.ranks([item])

    return play


def measure(prepare: Callable[[Sequence[Game]], Play], games: list[Game]) -> tuple[float, float]:
    """Seconds an utterance, after one game to warm up, and megabytes."""
    play = prepare(games)
    play(games[:1])
    start = process_time()
    play(games[1:])
    seconds = (process_time() - start) / len(lines_of(games[1:]))
    # getrusage would report the parent's peak.
    return seconds, int(
        re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    ) / 1024


def main() -> None:
    from benchmarks.photobook import ours

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    data = read_photobook(parser.parse_args().folder)
    with TemporaryDirectory() as folder, get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        ours.train(data.train).save(Path(folder))
        systems = {
            "our resolver": partial(our_resolver, Path(folder)),
            "listener, float32": partial(their_listener, "float32"),
            "listener, bfloat16": partial(their_listener, "bfloat16"),
        }
        rounds = [
            [
                pool.apply(measure, (system, data.test[i::_ROUNDS][:_GAMES]))
                for system in systems.values()
            ]
            for i in range(_ROUNDS)
        ]
    for i, title in enumerate(systems):
        seconds, megabytes = map(median, zip(*(costs[i] for costs in rounds), strict=True))
        ratio = median(costs[i][0] / costs[0][0] for costs in rounds)
        print(f"{title:20}{1e3 * seconds:6.2f} ms  {ratio:4.0f} times ours  {megabytes:5.0f} MB")


if __name__ == "__main__":
    main()
