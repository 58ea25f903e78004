"""What one partner has called each piece. Learning is a count update, and can be undone exactly."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from math import log1p
from typing import Any, NamedTuple

from pactref_ros.resolver.description import Description
from pactref_ros.resolver.experience import Grounding
from pactref_ros.resolver.table import Looks
from pactref_ros.resolver.vocabulary import ANY_LETTER, Vocabulary

FEATURES = (
    "word", "word's owner", "other words", "name", "name's owner", "noun", "gender", "settled",
    "refused", "sounds like",
)  # fmt: skip
NOVELTY_FEATURES = ("rare word's owner",)
(
    _WORD, _WORD_OWNER, _OTHER, _NAME, _NAME_OWNER, _NOUN, _GENDER, _SETTLED, _REFUSED, _SOUNDS,
    _RARE,
) = range(len(FEATURES) + len(NOVELTY_FEATURES))  # fmt: skip

_PIECE_DECAY = 0.95  # what is left of a use after each further mention of its piece
_KEY_DECAY = 0.8  # and after each further use of its word, for whichever piece
_TRUST = 2.0  # experience weighs as much as this many of the partner's own mentions
_OWNERS = 64  # pieces kept under one word, so that no look-up grows with the dialogue
_HISTORY = 5  # expressions kept for each piece
_MISSING = object()

# By piece: its uses of the key as of its own tick, that tick, its recent share of the key's uses,
# and its colour then.
_Uses = dict[str, tuple[float, int, float, str | None]]
# Of a piece: its uses of all keys, its tick, the cost of a word that it never had, and its genders.
_NEW_PIECE: tuple[float, int, float, dict[str, float]] = (0.0, 0, 0.0, {})


@dataclass(eq=False, slots=True)
class Lesson:
    """Links to the next lesson, so that the chain lives only while someone can still retract it."""

    said: Description
    pieces: Mapping[str, float]  # a negative weight is a refusal
    colours: Mapping[str, str | None]
    overwritten: list[tuple[dict[Any, Any], Hashable, Any]] = field(default_factory=list)
    later: "Lesson | None" = None
    retracted: bool = False


class Naming(NamedTuple):
    """One confirmed expression for a piece."""

    said: Description
    weight: float


class Evidence(NamedTuple):
    rows: list[float]  # FEATURES and NOVELTY_FEATURES by pieces, end to end
    supports: list[dict[int, float]]  # for each term, by the index of the piece
    settled: list[int]  # pieces whose name this is, whatever the words mean to others
    refused: bool  # the partner has said no to a piece under this name


class Pacts:
    def __init__(self) -> None:
        self.vocabulary = Vocabulary()
        self.history: dict[str, tuple[Naming, ...]] = {}  # by piece, oldest first
        self._uses: dict[Hashable, _Uses] = {}  # by term, whole name or noun
        self._pieces: dict[str, tuple[float, int, float, dict[str, float]]] = {}
        self._holders: dict[Hashable, tuple[Mapping[str, float], bool]] = {}  # and if it settled
        self._refused: dict[Hashable, frozenset[str]] = {}
        self._latest: Lesson | None = None

    def learn(self, lesson: Lesson) -> None:
        if self._latest:
            self._latest.later = lesson
        self._latest = lesson
        self._apply(lesson)

    def retract(self, lesson: Lesson) -> None:
        """Rolls back to before the lesson, and learns the later ones again."""
        chain = [lesson]
        while chain[-1].later:
            chain.append(chain[-1].later)
        if chain[-1] is not self._latest:
            return
        for undone in reversed(chain):
            while undone.overwritten:
                table, key, value = undone.overwritten.pop()
                if value is _MISSING:
                    del table[key]
                else:
                    table[key] = value
        lesson.retracted = True
        for kept in chain:
            if not kept.retracted:
                self._apply(kept)

    def name_of(self, piece: str) -> str | None:
        if piece not in self.history:
            return None
        said = self.history[piece][-1].said
        return " ".join(
            dict.fromkeys(filter(None, (said.article, *said.terms.values(), said.noun)))
        )

    def evidence(
        self, said: Description, groundings: Sequence[Grounding], looks: Looks
    ) -> Evidence:
        n, index = len(looks.ids), looks.index
        rows = [0.0] * (n * (_RARE + 1))
        pieces = [self._pieces.get(piece, _NEW_PIECE) for piece in looks.ids]
        supports = []
        for term, grounding in zip(said.terms, groundings, strict=True):
            likeness, support = 1.0, {}
            if term[0] == "word":
                term, likeness = self.vocabulary.known_as(term[1]) or (term, 0.0)
            for piece, (uses, tick, share, colour) in self._uses.get(term, {}).items():
                i = index.get(piece)
                # What a piece was called for its colour lapses when it is painted.
                if i is not None and (term[0] != "colour" or colour == looks.best_colours[i]):
                    uses *= _PIECE_DECAY ** (pieces[i][1] - tick)
                    support[i] = likeness * log1p(uses / (_TRUST * grounding.expected[i]))
                    rows[_WORD * n + i] += support[i]
                    rows[_WORD_OWNER * n + i] += likeness * share
                    rows[_RARE * n + i] += (
                        likeness * share * (grounding.rarity or grounding.unusualness)
                    )
            supports.append(support)
        if count := len(supports):
            rows[_OTHER * n : (_OTHER + 1) * n] = [count * piece[2] for piece in pieces]
        if gender := said.gender:
            rows[_GENDER * n : (_GENDER + 1) * n] = [piece[3].get(gender, 0.0) for piece in pieces]
        for heard in said.stray:
            for term, likeness in self.vocabulary.sounding_like(heard):
                for piece, (uses, tick, _, _) in self._uses.get(term, {}).items():
                    if (i := index.get(piece)) is not None:
                        usual = uses * _PIECE_DECAY ** (pieces[i][1] - tick) / (pieces[i][0] + 0.5)
                        rows[_SOUNDS * n + i] = max(rows[_SOUNDS * n + i], likeness * usual**0.5)
        name = _name_of(said)
        for row, key in ((_NAME, name), (_NOUN, said.noun)):
            for piece, (uses, tick, share, _) in self._uses.get(key, {}).items():
                i = index.get(piece)
                if i is not None and (row == _NOUN or all(i in each for each in supports)):
                    total, now, _, _ = pieces[i]
                    rows[row * n + i] = uses * _PIECE_DECAY ** (now - tick) / (total + 1)
                    if row == _NAME:
                        rows[_NAME_OWNER * n + i] = share
        for piece in self._refused.get(name, ()):
            if piece in index:
                rows[_REFUSED * n + index[piece]] = 1.0
        holders, is_settled = self._holders.get(name, ({}, False))
        settled = [
            index[p] for p in holders if is_settled and p in index and rows[_NAME * n + index[p]]
        ]
        return Evidence(rows, supports, settled, name in self._refused)

    def _apply(self, lesson: Lesson) -> None:
        said, overwritten = lesson.said, lesson.overwritten

        def put(table: dict[Any, Any], key: Hashable, value: object) -> None:
            overwritten.append((table, key, table.get(key, _MISSING)))
            table[key] = value

        if not said.terms and not said.noun:
            return
        name, meant = _name_of(said), lesson.pieces
        refused = self._refused.get(name, frozenset())
        if min(meant.values(), default=-1.0) < 0:
            if said.terms and not said.is_located() and not said.excluded:
                put(self._refused, name, refused.union(meant))
            return
        if refused:
            put(self._refused, name, refused.difference(meant))
        # A name settles when it is confirmed twice in a row, puts a no right, or is coined.
        before = self._holders.get(name)
        settles = before[0].keys() & meant.keys() if before else refused.difference(meant)
        put(self._holders, name, (meant, bool(settles or said.values("word"))))
        for piece, weight in meant.items():
            total, tick, _, genders = self._pieces.get(piece, _NEW_PIECE)
            total = total * _PIECE_DECAY + weight
            if said.gender:
                genders = {gender: 0.7 * share for gender, share in genders.items()}
                genders[said.gender] = genders.get(said.gender, 0.0) + 0.3 * weight
            put(self._pieces, piece, (total, tick + 1, -log1p(total / _TRUST), genders))
            if said.terms:
                earlier = self.history.get(piece, ())[1 - _HISTORY :]
                put(self.history, piece, (*earlier, Naming(said, weight)))
        keys: list[Hashable] = [*said.terms, name]
        if said.noun:
            keys.append(said.noun)
        if any(len(value) == 1 for _, value in said.terms):
            keys.append(ANY_LETTER)
        for key in keys:
            put(self._uses, key, self._used_again(self._uses.get(key, {}), lesson))
        self.vocabulary.add(said, put)

    def _used_again(self, old: _Uses, lesson: Lesson) -> _Uses:
        new = {p: (uses, tick, share * _KEY_DECAY, c) for p, (uses, tick, share, c) in old.items()}
        gain = 1 - _KEY_DECAY if old else _KEY_DECAY  # the first use says most
        for piece, weight in lesson.pieces.items():
            uses, tick, share, _ = new.pop(piece, (0.0, 0, 0.0, None))
            now = self._pieces[piece][1]
            uses = uses * _PIECE_DECAY ** (now - tick) + weight
            new[piece] = uses, now, share + gain * weight, lesson.colours.get(piece)
        return new if len(new) <= _OWNERS else dict(list(new.items())[-_OWNERS:])


def _name_of(said: Description) -> Hashable:
    return frozenset(said.terms) or said.noun, "other" in said.marks
