"""The words of one partner's names, found again when they are shortened, extended or misheard."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from pactref_ros.language.words import fold
from pactref_ros.resolver.description import Description, Term

ANY_LETTER = ("letter", "")

_PER_GRAM = 6  # words kept under one letter trigram, and
_PER_LENGTH = 24  # spoken forms of one length, so that no look-up grows with the dialogue
_LONGEST = 40  # letters that are compared
_FAINTEST = 0.4  # share of letters that a misheard word has in common with the one that was said

Put = Callable[[dict[Any, Any], Hashable, object], None]


class Vocabulary:
    def __init__(self) -> None:
        self.words: dict[str, None] = {}  # the plain words, as spoken and folded
        self._stems: dict[str, None] = {}
        self._grams: dict[str, tuple[str, ...]] = {}
        self._forms: dict[int, dict[str, Term]] = {}  # of all terms, by length

    def add(self, said: Description, put: Put) -> None:
        """Every change goes through `put`, so that it can be undone."""
        for term, spoken in said.terms.items():
            form = fold(spoken)
            forms = self._forms.get(len(form), {})
            if form not in forms:
                put(self._forms, len(form), dict([*forms.items(), (form, term)][-_PER_LENGTH:]))
            kind, stem = term
            if kind == "word" and form not in self.words:
                put(self.words, form, None)
            if kind == "word" and stem not in self._stems:  # a compound has one for each part
                put(self._stems, stem, None)
                for gram in _grams(stem):
                    put(self._grams, gram, (*self._grams.get(gram, ()), stem)[-_PER_GRAM:])

    def known_as(self, stem: str) -> tuple[Term, float] | None:
        """The partner's word that this one is, extends, shortens or nearly spells; how closely."""
        if len(stem) == 1:  # a letter that is no piece's: recognisers confuse them all
            return ANY_LETTER, 0.5
        if stem in self._stems:
            return ("word", stem), 1.0
        known = {word for gram in _grams(stem) for word in self._grams.get(gram, ())}
        likeness, word = max(((_likeness(stem, word), word) for word in known), default=(0.0, ""))
        return (("word", word), likeness) if likeness else None

    def sounding_like(self, heard: str) -> Iterator[tuple[Term, float]]:
        """Terms that the partner may have said instead, with the share of letters in common."""
        forms: dict[str, Term] = {}
        for length in range(max(3, len(heard) - 2), len(heard) + 3):
            forms.update(self._forms.get(length, ()))
        scorer = Levenshtein.normalized_similarity
        for form, likeness, _ in process.extract(
            heard, list(forms), scorer=scorer, score_cutoff=_FAINTEST
        ):
            if form != heard:
                yield forms[form], likeness


def _grams(stem: str) -> list[str]:
    padded = f" {stem[:_LONGEST]} "
    return [padded[i : i + 3] for i in range(len(padded) - 2)]


def _likeness(heard: str, known: str) -> float:
    shorter, longer = sorted((heard, known), key=len)
    if len(shorter) >= 4 and (longer.startswith(shorter) or longer.endswith(shorter)):
        return 0.9
    # Stemming may take a letter from a compound that it leaves on its short last part.
    if len(shorter) == 4 and len(longer) >= 7 and longer.endswith(shorter[:-1]):
        return 0.85
    allowed = (len(longer) >= 4) + (len(shorter) >= 7)
    distance = Levenshtein.distance(heard, known, score_cutoff=allowed)
    return 0.0 if distance > allowed else 1 - distance / len(longer)
