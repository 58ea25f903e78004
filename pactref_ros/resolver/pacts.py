"""What one partner has called each piece. Learning is a count update, and can be undone exactly."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from math import log1p
from typing import Any

from rapidfuzz.distance import Levenshtein

from pactref_ros.language.words import fold
from pactref_ros.resolver.description import Description, Term
from pactref_ros.resolver.experience import Grounding
from pactref_ros.resolver.table import Looks

FEATURES = (
    "word", "word lately", "word's owner", "other words", "other words lately", "name",
    "name's owner", "name's last", "speaker's last", "noun", "form", "gender", "renamed", "refused",
)  # fmt: skip
NOVELTY_FEATURES = ("coined", "unnamed")
(
    _WORD, _WORD_LATELY, _WORD_OWNER, _OTHER, _OTHER_LATELY, _NAME, _NAME_OWNER, _NAME_LAST,
    _SPEAKER_LAST, _NOUN, _FORM, _GENDER, _RENAMED, _REFUSED, _COINED, _UNNAMED,
) = range(len(FEATURES) + len(NOVELTY_FEATURES))  # fmt: skip

_SLOW, _FAST = 0.95, 0.6  # what is left of a use after each further mention of its piece
_OWNER = 0.7  # and after each further use of its word, for whichever piece
_TRUST = 2.0  # experience weighs as much as this many of the partner's own mentions
_GRAM = 3
_PER_GRAM = 6  # words kept under one letter n-gram, so that a look-up never grows
_MISSING = object()

# Of one key and piece: slow and fast count at the piece's tick, share at the key's tick.
_Cell = tuple[float, float, int, float, int]
_NEW_CELL = (0.0, 0.0, 0, 0.0, 0)
_NEW_PIECE = (0.0, 0.0, 0)


@dataclass(eq=False, slots=True)
class Lesson:
    """Links to the next lesson, so that the chain lives only while someone can still retract it."""

    said: Description
    speaker: str | None
    pieces: Mapping[str, float]  # a negative weight is a refusal
    colours: Mapping[str, str | None]
    overwritten: list[tuple[dict[Any, Any], Hashable, Any]] = field(default_factory=list)
    later: "Lesson | None" = None
    retracted: bool = False


class Pacts:
    def __init__(self) -> None:
        self.words: dict[str, None] = {}  # plain words that are part of a name, as spoken
        self._cells: dict[Hashable, dict[Any, _Cell]] = {}
        self._keys: dict[Hashable, tuple[float, int]] = {}  # total share, tick
        self._pieces: dict[str, tuple[float, float, int]] = {}  # slow and fast total, tick
        self._last: dict[Hashable, Mapping[str, float]] = {}
        self._refused: dict[Hashable, dict[str, float]] = {}
        self._genders: dict[str, dict[str, float]] = {}
        self._names: dict[str, Description] = {}
        self._grams: dict[str, tuple[str, ...]] = {}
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
        said = self._names.get(piece)
        if said is None:
            return None
        return " ".join(
            dict.fromkeys(filter(None, (said.article, *said.terms.values(), said.noun)))
        )

    def knows(self, term: Term) -> bool:
        return term in self._keys

    def similar(self, stem: str) -> tuple[str, float] | None:
        """The partner's word that this one extends, shortens or nearly spells, and how closely."""
        known = {word for gram in _grams(stem) for word in self._grams.get(gram, ())}
        best = max(((_likeness(stem, word), word) for word in known), default=(0.0, ""))
        return (best[1], best[0]) if best[0] else None

    def evidence(
        self, said: Description, groundings: Sequence[Grounding], speaker: str | None, looks: Looks
    ) -> tuple[list[float], list[dict[int, float]]]:
        """Rows of FEATURES and NOVELTY_FEATURES, end to end, and each term's support by piece."""
        n, index = len(looks.ids), looks.index
        rows = [0.0] * (n * (_UNNAMED + 1))
        supports: list[dict[int, float]] = []
        totals = [self._pieces.get(name, _NEW_PIECE) for name in looks.ids]
        for term, grounding in zip(said.terms, groundings, strict=True):
            key, likeness = term, 1.0
            if key[0] == "word" and key not in self._keys and (near := self.similar(key[1])):
                key, likeness = ("word", near[0]), near[1]
            support = {}
            for i, slow, fast, owned in self._uses(key, totals, looks):
                prior = _TRUST * grounding.expected[i]
                support[i] = surprise = likeness * log1p(slow / prior)
                rows[_WORD * n + i] += surprise
                rows[_WORD_LATELY * n + i] += likeness * log1p(fast / prior)
                rows[_WORD_OWNER * n + i] += likeness * owned
                if not grounding.familiar:
                    rows[_COINED * n + i] += likeness * owned
            supports.append(support)
            if not grounding.familiar and not support:
                rows[_UNNAMED * n :] = [1 / (1 + total[0]) for total in totals]
        if count := len(said.terms):
            rows[_OTHER * n : (_OTHER + 1) * n] = [-count * log1p(t[0] / _TRUST) for t in totals]
            rows[_OTHER_LATELY * n : (_OTHER_LATELY + 1) * n] = [
                -count * log1p(t[1] / _TRUST) for t in totals
            ]
        if said.terms or said.noun:
            name = _name_of(said)
            for i, slow, _, owned in self._uses(name, totals, looks):
                rows[_NAME * n + i] = slow / (totals[i][0] + 1)
                rows[_NAME_OWNER * n + i] = owned
            for row, key_ in ((_FORM, _form_of(said)), (_NOUN, said.noun)):
                for i, slow, _, _ in self._uses(key_, totals, looks):
                    rows[row * n + i] = slow / (totals[i][0] + 1)
            is_coined = any(kind == "word" for kind, _ in said.terms)
            for row, marks in (
                (_NAME_LAST, self._last.get(name)),
                (_RENAMED, self._last.get(name) if is_coined else None),
                (_SPEAKER_LAST, self._last.get((name, speaker))),
                (_REFUSED, self._refused.get(name)),
            ):
                for piece, weight in (marks or {}).items():
                    if piece in index:
                        rows[row * n + index[piece]] = weight
        if said.gender:
            for i, piece in enumerate(looks.ids):
                if genders := self._genders.get(piece):
                    rows[_GENDER * n + i] = genders.get(said.gender, 0.0)
        return rows, supports

    def _uses(
        self, key: Hashable, totals: list[tuple[float, float, int]], looks: Looks
    ) -> list[tuple[int, float, float, float]]:
        """For each piece here that was called so: its index, both counts and its share."""
        if key not in self._keys:
            return []
        total, key_tick = self._keys[key]
        cells = self._cells[key]
        index: Mapping[Any, int] = looks.painted if _is_colour(key) else looks.index
        uses = []
        for piece in cells if len(cells) <= len(index) else index:
            if piece in index and piece in cells:
                i = index[piece]
                slow, fast, tick, share, share_tick = cells[piece]
                age = totals[i][2] - tick
                owned = share * _OWNER ** (key_tick - share_tick) / (total + 0.3)
                uses.append((i, slow * _SLOW**age, fast * _FAST**age, owned))
        return uses

    def _apply(self, lesson: Lesson) -> None:
        said, overwritten = lesson.said, lesson.overwritten

        def put(table: dict[Any, Any], key: Hashable, value: object) -> None:
            overwritten.append((table, key, table.get(key, _MISSING)))
            table[key] = value

        if not said.terms and not said.noun:
            return
        name = _name_of(said)
        meant = {piece: weight for piece, weight in lesson.pieces.items() if weight > 0}
        if not meant:
            if not said.is_located() and not said.excluded:
                put(
                    self._refused,
                    name,
                    self._refused.get(name, {}) | dict.fromkeys(lesson.pieces, 1.0),
                )
            return
        if name in self._refused:
            put(
                self._refused,
                name,
                {p: w for p, w in self._refused[name].items() if p not in meant},
            )
        put(self._last, name, meant)
        put(self._last, (name, lesson.speaker), meant)
        ticks = {}
        for piece, weight in meant.items():
            slow, fast, tick = self._pieces.get(piece, _NEW_PIECE)
            ticks[piece] = tick + 1
            put(self._pieces, piece, (slow * _SLOW + weight, fast * _FAST + weight, tick + 1))
            if said.terms:
                put(self._names, piece, said)
            if said.gender:
                genders = {g: 0.7 * share for g, share in self._genders.get(piece, {}).items()}
                genders[said.gender] = genders.get(said.gender, 0.0) + 0.3 * weight
                put(self._genders, piece, genders)
        keys: list[Hashable] = [*said.terms, name, _form_of(said)]
        for key in dict.fromkeys([*keys, said.noun] if said.noun else keys):
            total, key_tick = self._keys.get(key, (0.0, 0))
            put(self._keys, key, (total * _OWNER + sum(meant.values()), key_tick + 1))
            cells = self._cells.setdefault(key, {})
            for piece, weight in meant.items():
                holder = (piece, lesson.colours.get(piece)) if _is_colour(key) else piece
                slow, fast, tick, share, share_tick = cells.get(holder, _NEW_CELL)
                age = ticks[piece] - tick
                share = share * _OWNER ** (key_tick + 1 - share_tick) + weight
                cell = (
                    slow * _SLOW**age + weight,
                    fast * _FAST**age + weight,
                    ticks[piece],
                    share,
                    key_tick + 1,
                )
                put(cells, holder, cell)
        for (kind, stem), spoken in said.terms.items():
            if kind == "word" and fold(spoken) not in self.words:
                put(self.words, fold(spoken), None)
                for gram in _grams(stem):
                    put(self._grams, gram, (*self._grams.get(gram, ()), stem)[-_PER_GRAM:])


def _is_colour(key: Hashable) -> bool:
    """What a piece was called for its colour lapses when it is painted."""
    return type(key) is tuple and key[0] == "colour"


def _name_of(said: Description) -> Hashable:
    if not said.terms:
        return "name", said.noun
    return frozenset(said.terms), "other" in said.marks


def _form_of(said: Description) -> Hashable:
    """Whether the piece went by colour, by shape, or by both."""
    return frozenset([kind for kind, _ in said.terms])


def _grams(stem: str) -> list[str]:
    padded = f" {stem[:40]} "
    return [padded[i : i + _GRAM] for i in range(len(padded) - _GRAM + 1)]


def _likeness(heard: str, known: str) -> float:
    shorter, longer = sorted((heard, known), key=len)
    if len(shorter) >= 4 and (longer.startswith(shorter) or longer.endswith(shorter)):
        return 0.9
    allowed = (len(longer) >= 4) + (len(shorter) >= 7)
    distance = Levenshtein.distance(heard, known, score_cutoff=allowed)
    return 0.0 if distance > allowed else 1 - distance / len(longer)
