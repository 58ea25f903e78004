"""Trains every part of a model on the same dialogues."""

from collections.abc import Sequence
from importlib import import_module

from pactref_ros.corpus.types import Dialogue
from pactref_ros.errors import UserError
from pactref_ros.language import training
from pactref_ros.resolver.model import Model


def train_model(dialogues: Sequence[Dialogue], *methods: str) -> Model:
    if not dialogues:
        raise UserError("no dialogue is left to train on")
    parts = {
        method: import_module(f"pactref_ros.resolver.{method}_training").train(dialogues)
        for method in methods or ("ranker",)
    }
    return Model(tuple(dialogue.id for dialogue in dialogues), training.train(dialogues), parts)
