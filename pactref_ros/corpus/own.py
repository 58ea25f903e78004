"""Makes dialogues of a user's own expressions, whichever kind of file they came from."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby

from pactref_ros.corpus.markup import Parsed
from pactref_ros.corpus.types import Dialogue, Expression, Token, Turn
from pactref_ros.errors import UserError
from pactref_ros.language.words import tokenize
from pactref_ros.records import MAX_PIECES, MAX_WORDS, SHAPES, Piece, Scene

CORPUS = "own"
_MISSING = {"", "-", "\u2013", "\u2014", "?", "na", "n.a", "n/a", "#n/a", "nan", "null", "none"}


@dataclass(frozen=True)
class Said:
    dialogue: str
    speaker: str
    start: float
    end: float
    parsed: Parsed
    game: str = ""
    shape: str = ""  # of its one referent
    colour: str = ""


@dataclass
class Collected:
    """What one file holds."""

    said: list[Said] = field(default_factory=list)
    skipped: dict[str, list[str]] = field(default_factory=dict)  # the places, by reason

    def skip(self, reason: str, where: str) -> None:
        self.skipped.setdefault(reason, []).append(where)

    def accepts(self, expression: str, referent: str, where: str) -> bool:
        words = tokenize(expression)
        if len(words) > MAX_WORDS:
            raise UserError(f"{where}: an expression may have at most {MAX_WORDS} words")
        if not words:
            self.skip("entry without an expression", where)
        elif not _is_single(referent):
            self.skip("expression without a single referent", where)
        else:
            return True
        return False


def name_key(name: str) -> str:
    """Names that differ only in case, in how a letter is stored, or by a full stop are one name."""
    return unicodedata.normalize("NFKC", name).casefold().strip().removesuffix(".")


def _is_single(referent: str) -> bool:
    """Not missing, and no list such as "cup, plate" or "T+W"."""
    key = name_key(referent)
    parts = re.split(r"[\s;+/&|]+", key.upper())
    letters = len(parts) > 1 and all(part in SHAPES for part in parts)
    return not (key in _MISSING or "," in key or letters)


def single_expression(text: str, referent: str) -> Parsed:
    """The text is taken as it is: it has no mark-up."""
    text = " ".join(text.split())
    words = tuple(Token(word, mention=0) for word in tokenize(text))
    return Parsed(words, (Expression(text, referent, span=(0, len(words))),), text, 0)


def own_dialogues(
    said: Iterable[Said], anaphors: Collection[str], scene: Scene | None = None
) -> list[Dialogue]:
    """Without a `scene`, every referent that is named anywhere is a candidate everywhere."""
    entries = list(said)
    scene = scene or _scene_of(entries)
    ids = {name_key(piece.id): piece.id for piece in scene.pieces}

    def resolved(expression: Expression) -> Expression:
        piece = None
        if expression.piece and _is_single(expression.piece):
            piece = ids.get(name_key(expression.piece))
            if piece is None:
                raise UserError(
                    f"the referent {expression.piece!r} is not a piece of the given scene"
                )
        anaphor = " ".join(tokenize(expression.text)) in anaphors
        return replace(expression, piece=piece, anaphor=anaphor)

    by_name: dict[str, list[Said]] = {}
    for entry in entries:
        by_name.setdefault(name_key(entry.dialogue), []).append(entry)
    dialogues = []
    for _, group in sorted(by_name.items()):
        turns, game, label = [], 0, ""
        name = group[0].dialogue
        group.sort(key=lambda entry: entry.end)
        for _, together in groupby(group, lambda e: (name_key(e.speaker), e.start, e.end)):
            parts = list(together)
            first = parts[0]
            if first.game and name_key(first.game) != label:
                game, label = game + 1, name_key(first.game)
            words, expressions, text = _joined([part.parsed for part in parts])
            speaker, meant = name_key(first.speaker).upper(), tuple(map(resolved, expressions))
            turns.append(
                Turn(speaker, first.start, first.end, words, meant, scene, text, game=game)
            )
        dialogues.append(Dialogue(f"{CORPUS}/{name}", tuple(turns)))
    return dialogues


def _joined(parts: list[Parsed]) -> tuple[tuple[Token, ...], list[Expression], str]:
    """One speaker's entries with the same time are one utterance."""
    words: list[Token] = []
    expressions: list[Expression] = []
    for part in parts:
        shift, count = len(words), len(expressions)
        words += [
            w if w.mention is None else replace(w, mention=w.mention + count) for w in part.words
        ]
        expressions += [
            replace(e, span=(e.span[0] + shift, e.span[1] + shift)) for e in part.expressions
        ]
    return tuple(words), expressions, " ".join(part.text for part in parts)


def _scene_of(entries: list[Said]) -> Scene:
    names: dict[str, str] = {}
    looks: dict[tuple[str, str], str] = {}
    for entry in entries:
        for name in (e.piece for e in entry.parsed.expressions if e.piece and _is_single(e.piece)):
            key = name_key(name)
            names.setdefault(key, name)
            shape, colour = name_key(entry.shape).upper(), name_key(entry.colour)
            for kind, value in ("shape", shape), ("colour", colour):
                if value.lower() not in _MISSING and looks.setdefault((key, kind), value) != value:
                    raise UserError(
                        f"the referent {name!r} has two {kind}s, {looks[key, kind]!r} and "
                        f"{value!r}: give different pieces different names"
                    )
    if len(names) > MAX_PIECES:
        raise UserError(f"there are {len(names)} referents, and a scene holds at most {MAX_PIECES}")
    # Only a set that is named by pentomino letters throughout says its shapes by its names.
    lettered = all(key.upper() in SHAPES for key in names)
    return Scene(
        tuple(
            Piece(
                id=key.upper() if lettered else name,
                shape=looks.get((key, "shape"), key.upper() if lettered else None),
                colour=looks.get((key, "colour")),
            )
            for key, name in sorted(names.items())
        )
    )
