"""The ranker's shared weights: one for each feature in each context, and where training starts.

A candidate's log-odds are `features @ weights @ contexts`. The contexts describe the mention, not
the candidate, so the sum still splits into parts.
"""

import numpy as np

from pactref_ros.resolver import discourse, experience, novelty, pacts, space, wording
from pactref_ros.resolver.table import Mask, Vector

PARTS: dict[str, tuple[str, ...]] = {
    "pact": pacts.FEATURES,
    "novelty": (*pacts.NOVELTY_FEATURES, *novelty.FEATURES),
    "discourse": (*discourse.FEATURES, "the same", "not the other"),
    "experience": (*experience.FEATURES, "all fits", "only fit", *space.FEATURES, "negated"),
}
FEATURES = (*(name for names in PARTS.values() for name in names), *wording.FEATURES)
PARTS["pact"] += wording.PACT
PARTS["novelty"] += wording.NOVELTY
PARTS["experience"] += wording.EXPERIENCE
ROW = {name: i for i, name in enumerate(FEATURES)}
CONTEXTS = (
    "always", "noisy scene", "vague", "pronoun", "after preposition", "after take", "after next",
    "after put", "continued",
)  # fmt: skip

SLIPS = 0.015  # share of mentions that mean another piece than all the evidence says

# These say what a sentence means or what feedback does, which the corpora hardly ever exercise.
_FIXED = {
    "settled": 1.0, "nameless": 1.0, "refused": -2.0, "sounds like": 5.0, "rare word's owner": 3.0,
    "just refused": -1.0, "the same": 5.0, "not the other": -9.0, "near miss": 1.3, "only fit": 1.3,
    "adjacent": 1.2, "bearing": 0.9, "extreme": 9.0, "negated": -14.0,
}  # fmt: skip
_START = {
    "always": _FIXED | {
        "word": 0.4, "word's owner": 0.8, "other words": 1.0, "name": 0.7, "name's owner": 1.0,
        "noun": 0.5, "gender": 0.3, "last": 0.5, "recent": 0.3, "this minute": 1.0, "often": -0.5,
        "left over": 1.0, "last target": 0.5, "colour fits": 0.7, "colour learned": 0.5,
        "tint": 0.5, "lightness": 3.5, "shape fits": 0.4, "shape learned": 0.6,
        "word learned": 0.5, "all fits": 0.5, "half": 1.0, "along": 1.0,
        "across": 2.0, "midway": 2.0, "outer": 0.5, "behind": 1.5, "far": 3.0,
        "weighted history": 0.5,
        "wording": 0.25, "wording's votes": 0.1, "wording's pairs": 0.2, "wording's opening": 0.3,
        "spelling": 1.2, "wordiness": -0.12, "popular": 0.4, "worded": 0.2,
        "worded otherwise": 0.08, "has a name": 1.1, "again": 0.5, "words echo last": 1.3,
        "spelling echoes": 1.8, "word shared": -0.5,
    },
    "noisy scene": {
        "colour fits": -0.4, "shape fits": -0.2, "only fit": -1.2, "adjacent": -0.5,
        "bearing": -0.7,
    },
    "vague": {"last": 0.5},
    "pronoun": {"last": 1.0},
}  # fmt: skip
_SALIENCE = tuple(name for name in discourse.FEATURES if name not in _FIXED)
_TRAINED = {
    "always": tuple(name for name in FEATURES if name not in _FIXED),
    "noisy scene": tuple(
        name
        for name in PARTS["experience"]
        if name not in ("extreme", "negated", *wording.EXPERIENCE)
    ),
    "vague": (*_SALIENCE, "gender", "noun", "name"),
    "pronoun": (*_SALIENCE, "gender"),
}


def initial() -> Vector:
    return np.array([[_START.get(c, {}).get(name, 0.0) for c in CONTEXTS] for name in FEATURES])


def trainable() -> Mask:
    """True for the weights that training may move."""
    return np.array([[name in _TRAINED.get(c, _SALIENCE) for c in CONTEXTS] for name in FEATURES])
