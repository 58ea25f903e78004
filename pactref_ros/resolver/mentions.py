"""From an utterance's text to the descriptions in it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from pactref_ros.language.taggers import MentionFinder
from pactref_ros.language.words import fold, tokenize
from pactref_ros.resolver import roles
from pactref_ros.resolver.description import Description
from pactref_ros.resolver.lexicon import Lexicon, Token
from pactref_ros.resolver.table import Looks
from pactref_ros.resolver.vocabulary import Vocabulary

# German tells "neben dem Kreuz", where a piece lies, from "neben das Kreuz", where it should go.
_WHERE_IT_LIES = ("oblique", "definite", "indefinite", "")
_DESCRIBING = {"colour", "shade", "shape", "label", "thing", "pronoun", "other", "same", "not"}
_SHORT = 4  # tokens
_BARE_NAME = 3  # tokens
_LEAD = 4  # words before a mention that say what is being done with it


class Mention(NamedTuple):
    text: str
    said: Description
    words: Sequence[str]  # of the whole utterance
    lead: frozenset[str]  # kinds of the words just before it
    landmark: bool  # it follows a preposition
    target: bool = True


class Mentions:
    def __init__(self, lexicon: Lexicon, finder: MentionFinder | None) -> None:
        self._lexicon = lexicon
        self._finder = finder
        self._parsed = lru_cache(maxsize=512)(partial(_parse, lexicon))
        self._lead = lru_cache(maxsize=512)(partial(_lead, lexicon))

    def whole(self, text: str, before: str, looks: Looks, vocabulary: Vocabulary) -> Mention:
        """The text is known to be about one piece."""
        said, words, joins = self._parsed(text)
        if looks.own_labels or not vocabulary.words.keys().isdisjoint(joins):
            said = roles.single(self._tokens(words, looks, vocabulary), words)
        return Mention(text, said, words, *self._lead(tuple(before.rsplit(None, _LEAD)[-_LEAD:])))

    def find(
        self, text: str, before: str, looks: Looks, vocabulary: Vocabulary, expected: bool
    ) -> list[Mention]:
        """In spoken order. `expected`: a choice was refused, so even a bare place is a request."""
        if self._finder is None:
            return [self.whole(text, before, looks, vocabulary)]
        words = tokenize(text)
        found = [False] * len(words)
        for start, end in self._finder.find(words, vocabulary.words.keys()):
            found[start:end] = [True] * (end - start)
        tokens = self._tokens(words, looks, vocabulary)
        for at in _asked_for(tokens):
            found[at] = True

        def refers(phrase: Description) -> bool:
            return any(found[phrase.at : phrase.end]) or _is_plainly_a_piece(phrase, vocabulary)

        tokens = [
            token._replace(kind="filler")
            if token.kind == "word" and not _is_in_phrase(tokens, i, found, vocabulary)
            else token
            for i, token in enumerate(tokens)
        ]
        target, others, named = roles.several(tokens, words, refers)
        if not named:
            pointed_at = next((said for said in others if "pointed at" in said.marks), None)
            if pointed_at:
                others.remove(pointed_at)
                pointed_at.absorb(target)
                target = pointed_at
            elif others and not (
                target.relations and (expected or others[0].gender in _WHERE_IT_LIES)
            ):
                target, *others = others
                target.marks.add("unasked")
            elif not (
                others or target.excluded or (target.is_located() and (expected or any(found)))
            ):
                return []
        earlier = before.split()[-_LEAD:]
        mentions = []
        for said in (target, *others):
            lead, landmark = self._lead(
                (*earlier, *words[max(0, said.at - _LEAD) : said.at])[-_LEAD:]
            )
            said.stray = _stray([t for t in tokens if said.at <= t.at < said.end], words)
            spoken = " ".join(words[said.at : said.end])
            mentions.append(Mention(spoken, said, words, lead, landmark, said is target))
        return sorted(mentions, key=lambda mention: mention.said.at)

    def _tokens(self, words: list[str], looks: Looks, vocabulary: Vocabulary) -> list[Token]:
        """Two words are one where together they spell a name of this partner's."""
        tokens = self._lexicon.tokens(words, looks.own_labels)
        if not vocabulary.words:
            return tokens
        joined: list[Token] = []
        for token in tokens:
            last = joined[-1] if joined else None
            if last and "word" in (last.kind, token.kind) and last.end == token.at == last.at + 1:
                whole = fold(words[last.at]) + fold(words[token.at])
                if whole in vocabulary.words:
                    joined[-1] = Token("word", self._lexicon.stem(whole), last.at, token.end)
                    continue
            joined.append(token)
        return joined


def _parse(lexicon: Lexicon, text: str) -> tuple[Description, list[str], list[str]]:
    """What holds on any table and for any partner, and each two neighbouring words as one."""
    words = tokenize(text)
    joins = [fold(first) + fold(second) for first, second in pairwise(words)]
    tokens = lexicon.tokens(words)
    said = roles.single(tokens, words)
    said.stray = _stray(tokens, words)
    return said, words, joins


def _stray(tokens: list[Token], words: Sequence[str]) -> list[str]:
    """In a short mention, every word is meant to describe; one that does not may be misheard."""
    if len(tokens) > _SHORT:
        return []
    return [
        fold(words[token.at])
        for i, token in enumerate(tokens)
        if token.kind not in _DESCRIBING
        and (i or (len(tokens) == 1 and token.kind != "determiner"))
        and len(words[token.at]) > 2
    ]


def _lead(lexicon: Lexicon, words: tuple[str, ...]) -> tuple[frozenset[str], bool]:
    kinds = [token.kind for token in lexicon.tokens(words)]
    governing = kinds if kinds[-1:] == ["and"] else kinds[-1:]  # "between the cross and ..."
    return frozenset(kinds), not {"preposition", "relation", "of"}.isdisjoint(governing)


def _is_plainly_a_piece(phrase: Description, vocabulary: Vocabulary) -> bool:
    """Even where the finder saw no mention."""
    if (phrase.noun or phrase.article) and (phrase.extremes or phrase.marks & {"other", "same"}):
        return True
    return any(
        kind in ("colour", "label") or phrase.noun or (kind == "shape" and phrase.article)
        or (kind == "word" and _is_name(value, vocabulary))
        for kind, value in phrase.terms
    )  # fmt: skip


def _is_in_phrase(tokens: list[Token], i: int, found: list[bool], vocabulary: Vocabulary) -> bool:
    """An unknown word outside a noun phrase is a verb or the like, and must not become a name."""
    token = tokens[i]
    if found[token.at] or _is_name(token.value, vocabulary):
        return True
    return i > 0 and tokens[i - 1].kind in ("determiner", "shade")


def _is_name(stem: str, vocabulary: Vocabulary) -> bool:
    """Among all the words of a sentence, one that is a letter off a short name is another word."""
    _, likeness = vocabulary.known_as(stem) or (None, 0.0)
    return likeness > 0.8


def _asked_for(tokens: list[Token]) -> Iterator[int]:
    """Whatever follows "take the" is a piece, even if the finder has never met the word."""
    if 1 < len(tokens) <= _BARE_NAME and all(token.kind == "word" for token in tokens[1:]):
        taking = tokens[0].kind == "determiner" and len(tokens[-1].value) > 3  # "the cactus" alone
    else:
        taking = False
    for token, following in pairwise(tokens):
        if taking and token.kind == "determiner" and token.value != "indefinite":
            yield from range(
                following.at, tokens[-1].end if len(tokens) <= _BARE_NAME else following.end
            )
        taking = token.kind == "take" or (taking and token.kind in ("filler", "next"))
