"""Finds lexical innovations, after İnan and Alikhani (2022), Section 3.1."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import msgspec

from pactref_ros.errors import UserError
from pactref_ros.language.files import section
from pactref_ros.language.formation import vocabulary
from pactref_ros.language.words import fold, tokenize

NOUN, ADJ, VERB, OTHER = "NOUN", "ADJ", "VERB", "X"  # as Google Books names them
_MOST_NOUNS = 6
_LONGEST_WORD = 40  # letters; the tagger's time grows with their square

PAPER_KINDS = (
    *(f"{n}-noun" for n in range(2, _MOST_NOUNS + 1)),
    "adj-noun-noun",
    "verb-noun-noun",
)
KINDS = (*PAPER_KINDS, "adj-noun", "compound", "affixed")

# Nouns on two sides of one of these are a list, and no compound.
_BREAK = re.compile(r"[,.;:?!/&+()]|\s-+\s")


class _Colours(msgspec.Struct):
    colour: dict[str, str] = {}


class Innovation(NamedTuple):
    kind: str
    start: int  # index into the tokenized text
    words: tuple[str, ...]
    tags: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join(self.words)


class InnovationFinder:
    """The tagger takes a quarter of a second to load, so that waits for the first text."""

    def __init__(self, lang: str) -> None:
        self._vocabulary = vocabulary(lang)
        rules = self._vocabulary.rules
        classes = {NOUN: rules.nouns, ADJ: rules.adjectives, VERB: rules.verbs}
        self._classes = {tag: name for name, tags in classes.items() for tag in tags.split()}
        colours = fold(" ".join(section(lang, "grounding", _Colours).colour.values())).split()
        self._colours = {c + ending for c in colours for ending in self._vocabulary.endings}
        self.find = lru_cache(maxsize=1 << 16)(self._find)

    def _find(self, text: str) -> tuple[Innovation, ...]:
        """In spoken order. A coined word inside a pattern is listed by itself as well."""
        words: list[str] = []
        tags: list[str] = []
        found: list[Innovation] = []
        for stretch in filter(None, map(tokenize, _BREAK.split(text))):
            offset = len(words)
            words += stretch
            tags += self._tags(stretch)
            for kind, start, end in (*_patterns(tags, offset), *self._coined(words, offset)):
                found.append(
                    Innovation(kind, start, tuple(words[start:end]), tuple(tags[start:end]))
                )
        return tuple(sorted(found, key=lambda innovation: innovation.start))

    def _coined(self, words: Sequence[str], offset: int) -> Iterator[tuple[str, int, int]]:
        for i in range(offset, len(words)):
            if formation := self._vocabulary.formation(fold(words[i])):
                yield formation.kind, i, i + 1

    def _tags(self, words: Sequence[str]) -> list[str]:
        model = self._vocabulary.rules.tagger
        if not model:
            return [OTHER] * len(words)
        clipped = [word[-_LONGEST_WORD:] for word in words]
        tags = _tagger(model).tag_sent(clipped, taglevel=0, casesensitive=False)
        classes = [self._classes.get(tag, OTHER) for tag in tags]
        for i, word in enumerate(words[:-1]):
            # Without capitals, the tagger takes many a colour for a noun.
            if classes[i : i + 2] == [NOUN, NOUN] and fold(word) in self._colours:
                classes[i] = ADJ
        return classes


def _patterns(tags: Sequence[str], offset: int) -> Iterator[tuple[str, int, int]]:
    """One for each run of nouns. Two nouns after an adjective or verb count with it."""
    for run in re.finditer("(A|V)?(N+)", "".join(tag[0] for tag in tags[offset:])):
        before, nouns, end = run[1], min(len(run[2]), _MOST_NOUNS), offset + run.end()
        if before and nouns == 2:
            yield "adj-noun-noun" if before == "A" else "verb-noun-noun", end - 3, end
        elif nouns > 1:
            yield f"{nouns}-noun", end - nouns, end
        elif before == "A":
            yield "adj-noun", end - 2, end


@cache
def _tagger(model: str) -> Any:
    from importlib.resources import files

    from HanTa.HanoverTagger import HanoverTagger

    # Its models are pickles, and it would prefer one in the working directory to its own.
    own = {path.name: path for path in files("HanTa").iterdir() if path.name.endswith(".pgz")}
    if model not in own:
        raise UserError(f"[novelty] tagger {model!r} is not one of " + ", ".join(sorted(own)))
    return HanoverTagger(str(own[model]))


@cache
def innovation_finder(lang: str) -> InnovationFinder:
    return InnovationFinder(lang)
