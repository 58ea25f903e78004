"""Word classes: what lets taggers that have seen one language work in another."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache, lru_cache
from typing import Annotated, Literal, get_args

import msgspec
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from pactref_ros.language.files import section
from pactref_ros.language.words import fold, fold_phrase

WordClass = Literal[
    "determiner", "indefinite", "pronoun", "person", "contraction", "auxiliary", "preposition",
    "fused", "conjunction", "subordinator", "question", "negation", "adverb", "place", "number",
    "social", "stop", "action", "verb", "colour", "letter", "piece", "shape", "quality", "part",
    "noun", "adjective", "unknown",
]  # fmt: skip
CLASSES: tuple[WordClass, ...] = get_args(WordClass)
LONGEST_PHRASE = 4
_SHORTEST_STEM = 3


def bits(*classes: WordClass) -> int:
    """A set of classes, as a bit mask."""
    return sum(1 << CLASSES.index(name) for name in classes)


UNKNOWN = bits("unknown")
ARTICLES = bits("determiner", "indefinite")
TELLING = bits("colour", "letter", "piece", "shape")  # these say that a piece is meant
_INFLECTED = bits(
    "action", "verb", "colour", "piece", "shape", "quality", "part", "noun", "adjective"
)
_NO_NOUNS = bits("social", "adjective", "adverb", "action", "place")
_COMPOUND_HEADS = bits("action", "colour", "piece", "shape", "quality", "part")


class Cue(IntEnum):
    """What a word signals about the flow of speech."""

    NONE = 0
    HEDGE = 1
    CORRECTION = 2
    FILLER = 3


class WordsForm(msgspec.Struct, forbid_unknown_fields=True):
    code: str = ""
    endings: list[str] = []
    compounds: bool = False
    repair_threshold: Annotated[float, msgspec.Meta(gt=0, lt=1)] = 0.45
    fillers: list[str] = []
    hums: list[str] = []
    corrections: list[str] = []
    hedges: list[str] = []
    literal: list[str] = []
    opposites: list[str] = []
    homophones: str = ""
    idioms: list[str] = []
    classes: dict[WordClass, str] = {}


class Lexicon:
    """Every method takes folded words."""

    def __init__(self, form: WordsForm) -> None:
        self.form = form
        self._listed: dict[str, int] = {}
        noises = " ".join(text for text in form.fillers + form.hums if " " not in text)
        groups: list[tuple[WordClass, str]] = [*form.classes.items(), ("social", noises)]
        for name, words in groups:
            for word in map(fold, words.split()):
                self._listed[word] = self._listed.get(word, 0) | bits(name)
        self.beginnings = {word[:end] for word in self._listed for end in range(len(word))}
        self._no_nouns = [w for w, kind in self._listed.items() if kind & _NO_NOUNS and len(w) > 4]
        self._endings = sorted(map(fold, form.endings), key=len)
        self._hums = {fold(word) for word in form.hums}
        self._phrases: dict[str, dict[tuple[str, ...], Cue]] = {}
        for texts, cue in (
            (form.hedges, Cue.HEDGE),
            (form.corrections, Cue.CORRECTION),
            (form.fillers + form.hums, Cue.FILLER),
            (form.literal, Cue.NONE),
        ):
            for phrase in filter(None, map(fold_phrase, texts)):
                self._phrases.setdefault(phrase[0], {})[phrase] = cue
        self.homophones = set(fold(form.homophones).split())
        self._idioms: dict[str, list[tuple[str, ...]]] = {}
        for phrase in filter(None, map(fold_phrase, form.idioms)):
            self._idioms.setdefault(phrase[0], []).append(phrase)
        self._scales = {
            fold(word).replace("-", ending): scale
            for scale, words in enumerate(form.opposites)
            for word in words.split()
            for ending in ("", *self._endings)
        }
        self.classes = lru_cache(maxsize=1 << 14)(self._classes)

    def cues(self, words: Sequence[str]) -> list[Cue]:
        if len(words) == 1 and words[0] in self._hums:
            return [Cue.NONE]
        found = [
            (start, start + len(phrase), cue)
            for start, word in enumerate(words)
            if word in self._phrases
            for phrase, cue in self._phrases[word].items()
            if tuple(words[start : start + len(phrase)]) == phrase
        ]
        cues = [Cue.NONE] * len(words)
        for start, end, cue in sorted(found, key=lambda match: (not match[2], match[2])):
            cues[start:end] = [cue] * (end - start)
        return cues

    def opposed(self, one: str, other: str) -> bool:
        """Whether two words exclude each other, as "left" and "right" do."""
        return one != other and self._scales.get(one, -1) == self._scales.get(other)

    def is_near_miss(self, word: str) -> bool:
        """Whether it is a letter away from a longer word that is no noun, as "exactli" is."""
        scorer = Levenshtein.distance
        return process.extractOne(word, self._no_nouns, scorer=scorer, score_cutoff=1) is not None

    def in_idioms(self, words: Sequence[str]) -> set[int]:
        return {
            n
            for start, word in enumerate(words)
            for phrase in self._idioms.get(word, ())
            if tuple(words[start : start + len(phrase)]) == phrase
            for n in range(start, start + len(phrase))
        }

    def features(self, word: str) -> list[str]:
        """What a network may know of a word. Those with a colon hold for this language only."""
        classes = self.classes(word)
        shared: list[str] = [name for n, name in enumerate(CLASSES) if classes >> n & 1]
        if classes == UNKNOWN:
            shared.append(f"length {min(len(word), 5)}")
            if word in self.beginnings:
                shared.append("unfinished")
        own = [*shared, f"-{word[-2:]}", f"={word}"]
        return shared + [f"{self.form.code}:{feature}" for feature in own]

    def _classes(self, word: str) -> int:
        if word.isdigit():
            return bits("number")
        if classes := self._listed.get(word) or self._inflected(word):
            return classes
        if self.form.compounds:
            for cut in range(max(2, len(word) - 20), len(word) - _SHORTEST_STEM + 1):
                head = word[cut:]
                if classes := (self._listed.get(head) or self._inflected(head)) & _COMPOUND_HEADS:
                    return classes
        return UNKNOWN

    def _inflected(self, word: str) -> int:
        for ending in self._endings:
            stem = word.removesuffix(ending)
            if len(stem) >= _SHORTEST_STEM and (classes := self._listed.get(stem, 0) & _INFLECTED):
                return classes
        return 0


@cache
def lexicon_of(lang: str) -> Lexicon:
    return Lexicon(section(lang, "words", WordsForm))
