"""Trains the taggers."""

from collections.abc import Iterable

from pactref_ros.language.taggers import Taggers


def train(dialogues: Iterable[object]) -> Taggers:
    return Taggers()
