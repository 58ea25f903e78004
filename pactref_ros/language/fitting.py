"""Fits a network with Adam. The same examples always give the same network."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from pactref_ros.language.lexicon import Lexicon
from pactref_ros.language.network import Floats, Ints, Network, logistic

_BATCH = 512
_RAREST_FEATURE = 4  # occurrences


class Examples(NamedTuple):
    lexicon: Lexicon
    words: list[str]
    slots: Ints  # a row an example: indices into `words`, or -1
    numbers: Floats
    targets: Floats
    weights: Floats


class Recipe(NamedTuple):
    dimensions: int
    units: int
    epochs: int
    rate: float = 0.01
    decay: float = 0.05
    unit_dropout: float = 0.2
    word_dropout: float = 0.3  # hides which word it is, so that unseen words work
    language_dropout: float = 0.15  # leaves only word classes, so that unseen languages work
    members: int = 3  # networks that are averaged, so that little depends on the seed
    seed: int = 0


def fit(groups: Sequence[Examples], recipe: Recipe) -> Network:
    random = np.random.default_rng(recipe.seed)
    index = _index(groups)
    members = [_member(groups, *index, recipe, random) for _ in range(recipe.members)]
    stacked = (np.stack(parts) for parts in zip(*members, strict=True))
    # Stored models have half precision, and must behave as this one does.
    return Network(np.array(index[0]), *(part.astype("f2").astype("f") for part in stacked))


def _member(
    groups: Sequence[Examples],
    features: list[str],
    views: sparse.csr_matrix,
    slots: Ints,
    recipe: Recipe,
    random: np.random.Generator,
) -> list[Floats]:
    """One member's weights, in the order of `Network`'s fields."""
    numbers = np.concatenate([group.numbers for group in groups])
    targets = np.concatenate([group.targets for group in groups])
    weights = np.concatenate([group.weights for group in groups])[:, None] / np.float32(_BATCH)
    types = views.shape[0] // 3
    word_inputs = slots.shape[1] * recipe.dimensions
    inputs = word_inputs + numbers.shape[1]

    def noise(scale: float, *shape: int) -> Floats:
        return random.normal(0, scale, shape).astype(np.float32)

    parameters = [
        noise(0.05, len(features), recipe.dimensions),
        noise(inputs**-0.5, inputs, recipe.units),
        noise(0, 1, recipe.units),
        noise(recipe.units**-0.5, recipe.units, targets.shape[1]),
        noise(0, 1, targets.shape[1]) - 2,
    ]
    embeddings, hidden, hidden_bias, output, output_bias = parameters
    batches = [
        batch
        for _ in range(recipe.epochs)
        for batch in np.array_split(random.permutation(len(slots)), len(slots) // _BATCH + 1)
    ]
    optimiser = _Adam(parameters, recipe.decay)
    kept_units = (random.random((4 * _BATCH, recipe.units)) > recipe.unit_dropout).astype("f")
    kept_units /= 1 - recipe.unit_dropout
    for step, batch in enumerate(batches):
        size = len(batch)
        view = np.where(
            random.random((size, 1)) < recipe.language_dropout,
            2,
            random.random((size, slots.shape[1])) < recipe.word_dropout,
        )
        bags = views[(slots[batch] + view * types).ravel()]
        given = np.hstack([(bags @ embeddings).reshape(size, -1), numbers[batch]])
        kept = kept_units[random.integers(3 * _BATCH) :][:size]
        active = np.maximum(given @ hidden + hidden_bias, 0) * kept
        error = (logistic(active @ output + output_bias) - targets[batch]) * weights[batch]
        unit_error = error @ output.T * (active > 0) * kept
        word_error = (unit_error @ hidden[:word_inputs].T).reshape(-1, recipe.dimensions)
        gradients = [
            bags.T @ word_error,
            given.T @ unit_error,
            unit_error.sum(axis=0),
            active.T @ error,
            error.sum(axis=0),
        ]
        optimiser.step(gradients, recipe.rate * (1 - step / len(batches)))
    return parameters


def _index(groups: Sequence[Examples]) -> tuple[list[str], sparse.csr_matrix, Ints]:
    """Features; three views of each word type (whole, nameless, classes only); slots as types."""
    types: dict[tuple[Lexicon, str], int] = {}
    counts: Counter[int] = Counter()
    slots = []
    for group in groups:
        ids = [types.setdefault((group.lexicon, word), len(types) + 1) for word in group.words]
        counts.update(ids)
        slots.append(np.array([*ids, 0])[group.slots])
    bags = [[], *(lexicon.features(word) for lexicon, word in types)]
    seen: Counter[str] = Counter()
    for number, bag in enumerate(bags):
        seen.update(dict.fromkeys(bag, counts[number]))
    features = sorted(feature for feature, count in seen.items() if count >= _RAREST_FEATURE)
    columns = {feature: column for column, feature in enumerate(features)}
    rows = [
        [columns[f] for f in bag if f in columns and not (hidden and hidden in f)]
        for hidden in ("", ":=", ":")
        for bag in bags
    ]
    ends = np.cumsum([0, *map(len, rows)])
    entries = (np.ones(ends[-1], np.float32), [column for row in rows for column in row], ends)
    return features, sparse.csr_matrix(entries, (len(rows), len(features))), np.concatenate(slots)


class _Adam:
    def __init__(self, parameters: list[Floats], decay: float) -> None:
        self._state = [(p, np.zeros_like(p), np.zeros_like(p)) for p in parameters]
        self._decay = decay
        self._steps = 0

    def step(self, gradients: list[Floats], rate: float) -> None:
        self._steps += 1
        unbiased = rate * (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for (parameter, mean, square), gradient in zip(self._state, gradients, strict=True):
            # The small terms keep idle rows from decaying into slow, subnormal numbers.
            mean += 0.1 * (gradient - mean) + 1e-20
            square += 0.01 * (gradient * gradient - square) + 1e-20
            parameter *= 1 - rate * self._decay
            parameter -= unbiased * mean / (np.sqrt(square) + 1e-5)
