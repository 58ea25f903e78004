"""The paper's neural listener (its Section 4): ReRef, with and without novelty weights."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from typing import NamedTuple

import torch
from torch import nn
from tqdm import trange

from benchmarks.photobook.reader import Game, Line
from pactref_ros.language.novelty import NOT_NOVEL, Novelty, history_weights

_CANDIDATES = 6
_BATCH = 128
_LEARNING_RATE = 1e-3
_DROPOUT = 0.25


class Item(NamedTuple):
    line: Line
    history: list[list[tuple[str, float]]]  # for each candidate: earlier texts, and their weights


def items(game: Game, novelty: Novelty | None) -> Iterator[Item]:
    """A history is averaged, unless `novelty` is given and finds an innovation in the utterance."""
    for at, line in enumerate(game):
        if not line.scored:
            continue
        dialogue = [earlier.text for earlier in game[:at]]
        is_novel = novelty and novelty.coefficient(line.text) < NOT_NOVEL
        history = []
        for image in line.candidates:
            texts = [earlier.text for earlier in game[:at] if earlier.target == image]
            coefficients = [novelty.coefficient(t, dialogue) if is_novel else 1.0 for t in texts]
            history.append(list(zip(texts, history_weights(coefficients), strict=True)))
        yield Item(line, history)


class Features:
    """What the frozen encoders gave: word pieces by text, and a vector by image."""

    def __init__(self, texts: Mapping[str, torch.Tensor], images: Mapping[int, torch.Tensor]):
        self._pieces, self._means = {}, {}
        for text, pieces in texts.items():
            self.add(text, pieces)
        stacked = torch.stack(list(images.values())).float()
        standard = (stacked - stacked.mean(0)) / stacked.std()
        self._images = dict(zip(images, standard, strict=True))
        self.sizes = next(iter(texts.values())).shape[1], stacked.shape[1]

    def add(self, text: str, pieces: torch.Tensor) -> None:
        self._pieces[text], self._means[text] = pieces, pieces.float().mean(0)

    def batch(self, some: Sequence[Item]) -> tuple[torch.Tensor, ...]:
        pieces = [self._pieces[item.line.text] for item in some]
        lengths = torch.tensor([len(rows) for rows in pieces])
        images = torch.stack([self._images[i] for item in some for i in item.line.candidates])
        history = torch.zeros(len(images), self.sizes[0])
        for i, earlier in enumerate(texts for item in some for texts in item.history):
            for text, weight in earlier:
                history[i].add_(self._means[text], alpha=weight)
        shape = len(some), _CANDIDATES, -1
        return torch.cat(pieces).float(), lengths, images.view(shape), history.view(shape)


class Head(nn.Module):
    def __init__(self, text_size: int, image_size: int, size: int = 512) -> None:
        super().__init__()
        self.dropout = nn.Dropout(_DROPOUT)
        self.word = nn.Linear(text_size, size)
        self.context = nn.Linear(_CANDIDATES * image_size, size)
        # One layer over [word; context], in two halves, since an utterance has only one context.
        self.joint_word, self.joint_context = nn.Linear(size, size), nn.Linear(size, size)
        self.attention = nn.Sequential(nn.Linear(size, size), nn.Tanh(), nn.Linear(size, 1))
        self.image = nn.Linear(image_size, size)
        self.history = nn.Linear(text_size, size, bias=False)

    def forward(self, pieces, lengths, images, history):
        """Log-odds of each candidate. All utterances' word pieces come end to end, unpadded."""
        owner = torch.arange(len(lengths)).repeat_interleave(lengths)
        context = self.joint_context(self.context(images.flatten(1)).relu())
        words = self.joint_word(self.dropout(self.word(pieces).relu()))
        joint = (words + context[owner]).relu()
        elsewhere = owner != torch.arange(len(lengths))[:, None]
        attention = self.attention(joint).T.expand(len(lengths), -1)
        utterance = attention.masked_fill(elsewhere, -torch.inf).softmax(1) @ joint
        candidates = (self.image(images) + self.history(history).relu()).relu()
        return (nn.functional.normalize(candidates.float(), dim=2) * utterance[:, None]).sum(2)


class Listener:
    def __init__(self, features: Features, dtype: torch.dtype, seed: int = 0) -> None:
        torch.manual_seed(seed)
        self.features, self.head, self._dtype = features, Head(*features.sizes), dtype

    def train(self, training: Sequence[Item], val: Sequence[Item], epochs: int) -> None:
        """Keeps the epoch that is best on `val`."""
        optimiser = torch.optim.AdamW(self.head.parameters(), fused=True)
        steps = epochs * -(-len(training) // _BATCH)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _LEARNING_RATE, steps)
        best, kept = -1, None
        for _ in trange(epochs, desc="epochs", disable=None):
            self.head.train()
            for chosen in torch.randperm(len(training)).split(_BATCH):
                optimiser.zero_grad()
                some = [training[i] for i in chosen.tolist()]
                nn.functional.cross_entropy(self._odds(some), _answers(some)).backward()
                optimiser.step()
                schedule.step()
            if (right := self.ranks(val).count(1)) > best:
                best, kept = right, deepcopy(self.head.state_dict())
        self.head.load_state_dict(kept)

    @torch.no_grad()
    def ranks(self, tested: Sequence[Item]) -> list[int]:
        self.head.eval()
        ranks = []
        for start in range(0, len(tested), _BATCH):
            some = tested[start : start + _BATCH]
            odds = self._odds(some)
            ranks += (odds >= odds.gather(1, _answers(some)[:, None])).sum(1).tolist()
        return ranks

    def _odds(self, some: Sequence[Item]) -> torch.Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=self._dtype == torch.bfloat16):
            return self.head(*self.features.batch(some)).float()


def _answers(some: Sequence[Item]) -> torch.Tensor:
    return torch.tensor([item.line.candidates.index(item.line.target) for item in some])
