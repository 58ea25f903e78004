"""Trains the paper's model: features for whole dialogues at once, and a linear SVC."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import log_softmax
from sklearn.svm import LinearSVC

from pactref_ros.corpus.types import Dialogue, Reference
from pactref_ros.errors import UserError
from pactref_ros.records import likeliest
from pactref_ros.resolver.ngram import Gram, Lidstone, ngrams
from pactref_ros.resolver.paper import PaperModel, kinds_of
from pactref_ros.resolver.paper_equations import (
    Array,
    Hyperparameters,
    Pacts,
    bag_weight,
    joint_score,
    lambda_r,
    words_of,
    z_scored_cross_entropy,
)

Labels = NDArray[np.intp]

# Experience models of one size give features of one scale. The authors keep theirs at five pairs
# by leaving these out, in this order.
_SPARE_PAIRS = ("pentocv/r3", "pentocv/r7")
_EXPERIENCE_PAIRS = 5
_SHARPNESSES = np.arange(1.0, 6.1, 0.25)


def has_fixed_pieces(dialogue: Dialogue) -> bool:
    """The paper's model needs the same pieces throughout, which TAKE and TAKE-CV do not have."""
    return len({id(turn.scene) for turn in dialogue.turns}) == 1 and any(dialogue.references())


def train(dialogues: Iterable[Dialogue], settings: Hyperparameters | None = None) -> PaperModel:
    usable = [dialogue for dialogue in dialogues if has_fixed_pieces(dialogue)]
    if not usable:
        raise UserError(
            "the paper's method needs dialogues about one set of pieces, as in PENTO-CV"
        )
    features = Features(usable, settings or Hyperparameters())
    names = [dialogue.id for dialogue in usable]
    inputs, labels = features.training_set(names), features.labels(names)
    weights, intercepts = fit(inputs, labels, len(features.referents))
    margins = inputs @ weights + intercepts
    rows = np.arange(len(labels))
    sharpness = max(_SHARPNESSES, key=lambda s: log_softmax(s * margins, 1)[rows, labels].sum())
    table = list(map(tuple, weights.tolist()))
    size = len(features.referents)
    return PaperModel(
        settings=features.settings,
        referents=features.referents,
        experience=tuple(tuple(m.counts.items()) for m in features.p_ex(experience_pairs(names))),
        entropy_weights=tuple(table[:size]),
        word_weights=dict(zip(features.vocabulary, table[size:], strict=True)),
        intercepts=tuple(intercepts.tolist()),
        sharpness=float(sharpness),
    )


def experience_pairs(available: Sequence[str]) -> tuple[str, ...]:
    spare = [name for name in _SPARE_PAIRS if name in available]
    dropped = spare[: max(len(available) - _EXPERIENCE_PAIRS, 0)]
    return tuple(name for name in available if name not in dropped)


def fit(inputs: sparse.csr_matrix, labels: Labels, classes: int) -> tuple[Array, Array]:
    """A default `LinearSVC`, as weights [feature][class] and intercepts. Unseen classes lose."""
    weights, intercepts = np.zeros((inputs.shape[1], classes)), np.full(classes, -10.0)
    seen = np.unique(labels)
    if len(seen) == 1:
        intercepts[seen] = 1.0
        return weights, intercepts
    svc = LinearSVC(dual="auto", random_state=0).fit(inputs, labels)
    sign = np.array([-1.0, 1.0]) if len(seen) == 2 else 1.0  # two classes share one margin
    weights[:, seen], intercepts[seen] = svc.coef_.T * sign, svc.intercept_ * sign
    return weights, intercepts


@dataclass(frozen=True)
class _Pair:
    """What a dialogue gives whatever the other dialogues are."""

    labels: Labels
    lengths: Array  # [expression][1]
    bags: sparse.csr_matrix  # [expression][word], over the number of words: for the baselines
    pact_bags: sparse.csr_matrix  # the same by `bag_weight`
    grams: list[Gram]  # the distinct ones
    gram_counts: sparse.csr_matrix  # [expression][gram]
    counts: list[Counter[Gram]]  # by referent
    p_pact: Array  # [expression][referent], before the expression is taught
    o_r: Array


