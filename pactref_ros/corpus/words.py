"""The words that corpus protocols need, from a language's data file."""

import msgspec

from pactref_ros.language.files import section


class CorpusWords(msgspec.Struct, frozen=True):
    anaphors: frozenset[str] = frozenset()
    repaint: dict[str, str] = {}  # the stem of each colour's word, in the order of the rotation


def corpus_words(lang: str) -> CorpusWords:
    return section(lang, "corpus", CorpusWords)
