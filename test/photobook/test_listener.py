"""The paper's neural listener, on made-up features."""

import pytest

torch = pytest.importorskip("torch")

from benchmarks.photobook.listener import Features, Listener, items  # noqa: E402
from benchmarks.photobook.reader import Line  # noqa: E402
from pactref_ros.language.novelty import Novelty  # noqa: E402


def game(*said):
    return [
        Line(0, i, "A", text, target, tuple(range(6)), "cakes", "train")
        for i, (text, target) in enumerate(said)
    ]


def test_a_novel_utterance_leans_on_the_least_novel_history():
    talk = game(("a cake with stripes", 2), ("stripey cake", 2), ("cake guy", 2), ("the cake", 2))
    first, _, novel, plain = items(talk, Novelty("en"))
    assert first.history == [[]] * 6
    assert dict(novel.history[2]) == pytest.approx(
        {"a cake with stripes": 1, "stripey cake": 0}, abs=1e-6
    )
    assert [weight for _, weight in plain.history[2]] == pytest.approx([1 / 3] * 3)
    assert [weight for _, weight in list(items(talk, None))[2].history[2]] == [0.5, 0.5]


def test_the_head_learns_which_words_go_with_which_image():
    torch.manual_seed(0)
    texts = {f"text {i}": torch.randn(2 + i, 16) for i in range(6)}
    features = Features(texts, {i: torch.randn(8) for i in range(6)})
    lines = [item for i in range(6) for item in items(game((f"text {i}", i)), None)]
    listener = Listener(features, torch.float32)
    assert listener.ranks(lines) != [1] * 6
    listener.train(lines * 4, lines, epochs=30)
    assert listener.ranks(lines) == [1] * 6
    assert [listener.ranks([line]) for line in lines] == [[1]] * 6
