"""The paper's two experiments: its model against a static and a retraining baseline."""

import random
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pactref_ros.corpus.types import Dialogue
from pactref_ros.evaluation.folds import CROSS_VALIDATION, TEST, Fold
from pactref_ros.resolver.paper_equations import Hyperparameters, bayesian_choice
from pactref_ros.resolver.paper_training import Features, Labels, experience_pairs, fit

System = Callable[[Features, Fold], list[Labels]]  # its choices for each tested dialogue

PACT, STATIC, RETRAIN = "Pact-ex+Lex", "Static", "Retrain"

PUBLISHED_TABLE_1 = {
    CROSS_VALIDATION: {PACT: "86.5", STATIC: "82.5 ***", RETRAIN: "86.4"},
    TEST: {PACT: "88.0", STATIC: "83.3 ***", RETRAIN: "89.9"},
}
PUBLISHED_TABLE_2: dict[str, dict[str, tuple[float, ...]]] = {
    CROSS_VALIDATION: {
        PACT: (78.2, 82.5, 83.6, 85.2, 84.5),
        STATIC: (66.0, 72.0, 72.9, 79.6, 79.2),
        RETRAIN: (81.4, 83.8, 83.7, 85.1, 85.4),
    },
    TEST: {
        PACT: (81.4, 84.9, 85.3, 82.6, 83.7, 83.7),
        STATIC: (59.7, 71.7, 72.9, 82.9, 82.9, 82.9),
        RETRAIN: (85.7, 88.4, 88.8, 89.9, 90.3, 90.3),
    },
}
# The paper does not name its one draw. Taking the first few pairs in this order gives all eleven of
# its static baseline's figures within 0.5 points, which no other order of the seven does.
PAPER_DRAW = tuple(f"pentocv/r{n}" for n in (3, 7, 1, 2, 4, 5, 8))
# Section 5.1, by the number of training pairs. Beyond five, Experiment 1's settings hold.
EXPERIMENT_2_SETTINGS = {
    1: Hyperparameters(k_ex=0.1, lam=0.1, stable=7),
    2: Hyperparameters(k_ex=1.0, lam=0.8, stable=6),
    3: Hyperparameters(k_ex=0.95, lam=0.65, stable=8),
    4: Hyperparameters(k_ex=0.75, lam=0.4, stable=5),
    5: Hyperparameters(k_ex=0.7, lam=0.3, stable=7),
}


def pact(features: Features, fold: Fold) -> list[Labels]:
    return _classified(features, fold, slice(None))


def static(features: Features, fold: Fold) -> list[Labels]:
    """Bags of words alone, with no update during the dialogue."""
    training = features.bags(fold.training), features.labels(fold.training)
    weights, intercepts = fit(*training, len(features.referents))
    return [(features.bags([name]) @ weights + intercepts).argmax(axis=1) for name in fold.tested]


def retrain(features: Features, fold: Fold) -> list[Labels]:
    """Bags of words alone, fitted afresh after each expression."""
    choices = []
    for name in fold.tested:
        names = [*fold.training, name]
        bags, labels = features.bags(names), features.labels(names)
        chosen = []
        for known in range(len(features.labels(fold.training)), len(labels)):
            weights, intercepts = fit(bags[:known], labels[:known], len(features.referents))
            chosen.append((bags[known] @ weights + intercepts).argmax())
        choices.append(np.array(chosen))
    return choices


def without_bags(features: Features, fold: Fold) -> list[Labels]:
    return _classified(features, fold, slice(len(features.referents)))


def equation_3(features: Features, fold: Fold) -> list[Labels]:
    """No classifier: the referent with the least cross-entropy."""
    experience = experience_pairs(fold.training)
    return [features.cross_entropies(name, experience).argmin(axis=1) for name in fold.tested]


def equation_1(features: Features, fold: Fold) -> list[Labels]:
    """No classifier. The prior is each referent's share of the training references."""
    prior = np.bincount(features.labels(fold.training), minlength=len(features.referents))
    choices = []
    for name in fold.tested:
        p_ex, p_pact, o_r = features.language_models(name, experience_pairs(fold.training))
        p_pact = np.where(o_r > 0, p_pact, -np.inf)  # an empty model has no probabilities yet
        choices.append(bayesian_choice(p_ex, p_pact, features.settings.lam, prior / prior.sum()))
    return choices


SYSTEMS: dict[str, System] = {PACT: pact, STATIC: static, RETRAIN: retrain}


def _classified(features: Features, fold: Fold, columns: slice) -> list[Labels]:
    def kept(inputs: sparse.csr_matrix) -> sparse.csr_matrix:
        return inputs if columns == slice(None) else inputs[:, columns]

    training = kept(features.training_set(fold.training)), features.labels(fold.training)
    weights, intercepts = fit(*training, len(features.referents))
    experience = experience_pairs(fold.training)
    return [
        (kept(features.test_set(name, experience)) @ weights + intercepts).argmax(axis=1)
        for name in fold.tested
    ]


@dataclass
class Marks:
    """One system's results on some folds."""

    chosen: dict[str, list[str]] = field(default_factory=dict)  # by dialogue
    right: dict[str, NDArray[np.bool_]] = field(default_factory=dict)
    seconds: float = 0.0  # of CPU time, from the loaded corpus to the last choice

    @property
    def accuracy(self) -> float:
        return fmean(float(marks.mean()) for marks in self.right.values())

    @property
    def rights(self) -> list[bool]:
        return [bool(mark) for marks in self.right.values() for mark in marks]

    @property
    def counts(self) -> list[tuple[int, int]]:
        return [(int(marks.sum()), len(marks)) for marks in self.right.values()]


def measure(
    system: System, dialogues: Sequence[Dialogue], folds: Iterable[Fold], settings: Hyperparameters
) -> Marks:
    started = time.process_time()
    features, marks = Features(dialogues, settings), Marks()
    for fold in folds:
        for name, choices in zip(fold.tested, system(features, fold), strict=True):
            marks.chosen[name] = [features.referents[choice] for choice in choices]
            marks.right[name] = choices == features.labels([name])
    marks.seconds = time.process_time() - started
    return marks


def drawn(folds: Iterable[Fold], pairs: int, draw: int | None) -> list[Fold]:
    """Experiment 2: each fold keeps a random few training pairs. None is the paper's draw."""
    smaller = []
    for fold in folds:
        if draw is None:
            kept = [name for name in PAPER_DRAW if name in fold.training][:pairs]
        else:
            kept = random.Random(f"{draw} {pairs} {fold.tested}").sample(fold.training, pairs)
        smaller.append(fold._replace(training=tuple(n for n in fold.training if n in kept)))
    return smaller
