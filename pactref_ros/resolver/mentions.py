"""From an utterance's text to the descriptions in it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import pairwise, takewhile
from typing import NamedTuple

from pactref_ros.language.taggers import MentionFinder, Span
from pactref_ros.language.words import fold, tokenize
from pactref_ros.resolver import roles
from pactref_ros.resolver.description import Description
from pactref_ros.resolver.lexicon import Lexicon, Token
from pactref_ros.resolver.nouns import with_nouns
from pactref_ros.resolver.table import Looks
from pactref_ros.resolver.vocabulary import Vocabulary

# German tells "neben dem Kreuz", where a piece lies, from "neben das Kreuz", where it should go.
_WHERE_IT_LIES = ("oblique", "definite", "")
_DESCRIBING = {
    "colour",
    "shade",
    "shape",
    "label",
    "thing",
    "pronoun",
    "other",
    "same",
    "passing",
    "not",
}
_LOCATING = {"place", "extreme", "region", "back_relation"}
_AROUND_PLACES = {"determiner", "preposition", "of", "ordinal", "passing", "pronoun"}
_LONG_WORD = 7  # letters; a shorter word is too often a letter away from a colour
_MONOLOGUE = 48  # words; 999 of 1,000 utterances in PENTO-CV have fewer than 32
_WINDOW = 20  # words that are read of anything longer
_SHORT = 4  # tokens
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
        spans = self._finder.find(words, vocabulary.words.keys())
        # A monologue is read around its last mention, so that a new word never costs more.
        size = _WINDOW if len(words) > _MONOLOGUE else _MONOLOGUE
        stop = min(len(words), spans[-1].end + size // 4) if spans else len(words)
        skipped = max(0, stop - size)
        words = words[skipped : skipped + size]
        found = [False] * len(words)
        near = [Span(s - skipped, e - skipped) for s, e in spans[-size:] if e > skipped]
        for start, end in near:
            for at in range(max(start, 0), min(end, len(words))):
                found[at] = True
        tokens = self._tokens(words, looks, vocabulary)
        for at in (*_asked_for(tokens), *_without_noun(tokens)):
            found[at] = True
        # Where the finder saw nothing, a lone letter or shape is far more often a stray word.
        if not (expected or any(found) or any(t.kind in ("colour", "label") for t in tokens)):
            return []

        def refers(phrase: Description) -> bool:
            alone = len(words) - (phrase.end - phrase.at) < _SHORT
            return any(found[phrase.at : phrase.end]) or _is_plainly_a_piece(
                phrase, vocabulary, alone
            )

        outside = {
            i
            for i, token in enumerate(tokens)
            if token.kind == "word"
            and not _is_in_phrase(tokens, i, found, vocabulary)
            and not self._is_misspelt(token.value)
        }
        tokens = [t._replace(kind="filler") if i in outside else t for i, t in enumerate(tokens)]
        target, others, named = roles.several(tokens, words, refers)
        if not named:
            is_request = expected or (any(found) and not outside)
            implied = _implied(target, others, is_request)
            if implied is None:
                return []
            target, others = implied, [said for said in others if said is not implied]
        if target.at > target.end:  # a relation alone
            target.at, target.end = 0, len(words)
        earlier = before.split()[-_LEAD:]
        mentions = []
        for said in (target, *others):
            lead, landmark = self._lead(
                (*earlier, *words[max(0, said.at - _LEAD) : said.at])[-_LEAD:]
            )
            within = (span for span in near if span.start < said.end and said.at < span.end)
            start, end = next(within, (said.at, said.end))
            said.stray = _stray([t for t in tokens if start <= t.at < end], words)
            spoken = " ".join(words[said.at : said.end])
            mentions.append(Mention(spoken, said, words, lead, landmark, said is target))
        return sorted(mentions, key=lambda mention: mention.said.at)

    def _is_misspelt(self, stem: str) -> bool:
        nearest = self._lexicon.nearest(stem) if len(stem) >= _LONG_WORD else ()
        return any(kind == "colour" and missed == 1 for (kind, _), missed in nearest)

    def _tokens(self, words: list[str], looks: Looks, vocabulary: Vocabulary) -> list[Token]:
        """Two words are one where together they spell a name of this partner's."""
        tokens = self._lexicon.tokens(words, looks.own_labels)
        tokens = with_nouns(tokens, words, self._lexicon, vocabulary.words)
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
    tokens = with_nouns(lexicon.tokens(words), words, lexicon, ())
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


