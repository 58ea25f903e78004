"""The trained parts of language understanding, stored together."""

from collections.abc import Sequence, Set
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from pactref_ros.language.words import tokenize
from pactref_ros.records import Utterance, Word


class Span(NamedTuple):
    start: int
    end: int


class DisfluencyFilter:
    def clean(self, utterance: Utterance) -> Utterance:
        heard = tokenize(utterance.text)
        words = tuple(
            Word(word, "repaired" if heard[i + 1 : i + 2] == [word] else "fluent")
            for i, word in enumerate(heard)
        )
        text = " ".join(word.text for word in words if word.tag == "fluent")
        return replace(utterance, text=text, words=words)


class MentionFinder:
    def find(self, words: Sequence[str], names: Set[str] = frozenset()) -> list[Span]:
        """The whole utterance, as one mention."""
        return [Span(0, len(words))] if words else []


class Taggers:
    @classmethod
    def shipped(cls) -> "Taggers":
        return cls()

    @classmethod
    def load(cls, folder: Path) -> "Taggers":
        return cls()

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)

    def disfluency_filter(self, lang: str) -> DisfluencyFilter:
        return DisfluencyFilter()

    def mention_finder(self, lang: str) -> MentionFinder:
        return MentionFinder()
