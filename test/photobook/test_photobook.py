"""PhotoBook's reader, and the product's resolver on it."""

import gzip
import json

import pytest

from benchmarks.photobook import ours
from benchmarks.photobook.__main__ import one_game_a_domain
from benchmarks.photobook.reader import lines_of, read_photobook
from benchmarks.photobook.scores import accuracy
from pactref_ros.errors import UserError
from pactref_ros.resolver.weights import PARTS, ROW


def line(game, message, split, target=1, domain="cakes"):
    return {
        "game": game, "message": message, "speaker": "A", "text": "gla*ses",
        "text_published": "glasses", "target": target, "candidates": [1, 2, 3, 4, 5, 6],
        "domain": domain, "split": split,
    }  # fmt: skip


def write(path, *lines):
    path.write_bytes(gzip.compress("\n".join(map(json.dumps, lines)).encode()))


def test_gold_games_are_never_trained_on(tmp_path):
    chains = line(1, 9, "train"), line(1, 2, "train"), line(2, 0, "train"), line(3, 0, "test")
    write(tmp_path / "chains_v2.jsonl.gz", *chains)
    gold = line(2, 0, "gold"), line(2, 1, "gold", target=7), line(4, 0, "gold", domain="boats")
    write(tmp_path / "gold.jsonl.gz", *gold)
    data = read_photobook(tmp_path)
    assert [(x.game, x.message, x.text) for x in lines_of(data.train)] == [
        (1, 2, "glasses"),
        (1, 9, "glasses"),
    ]
    assert [(x.game, x.scored) for x in lines_of(data.gold)] == [(2, True), (2, False)]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UserError, match="chains_v2"):
        read_photobook(tmp_path)


@pytest.fixture(scope="module")
def photobook(real_data):
    return read_photobook(real_data / "photobook")


def test_one_game_a_domain_is_enough_for_most_utterances(photobook):
    model = ours.train(one_game_a_domain(photobook.train, seed=0))
    assert accuracy(list(ours.ranks(model, photobook.val[::3]))) > 70
    assert not model.weights[[ROW[name] for name in PARTS["discourse"]]].any()


@pytest.mark.slow
def test_all_training_games(photobook):
    model = ours.train(photobook.train)
    assert accuracy(list(ours.ranks(model, photobook.test))) >= 89
    assert accuracy(list(ours.ranks(model, photobook.gold))) >= 92.5
