"""Trains every part of a model on the same dialogues."""

from collections.abc import Callable, Sequence

from pactref_ros.corpus.types import Dialogue
from pactref_ros.errors import UserError
from pactref_ros.language import training
from pactref_ros.resolver import paper_training, ranker_training
from pactref_ros.resolver.model import Method, Model
from pactref_ros.resolver.paper_equations import Hyperparameters


def train_model(
    dialogues: Sequence[Dialogue],
    *methods: str,
    lang: str = "de",
    paper: Hyperparameters | None = None,
) -> Model:
    """`lang` is that of the dialogues."""
    if not dialogues:
        raise UserError("no dialogue is left to train on")
    trainers: dict[str, Callable[[], Method]] = {
        "ranker": lambda: ranker_training.train(dialogues, lang),
        "paper": lambda: paper_training.train(dialogues, paper or Hyperparameters()),
    }
    parts = {method: trainers[method]() for method in methods or ("ranker",)}
    names = tuple(dict.fromkeys(dialogue.id for dialogue in dialogues))
    return Model(names, training.train(dialogues, lang), parts)