def _implied(rest: Description, others: list[Description], is_request: bool) -> Description | None:
    """The target, where no phrase stands for it. `rest` holds the places and relations."""
    for said in others:
        if "pointed at" in said.marks:  # "point to the cross"
            said.absorb(rest)
            return said
    if others:
        gender = others[0].gender
        if rest.relations and (gender == "indefinite" or (is_request and gender in _WHERE_IT_LIES)):
            return rest  # "left of the cross"
        others[0].marks.add("undecided")  # only a destination was named
        return others[0]
    return rest if rest.excluded or (rest.is_located() and is_request) else None


def _is_plainly_a_piece(phrase: Description, vocabulary: Vocabulary, alone: bool) -> bool:
    """Even where the finder saw no mention. `alone`: the utterance holds little else."""
    if phrase.marks & {"target", "reference"} or phrase.values("label") or phrase.values("colour"):
        return True
    is_singled_out = bool(phrase.terms or phrase.extremes or phrase.marks & {"other", "same"})
    if phrase.noun or (phrase.extremes and phrase.article and not phrase.terms):
        return is_singled_out
    if any(_is_name(stem, vocabulary) for stem in phrase.values("word")):
        return alone and (phrase.is_definite() or not phrase.article)
    return alone and is_singled_out and all(kind == "shape" for kind, _ in phrase.terms)


def _is_in_phrase(tokens: list[Token], i: int, found: list[bool], vocabulary: Vocabulary) -> bool:
    """An unknown word outside a noun phrase is a verb or the like, and must not become a name."""
    token, before = tokens[i], tokens[max(i - 1, 0)]
    if found[token.at] or before.kind == "shade" or _is_likened(tokens[:i]):
        return True
    if _is_name(token.value, vocabulary):
        return len(tokens) <= _SHORT or before.kind in ("determiner", "colour", "take")
    return before.kind == "determiner" and not found[before.at]


def _is_likened(before: list[Token]) -> bool:
    """After "looks like" or "we call it", a word is a name."""
    leading = takewhile(lambda token: token.kind in ("filler", "pronoun"), reversed(before))
    return any(token.value == "like" for token in leading)


def _is_name(stem: str, vocabulary: Vocabulary) -> bool:
    """Among all the words of a sentence, one that is a letter off a short name is another word."""
    _, likeness = vocabulary.known_as(stem) or (None, 0.0)
    return likeness > 0.8


def _asked_for(tokens: list[Token]) -> Iterator[int]:
    """Whatever follows "take the" is a piece, even if the finder has never met the word."""
    taking = False
    for token, following in pairwise(tokens):
        if taking and token.kind == "determiner" and token.value != "indefinite":
            yield following.at
        taking = token.kind == "take" or (taking and token.kind in ("filler", "next"))


def _without_noun(tokens: list[Token]) -> list[int]:
    """An opening article stands for a piece in "das oben links" and "das, was ... aussieht"."""
    said = [token for token in tokens if token.kind not in ("filler", "next", "and", "take")]
    if len(said) < 2 or said[0].kind != "determiner" or said[0].value == "indefinite":
        return []
    kinds = {token.kind for token in said}
    only_located = kinds & _LOCATING and kinds <= _LOCATING | _AROUND_PLACES
    likened = said[1].kind == "which" and any(token.value == "like" for token in tokens)
    return [said[0].at] if only_located or (likened and "shape" in kinds) else []