class Features:
    """The classifier's inputs for any division of some dialogues into training and test."""

    def __init__(self, dialogues: Sequence[Dialogue], settings: Hyperparameters) -> None:
        self.settings = settings
        said = {
            dialogue.id: [(words_of(r.expression.text), _kind(r)) for r in dialogue.references()]
            for dialogue in dialogues
        }
        self.referents = tuple(sorted({kind for pair in said.values() for _, kind in pair}))
        self.vocabulary = sorted({w for pair in said.values() for words, _ in pair for w in words})
        self._pairs = {name: self._pair(expressions) for name, expressions in said.items()}
        self._experience: dict[frozenset[str], list[Lidstone]] = {}

    def labels(self, names: Sequence[str]) -> Labels:
        return np.concatenate([self._pairs[name].labels for name in names])

    def bags(self, names: Sequence[str]) -> sparse.csr_matrix:
        return sparse.vstack([self._pairs[name].bags for name in names], format="csr")

    def p_ex(self, names: Sequence[str]) -> list[Lidstone]:
        key = frozenset(names)
        if key not in self._experience:
            self._experience[key] = []
            for referent in range(len(self.referents)):
                counts: Counter[Gram] = Counter()
                for name in names:
                    counts.update(self._pairs[name].counts[referent])
                self._experience[key].append(Lidstone(self.settings.k_ex, counts))
        return self._experience[key]

    def language_models(self, name: str, experience: Sequence[str]) -> tuple[Array, Array, Array]:
        """p_ex, p_pact and o_r for each of a dialogue's expressions, in order."""
        pair = self._pairs[name]
        by_gram = np.array([model.log_probabilities(pair.grams) for model in self.p_ex(experience)])
        return pair.gram_counts @ by_gram.T, pair.p_pact, pair.o_r

    def cross_entropies(self, name: str, experience: Sequence[str]) -> Array:
        p_ex, p_pact, o_r = self.language_models(name, experience)
        weight = lambda_r(o_r, self.settings.lam, self.settings.stable)
        return z_scored_cross_entropy(joint_score(p_ex, p_pact, weight), self._pairs[name].lengths)

    def training_set(self, names: Sequence[str]) -> sparse.csr_matrix:
        """Each dialogue's experience is the others; a lone dialogue has to be its own."""
        entropies = [
            self.cross_entropies(name, experience_pairs([n for n in names if n != name] or names))
            for name in names
        ]
        return self._inputs(np.vstack(entropies), names)

    def test_set(self, name: str, experience: Sequence[str]) -> sparse.csr_matrix:
        return self._inputs(self.cross_entropies(name, experience), [name])

    def _inputs(self, entropies: Array, names: Sequence[str]) -> sparse.csr_matrix:
        bags = sparse.vstack([self._pairs[name].pact_bags for name in names], format="csr")
        return sparse.hstack([sparse.csr_matrix(entropies), bags], format="csr")

    def _pair(self, said: list[tuple[tuple[str, ...], str]]) -> _Pair:
        labels = [self.referents.index(kind) for _, kind in said]
        all_grams = [ngrams(words, self.settings.n_ex) for words, _ in said]
        grams = list(dict.fromkeys(gram for some in all_grams for gram in some))
        counts: list[Counter[Gram]] = [Counter() for _ in self.referents]
        pacts = Pacts(len(self.referents), self.settings)
        p_pact, o_r = [], []
        for (words, _), some, label in zip(said, all_grams, labels, strict=True):
            counts[label].update(some)
            p_pact.append(pacts.p_pact(words))
            o_r.append(list(pacts.o_r))
            pacts.teach(words, label)
        lengths = np.array([[max(len(words), 1)] for words, _ in said], dtype=float)
        bags = _count_matrix([words for words, _ in said], self.vocabulary)
        return _Pair(
            labels=np.array(labels),
            lengths=lengths,
            bags=sparse.csr_matrix(bags.multiply(1 / lengths)),
            pact_bags=sparse.csr_matrix(bags.multiply([[bag_weight(words)] for words, _ in said])),
            grams=grams,
            gram_counts=_count_matrix(all_grams, grams),
            counts=counts,
            p_pact=np.array(p_pact),
            o_r=np.array(o_r),
        )


def _kind(reference: Reference) -> str:
    piece = next(piece for piece in reference.turn.scene.pieces if piece.id == reference.piece)
    return likeliest(kinds_of(piece)) or piece.id


def _count_matrix(rows: Sequence[Sequence[object]], columns: Sequence[object]) -> sparse.csr_matrix:
    index = {item: i for i, item in enumerate(columns)}
    cells = np.array([index[item] for row in rows for item in row], dtype=np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    matrix = sparse.csr_matrix((np.ones(len(cells)), cells, starts), (len(rows), len(columns)))
    matrix.sum_duplicates()
    return matrix
