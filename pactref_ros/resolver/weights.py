"""The ranker's shared weights: one for each feature in each context, and where training starts.

A candidate's log-odds are `features @ weights @ contexts`. The contexts describe the mention, not
the candidate, so the sum still splits into parts.
"""

import numpy as np

from pactref_ros.resolver import discourse, experience, pacts, space
from pactref_ros.resolver.table import Mask, Vector

PARTS = {
    "pact": pacts.FEATURES,
    "novelty": pacts.NOVELTY_FEATURES,
    "discourse": (*discourse.FEATURES, "not the other"),
    "experience": (*experience.FEATURES, "all fits", *space.FEATURES, "negated"),
}
FEATURES = tuple(name for names in PARTS.values() for name in names)
ROW = {name: i for i, name in enumerate(FEATURES)}
CONTEXTS = (
    "always", "noisy scene", "vague", "pronoun", "after preposition", "after take", "after next",
    "after put", "continued", "other", "coined",
)  # fmt: skip

_START = {
    "always": {
        "word": 0.4, "word lately": 0.2, "word's owner": 0.5, "other words": 0.3, "name": 0.5,
        "name's owner": 0.5, "name's last": 0.5, "coined": 2.0, "unnamed": 0.5, "renamed": 4.0,
        "refused": -4.0, "last": 0.3, "recent": 0.3, "just refused": -1.0, "not the other": -5.0,
        "colour fits": 0.6, "colour learned": 0.6, "tint": 0.5, "lightness": 3.0, "shape fits": 0.4,
        "shape learned": 0.6, "word learned": 0.4, "near miss": 1.0, "all fits": 1.0,
        "half": 1.0, "along": 0.5, "middle": 2.0, "outer": 1.0, "adjacent": 0.5, "bearing": 0.8,
        "behind": 1.5, "far": 3.0, "extreme": 9.0, "negated": -14.0,
    },
    "vague": {"last": 1.0, "recent": 0.5},
    "pronoun": {"last": 1.5},
}  # fmt: skip
# These say what a sentence means or what feedback does; the corpora hardly ever exercise them.
_FIXED = ("renamed", "refused", "just refused", "extreme", "negated", "near miss", "coined")
_GATED = {
    "always": FEATURES,
    "noisy scene": (*experience.FEATURES, "all fits", *space.FEATURES),
    "coined": discourse.FEATURES,
    "vague": (*discourse.FEATURES, "gender", "noun", "name"),
    "pronoun": (*discourse.FEATURES, "gender"),
}


def initial() -> Vector:
    weights = np.zeros((len(FEATURES), len(CONTEXTS)))
    for context, values in _START.items():
        for feature, value in values.items():
            weights[ROW[feature], CONTEXTS.index(context)] = value
    return weights


def trainable() -> Mask:
    """True for the weights that training may move."""
    gated = [_GATED.get(context, discourse.FEATURES) for context in CONTEXTS]
    return np.array(
        [[name in names and name not in _FIXED for names in gated] for name in FEATURES]
    )
