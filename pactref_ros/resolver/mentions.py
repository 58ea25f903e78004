"""From an utterance's text to the descriptions in it."""

from collections.abc import Sequence
from typing import NamedTuple

from pactref_ros.language.taggers import MentionFinder
from pactref_ros.language.words import fold, tokenize
from pactref_ros.resolver import roles
from pactref_ros.resolver.description import Description
from pactref_ros.resolver.lexicon import Lexicon, Token
from pactref_ros.resolver.pacts import Pacts
from pactref_ros.resolver.table import Looks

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

    def whole(self, text: str, before: str, looks: Looks, pacts: Pacts) -> Mention:
        """The text is known to be about one piece."""
        words = tokenize(text)
        said = roles.single(self._tokens(words, looks, pacts), words)
        return Mention(text, said, words, *self._lead(before.rsplit(None, _LEAD)[-_LEAD:]))

    def find(
        self, text: str, before: str, looks: Looks, pacts: Pacts, expected: bool
    ) -> list[Mention]:
        """In spoken order. `expected`: a choice was refused, so even a bare place is a request."""
        if self._finder is None:
            return [self.whole(text, before, looks, pacts)]
        words = tokenize(text)
        found = [False] * len(words)
        for start, end in self._finder.find(words, pacts.words.keys()):
            found[start:end] = [True] * (end - start)
        tokens = self._tokens(words, looks, pacts)

        def refers(phrase: Description) -> bool:
            return any(found[phrase.at : phrase.end]) or _is_plainly_a_piece(phrase, pacts)

        tokens = [
            token._replace(kind="filler")
            if token.kind == "word" and not _is_in_phrase(tokens, i, found, pacts)
            else token
            for i, token in enumerate(tokens)
        ]
        target, others, named = roles.several(tokens, words, refers)
        if (
            named
            or target.excluded
            or (target.is_located() and (expected or (any(found) and not others)))
        ):
            pass
        elif others:
            others[0].marks.add("unasked" if target.relations else "asked")
            target, *others = others
        else:
            return []
        earlier = before.split()[-_LEAD:]
        mentions = []
        for said in (target, *others):
            lead, landmark = self._lead(
                [*earlier, *words[max(0, said.at - _LEAD) : said.at]][-_LEAD:]
            )
            spoken = " ".join(words[said.at : said.end])
            mentions.append(Mention(spoken, said, words, lead, landmark, said is target))
        return sorted(mentions, key=lambda mention: mention.said.at)

    def _tokens(self, words: list[str], looks: Looks, pacts: Pacts) -> list[Token]:
        """Two words are one where together they spell a name of this partner's."""
        tokens = self._lexicon.tokens(words, looks.own_labels)
        if not pacts.words:
            return tokens
        joined: list[Token] = []
        for token in tokens:
            last = joined[-1] if joined else None
            if last and "word" in (last.kind, token.kind) and last.end == token.at == last.at + 1:
                whole = fold(words[last.at] + words[token.at])
                if whole in pacts.words:
                    joined[-1] = Token("word", self._lexicon.stem(whole), last.at, token.end)
                    continue
            joined.append(token)
        return joined

    def _lead(self, words: list[str]) -> tuple[frozenset[str], bool]:
        if not words:
            return frozenset(), False
        kinds = [token.kind for token in self._lexicon.tokens(words)]
        return frozenset(kinds), kinds[-1] in ("preposition", "relation", "of")


def _is_plainly_a_piece(phrase: Description, pacts: Pacts) -> bool:
    """Even where the finder saw no mention."""
    if phrase.noun and (phrase.terms or phrase.extremes or "other" in phrase.marks):
        return True
    return any(
        kind in ("colour", "label") or (kind == "word" and pacts.knows((kind, value)))
        or (kind == "shape" and "determiner" in phrase.marks)
        for kind, value in phrase.terms
    )  # fmt: skip


def _is_in_phrase(tokens: list[Token], i: int, found: list[bool], pacts: Pacts) -> bool:
    """An unknown word outside a noun phrase is a verb or the like, and must not become a name."""
    token = tokens[i]
    if found[token.at] or pacts.knows(("word", token.value)):
        return True
    return i > 0 and tokens[i - 1].kind in ("determiner", "shade")
