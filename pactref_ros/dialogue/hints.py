"""Words that answer only while a choice is open: "take it", "further left"."""

from itertools import pairwise

import msgspec

from pactref_ros.language.files import section
from pactref_ros.language.lexicon import bits, lexicon_of
from pactref_ros.language.words import fold, fold_phrase, tokenize

_LONGEST = 12  # words


class _Form(msgspec.Struct, forbid_unknown_fields=True):
    assents: list[str] = []
    insisting: list[str] = []
    further: list[str] = []
    ways: str = ""
    steps: dict[str, str] = {}
    padding: str = ""


class Hints:
    def __init__(self, lang: str) -> None:
        self._form = form = section(lang, "hints", _Form)
        self._classes = lexicon_of(lang).classes
        self._padding = set(fold(form.padding).split())
        self._assents = {tuple(self._telling(text)) for text in form.assents}
        self._insisting = set(map(fold_phrase, form.insisting))
        self._further = set(map(fold, form.further))
        self._ways = set(fold(form.ways).split())
        self._steps = {fold(word): way for word, way in form.steps.items()}

    def assents(self, text: str) -> bool:
        return tuple(self._telling(text)) in self._assents

    def insistence(self, text: str) -> tuple[str, str] | None:
        """Splits "that's the cross, I said the U" around "I said"."""
        if text.count(" ") >= 2 * _LONGEST:
            return None
        words = tokenize(text)
        for at, pair in enumerate(pairwise(map(fold, words))):
            if at and pair in self._insisting:
                return " ".join(words[:at]), " ".join(words[at + 2 :])
        return None

    def shift(self, text: str) -> str | None:
        """Puts "a bit more to the left" and "higher" as "further left" and "further up"."""
        words = self._telling(text)
        ways = [self._steps.get(word, word) for word in words if word not in self._further]
        if not ways or ways == words or not self._ways.issuperset(ways):
            return None
        kinds = [self._classes(word) for word in fold_phrase(text)]
        if kinds[0] & bits("determiner") or kinds[-1] & bits("piece"):  # "the left one"
            return None
        return " ".join([*self._form.further[:1], *dict.fromkeys(ways)])

    def _telling(self, text: str) -> list[str]:
        if text.count(" ") >= _LONGEST:
            return []
        return [word for word in fold_phrase(text) if word not in self._padding]
