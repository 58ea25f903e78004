"""The paper's Table 3, from its neural listener. Needs the `listener` extra.

python -m benchmarks.photobook.table_3 FOLDER [--bfloat16] [--resnet NAME] [--cache DIR]
"""

import argparse
from pathlib import Path

import torch
from platformdirs import user_cache_path

from benchmarks.photobook.frozen import BERT, Encoder
from benchmarks.photobook.listener import Features, Listener, items
from benchmarks.photobook.reader import PhotoBook, read_photobook
from benchmarks.photobook.scores import LANG, novel_ones, print_row
from pactref_ros.errors import UserError
from pactref_ros.language.novelty import Novelty

PUBLISHED = {
    "ReRef": "train 95.2 / 97.3   test 85.3 / 91.2   novel 82.5 / 89.5",
    "with novelty weights": "train 97.6 / 98.7   test 85.4 / 92.1   novel 85.3 / 91.1",
}


def frozen_features(data: PhotoBook, resnet: str, dtype: torch.dtype, cache: Path) -> Features:
    lines = data.lines()
    images = sorted({image for line in lines for image in line.candidates})
    paths = [data.folder / "images" / f"{image}.jpg" for image in images]
    vectors = Encoder(resnet, dtype).cached_images(paths, cache)
    bert, texts = Encoder(BERT, dtype), {}
    for domain in sorted({line.domain for line in lines}):
        texts |= bert.cached_texts([line.text for line in lines if line.domain == domain], cache)
    return Features(texts, dict(zip(images, vectors, strict=True)))


def table_3(options: argparse.Namespace) -> None:
    data = read_photobook(options.folder)
    weightings = (None, Novelty(LANG, options.ngrams))
    dtype = torch.bfloat16 if options.bfloat16 else torch.float32
    features = frozen_features(data, options.resnet, dtype, options.cache)
    print(f"Accuracy / MRR, with {BERT} and {options.resnet} in {dtype}")
    for (title, published), novelty in zip(PUBLISHED.items(), weightings, strict=True):
        train, val, test, gold = (
            [item for game in games for item in items(game, novelty)]
            for games in (data.train, data.val, data.test, data.gold)
        )
        listener = Listener(features, dtype, options.seed)
        listener.train(train, val, options.epochs)
        ranks = listener.ranks(test)
        print_row(
            title,
            train=listener.ranks(train),
            test=ranks,
            novel=novel_ones(ranks, data.test),
            gold=listener.ranks(gold),
            val=listener.ranks(val),
        )
        print(f"{'  published':34}", published, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--resnet", default="microsoft/resnet-152", help="name or folder")
    parser.add_argument("--bfloat16", action="store_true", help="quicker where the CPU has it")
    parser.add_argument("--cache", type=Path, default=user_cache_path("pactref") / "photobook")
    parser.add_argument("--ngrams", type=Path, help="Google Books counts")
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--seed", type=int, default=0)
    try:
        table_3(parser.parse_args())
    except (UserError, OSError) as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
