"""Tells "which piece" from "where it goes" in an instruction."""

from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from pactref_ros.language.files import section
from pactref_ros.language.words import fold, fold_phrase, tokenize
from pactref_ros.records import Point


class _Words(msgspec.Struct):
    verbs: list[str] = []
    fetching: list[str] = []
    describing: list[str] = []
    arrivals: list[str] = []
    towards: list[str] = []
    contrasts: list[str] = []
    articles: list[str] = []
    pronouns: list[str] = []
    openers: list[str] = []
    padding: list[str] = []
    relations: list[str] = []
    directions: dict[str, Point] = {}


@dataclass(frozen=True)
class Place:
    """A direction from the table's middle, or from the landmark if there is one."""

    direction: Point | None = None
    landmark: str | None = None


class Instruction(NamedTuple):
    piece: str  # the words that say which piece; empty for "put it ..."
    direction: Point | None
    before_landmark: str
    landmark: str
    needs_piece: bool = False  # the piece may instead come last, as in "there goes the cross"
    may_describe: bool = False  # "take the cross to the left" may instead say which cross


class Placements:
    def __init__(self, lang: str) -> None:
        words = section(lang, "placement", _Words)
        self._arrivals = set(map(fold, words.arrivals))
        self._fetching = set(map(fold, words.fetching))
        self._describing = set(map(fold, words.describing))
        self._verbs = set(map(fold, words.verbs)) | self._arrivals
        self._towards = set(map(fold, words.towards))
        self._contrasts = set(map(fold, words.contrasts))
        self._articles = set(map(fold, words.articles))
        self._pronouns = set(map(fold, words.pronouns))
        self._openers = set(map(fold, words.openers))
        self._padding = set(map(fold, words.padding)) | self._openers
        self._relations = set(map(fold, words.relations))
        self._directions = {fold(word): way for word, way in words.directions.items()}

    def instruction(self, text: str) -> Instruction | None:
        """Splits "take the cross and put it top left" and "put the cross next to the U"."""
        words, folded = tokenize(text), list(fold_phrase(text))
        if (verb := _last(self._verbs, folded)) is not None:
            return self._after(verb, words, folded)
        verb = _last(self._fetching, folded)
        if verb is None or not self._describing.isdisjoint(folded[verb:]):
            return None
        said = self._after(verb, words, folded)
        if said is None or said.landmark or said.direction is None:
            return None
        return said._replace(may_describe=bool(said.piece))

    def bare_place(self, text: str) -> Instruction | None:
        """Reads "top left" or "next to the cross", said with nothing before it."""
        words, folded = tokenize(text), list(fold_phrase(text))
        for i, word in enumerate(folded):
            if word in self._directions or word in self._relations:
                said = self._with_place("", words[i:], folded[i:])
                return None if self._is_piece(folded[:i], said) else said
            if word not in self._padding:
                break
        return None

    def _after(self, verb: int, words: list[str], folded: list[str]) -> Instruction | None:
        starts = [i for i in range(verb + 1, len(words)) if self._opens_place(folded, i)]
        if not starts:
            return None
        # In "move the cross at the top to the left", the first place belongs to the piece.
        goals = [i for i in starts if self._is_goal(folded[verb:i])]
        if not goals and folded[verb] in self._fetching:
            return None
        start = (goals or starts)[0]
        thing = [w for w in folded[verb + 1 : start] if w not in self._padding]
        is_pronoun = not thing or (len(thing) == 1 and thing[0] in self._pronouns)
        end = verb if is_pronoun else start
        while end and folded[end - 1] in self._padding:
            end -= 1
        if folded[verb] in self._arrivals and thing:
            return None
        # Of "not on the left but on the right", only the last counts.
        start = max(
            [start, *(i + 1 for i in range(start, len(words)) if folded[i] in self._contrasts)]
        )
        said = self._with_place(" ".join(words[:end]), words[start:], folded[start:])
        return said._replace(needs_piece=folded[verb] in self._arrivals)

    def _is_piece(self, lead: list[str], said: Instruction) -> bool:
        """As "the top green one" and "das oben links" are, and "the top left corner" is not."""
        if not lead or not set(lead[:-1]) <= self._openers:
            return False
        if lead[-1] in self._articles:
            return bool(said.landmark) and said.before_landmark.split()[-1] in self._directions
        return lead[-1] in self._pronouns

    def _is_goal(self, before: list[str]) -> bool:
        words = [word for word in before if word not in self._articles]
        return words[-1] in self._towards and self._relations.isdisjoint(words)

    def _opens_place(self, folded: list[str], i: int) -> bool:
        if folded[i] in self._relations:
            return True
        if folded[i] not in self._directions:
            return False
        # "The top left one" is a piece; "to the top left" and "das links hin" are places.
        first = i
        while folded[first - 1] in self._directions:
            first -= 1
        after_article = folded[first - 1] in self._articles
        return not (after_article and folded[first - 2] in self._verbs)

    def _with_place(self, piece: str, words: list[str], folded: list[str]) -> Instruction:
        known = self._padding | self._relations | self._directions.keys()
        end = next((i for i, word in enumerate(folded) if word not in known), len(words))
        ways = [self._directions[word] for word in folded[:end] if word in self._directions]
        direction = (sum(x for x, _ in ways), sum(y for _, y in ways)) if ways else None
        while end < len(words) and folded[end - 1] in self._articles:
            end -= 1
        return Instruction(piece, direction, " ".join(words[:end]), " ".join(words[end:]))


def _last(verbs: set[str], words: list[str]) -> int | None:
    if verbs.isdisjoint(words):
        return None
    return next(i for i in reversed(range(len(words))) if words[i] in verbs)
