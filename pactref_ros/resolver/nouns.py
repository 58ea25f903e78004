"""Everyday words that are meant as a piece's name: "take the hand", "the table", "the thingy"."""

from collections.abc import Container, Sequence

from pactref_ros.language.words import fold
from pactref_ros.resolver.lexicon import Lexicon, Token

_OTHERWISE_MEANT = {"take", "put", "filler", "next", "is"}
_PADDING = {"filler", "next", "and"}


def with_nouns(
    tokens: list[Token],
    words: Sequence[str],
    lexicon: Lexicon,
    names: Container[str],
) -> list[Token]:
    """Such a word becomes a plain one."""
    read = tokens[:1]
    for i in range(1, len(tokens)):
        token, article = tokens[i], tokens[i - 1]
        is_region = token.kind == "region" and token.value != "middle"
        is_noun = is_region or token.value == "nameable"
        if (is_noun or token.kind in _OTHERWISE_MEANT) and article.kind == "determiner":
            word = fold(words[token.at])
            lead = [t.kind for t in tokens[: i - 1] if t.kind not in _PADDING][-1:]
            closes = all(t.kind == "filler" for t in tokens[i + 1 :])
            asked_for = closes and lead in ([], ["take"]) and article.value != "indefinite"
            is_noun = is_noun or article.value == "definite"  # one with a gender may be a pronoun
            located = is_region and lead in (["preposition"], ["of"])  # "in the corner"
            if (asked_for and is_noun) or (word in names and not located):
                if token.value == "corner":
                    read.append(token._replace(kind="shape", value="angle"))
                token = token._replace(kind="word", value=lexicon.stem(word))
        read.append(token)
    return read
