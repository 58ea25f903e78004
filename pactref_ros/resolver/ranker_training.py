"""Trains the ranker: counts what words say, then fits the weights on replayed dialogues."""

from collections.abc import Iterator, Sequence, Set
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from pactref_ros.corpus.script import Protocol, script
from pactref_ros.corpus.types import Dialogue
from pactref_ros.errors import UserError
from pactref_ros.language.mishearing_training import count_words
from pactref_ros.language.words import tokenize
from pactref_ros.records import Feedback, Game, Scene, Utterance
from pactref_ros.resolver import roles, weights, wording
from pactref_ros.resolver.experience import Counts
from pactref_ros.resolver.lexicon import lexicon
from pactref_ros.resolver.novelty import Weighting
from pactref_ros.resolver.ranker import RankerModel
from pactref_ros.resolver.scoring import WORDING
from pactref_ros.resolver.table import Looks, Vector

_FOLDS = 20
_SHRINKAGE = 3.0  # pull of each weight toward its starting value
_WORDING_SHRINKAGE = 30.0  # its features are sums over many words, and so far larger


class Example(NamedTuple):
    features: Vector
    contexts: Vector
    answer: int


def train(
    dialogues: Sequence[Dialogue],
    lang: str = "de",
    without: Set[str] = frozenset(),
    weighting: Weighting = "rarity",
) -> RankerModel:
    """Each dialogue is replayed with the others' experience, as a new partner's would be.

    `without` names parts of the evidence that get no weight, for ablations.
    """
    folds = [dialogues[i::_FOLDS] for i in range(min(_FOLDS, len(dialogues)))]
    counts = [Counts.total(count(dialogue, lang) for dialogue in fold) for fold in folds]
    examples: list[Example] = []
    for i, fold in enumerate(folds):
        stranger = RankerModel(
            Counts.total(counts[:i] + counts[i + 1 :]), weights.initial(), weighting
        )
        for dialogue in fold:
            examples += replay(stranger, dialogue, lang)
    if not examples:
        raise UserError("nothing to train on: these dialogues hold no reference to a piece")
    fitted = fit(examples, without).round(4)
    return RankerModel(
        Counts.total(counts).rounded(), fitted, weighting, count_words(dialogues, lang)
    )


def count(dialogue: Dialogue, lang: str) -> Counts:
    counts = Counts()
    scene, looks = None, Looks(())
    named: set[str] = set()
    for reference in dialogue.references():
        if reference.turn.scene is not scene:
            scene = reference.turn.scene
            looks = Looks(scene.pieces)
        if reference.piece in looks.index:
            words = tokenize(reference.expression.text)
            piece = looks.index[reference.piece]
            if labels := wording.own_shapes(looks, piece):
                wording.count(counts.wording, words, labels, reference.piece in named, lang)
                named.add(reference.piece)
            else:
                said = roles.single(lexicon(lang).tokens(words), words)
                counts.count(said, looks, piece, Path(lang).stem)
    return counts


def replay(model: RankerModel, dialogue: Dialogue, lang: str) -> Iterator[Example]:
    resolver = model.resolver(lang, None)
    for record in script(dialogue, Protocol(anaphors=True)):
        if isinstance(record, Scene):
            resolver.see(record)
        elif isinstance(record, Game):
            resolver.new_game()
        elif isinstance(record, Utterance):
            (reading,) = resolver.read(record)
        elif isinstance(record, Feedback) and record.piece in reading.scores:
            scored = reading.memo.scored
            yield Example(
                scored.features,
                np.array(scored.contexts, float),
                list(reading.scores).index(record.piece),
            )
            resolver.confirm(reading, record.piece)


def fit(examples: Sequence[Example], without: Set[str] = frozenset()) -> Vector:
    """Maximises the probability of the right pieces, under a softmax over each scene."""
    start, free = weights.initial(), weights.trainable()
    left_out = [weights.ROW[name] for part in without for name in weights.PARTS[part]]
    start[left_out], free[left_out] = 0.0, False
    pulls = np.full(start.shape, _SHRINKAGE)
    pulls[WORDING] = _WORDING_SHRINKAGE
    pull = pulls[free]
    sizes = np.array([example.features.shape[1] for example in examples])
    groups = []
    for size in np.unique(sizes):
        alike = [example for example, n in zip(examples, sizes, strict=True) if n == size]
        features = np.stack([example.features for example in alike])
        answers = np.array([example.answer for example in alike])
        right = features[np.arange(len(alike)), :, answers]
        groups.append((features - right[:, :, None], np.stack([e.contexts for e in alike])))

    def weights_at(step: Vector) -> Vector:
        moved = start.copy()
        moved[free] += step
        return moved

    def loss(step: Vector) -> tuple[float, Vector]:
        current = weights_at(step)
        total, gradient = 0.0, np.zeros_like(start)
        for gaps, contexts in groups:
            odds = ((contexts @ current.T)[:, None, :] @ gaps)[:, 0]
            top = odds.max(1, keepdims=True)
            shares = np.exp(odds - top)
            sums = shares.sum(1, keepdims=True)
            meant = (1 - weights.SLIPS) * np.exp(-top) / sums
            right = meant + weights.SLIPS / gaps.shape[2]
            total -= float(np.log(right).sum())
            gradient += (gaps @ (shares * (meant / right / sums))[:, :, None])[:, :, 0].T @ contexts
        return total + float(pull * step @ step) / 2, gradient[free] + pull * step

    best = minimize(
        loss,
        np.zeros(free.sum()),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": 150, "ftol": 1e-6},
    )
    return weights_at(best.x)
