"""Harder versions of a dialogue, for testing: other colours, and a recogniser's errors."""

import random
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache

import msgspec
from rapidfuzz.distance import Levenshtein

from pactref_ros.corpus.scenes import IDEAL_SCENE
from pactref_ros.corpus.types import Dialogue, Turn
from pactref_ros.corpus.words import corpus_words
from pactref_ros.records import Piece, Scene

_NEIGHBOURS = 5
# What a piece looks like in its new paint: like the first of PENTO-CV's pieces in that colour.
_PAINT = {piece.best_colour(): piece.rgb for piece in reversed(IDEAL_SCENE.pieces)}


def repainted(dialogue: Dialogue, lang: str = "de") -> Dialogue:
    """Six colours each turn into the next, in the words and in the scenes."""
    stems = corpus_words(lang).repaint
    colours = list(stems)
    next_colour = dict(zip(colours, colours[1:] + colours[:1], strict=True))
    next_stem = {stems[old]: stems[new] for old, new in next_colour.items()}
    pattern = re.compile("|".join(map(re.escape, next_stem)))

    def paint(piece: Piece) -> Piece:
        new = next_colour.get(piece.best_colour() or "")
        shares = {next_colour.get(name, name): p for name, p in piece.colours().items()}
        return msgspec.structs.replace(
            piece,
            colour=(new or piece.colour) if len(shares) <= 1 else shares,
            rgb=_PAINT.get(new) if new and piece.rgb else piece.rgb,
        )

    originals = {id(turn.scene): turn.scene for turn in dialogue.turns}
    scenes = {
        key: Scene(tuple(map(paint, scene.pieces)), aspect=scene.aspect)
        for key, scene in originals.items()
    }
    turns = (
        _reworded(turn, lambda word: pattern.sub(lambda m: next_stem[m[0]], word))
        for turn in dialogue.turns
    )
    painted = tuple(replace(turn, scene=scenes[id(turn.scene)]) for turn in turns)
    return replace(dialogue, turns=painted, frames=None)


def misheard(
    dialogue: Dialogue, corpus: Iterable[Dialogue], *, rate: float = 0.2, seed: int = 0
) -> Dialogue:
    """A share of the words each become one of the five nearest other words of the corpus."""
    vocabulary = sorted({word for d in corpus for turn in d.turns for word in turn.text.split()})
    chance = random.Random(f"{seed} {dialogue.id}")

    @cache
    def neighbours(word: str) -> list[str]:
        others = (other for other in vocabulary if other != word)
        return sorted(others, key=lambda other: Levenshtein.distance(word, other))[:_NEIGHBOURS]

    def mishear(word: str) -> str:
        return chance.choice(neighbours(word) or [word]) if chance.random() < rate else word

    return replace(dialogue, turns=tuple(_reworded(turn, mishear) for turn in dialogue.turns))


def _reworded(turn: Turn, change: Callable[[str], str]) -> Turn:
    def reword(text: str) -> str:
        return " ".join(map(change, text.split()))

    return replace(
        turn,
        words=tuple(replace(word, text=change(word.text)) for word in turn.words),
        expressions=tuple(
            replace(e, text=reword(e.text), before=reword(e.before)) for e in turn.expressions
        ),
        text=reword(turn.text),
    )
