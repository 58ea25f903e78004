"""Puts synthetic disfluencies into fluent sentences."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise
from random import Random

from pactref_ros.language.grammar import Labelled, Sentence
from pactref_ros.language.lexicon import ARTICLES, Lexicon, bits
from pactref_ros.language.words import fold_phrase

_GRAMMATICAL = bits(
    "determiner", "indefinite", "pronoun", "person", "contraction", "auxiliary", "preposition",
    "fused", "conjunction", "subordinator", "question",
)  # fmt: skip
_SUBJECTS = bits("person", "contraction")
_PLACE = bits("place")
_COLOUR = bits("colour")
_DETAILS = _PLACE | _COLOUR | bits("shape", "quality")
_SUBORDINATOR = bits("subordinator")
_JOINING = bits("conjunction")
_FILLERS_PER_WORD = 0.05
_FILLERS_AFTER_JOINING = 0.25
_COMMON_JOIN = 0.02  # how often one class follows another, to count as fluent
_STAMMERS = 0.15  # the share of repairs whose first words are said once more
_FLUENT = 0.15  # the share of sentences that get no repair

# A reparandum, where its repair starts, and the chances of a filler and of a correction between.
Stumble = tuple[list[str], int, float, float]


class Stumbler:
    """Borrows the words that a speaker gives up from the other sentences."""

    def __init__(self, sentences: Sequence[Sentence], lexicon: Lexicon, random: Random) -> None:
        self._random = random
        self._lexicon = lexicon
        self._sentences = [[word.text for word in sentence] for sentence in sentences]
        self._by_family: dict[int, list[str]] = defaultdict(list)
        self._after: dict[str, list[list[str]]] = defaultdict(list)
        self._mentions: list[list[str]] = []
        for sentence, words in zip(sentences, self._sentences, strict=True):
            for n, word in enumerate(words):
                self._by_family[self._family(word)].append(word)
                self._after[word].append(words[n + 1 : n + 4])
            spans = _mentions(sentence)
            self._mentions += [words[start:end] for start, end in spans]
            if spans and 0 < len(words) - spans[-1][1] <= 4 and self._family(words[-1]) & _PLACE:
                self._mentions += [words[spans[-1][0] :]] * 3
        self._joins = Counter(
            pair for words in self._sentences for pair in pairwise(map(lexicon.classes, words))
        )
        self._counts = Counter(map(lexicon.classes, chain.from_iterable(self._sentences)))
        form = lexicon.form
        # The first entries of each list are the commonest.
        self._fillers, self._corrections, self._hedges = (
            [fold_phrase(text) for text in texts + texts[:3] * len(texts)] or [()]
            for texts in (form.fillers, form.corrections, form.hedges)
        )
        self._kinds = {
            self._repeat: 30,
            self._cut_off: 8,
            self._swap_word: 14,
            self._leave_out: 6,
            self._change_course: 12,
            self._restart: 8,
            self._swap_detail: 20,
            self._swap_mention: 22,
        }

    def stumble(self, sentence: Sentence) -> Sentence:
        """The sentence with a few fillers and, most often, one repair."""
        random = self._random
        if random.random() < _FLUENT:
            return self._hesitate(sentence)
        (kind,) = random.choices(list(self._kinds), list(self._kinds.values()))
        given_up, onset, hesitation, correction = kind(sentence)
        if given_up and self._goes_on(given_up, sentence[onset:], correction):
            return self._hesitate(sentence)
        between: list[str] = []
        if given_up:
            corrected = random.random() < correction
            if random.random() < (0.25 if corrected else hesitation):
                between += random.choice(self._fillers)
            if random.random() < (0.15 if corrected else 0.03):
                between += random.choice(self._hedges)
            if corrected:
                for _ in range(random.choice((1, 1, 1, 2))):
                    between += random.choice(self._corrections)
        stumbled = sentence[:onset]
        if random.random() < _STAMMERS:
            again = given_up[: random.choice((1, 1, 2))]
            stumbled += [Labelled(word, "repaired") for word in again]
        stumbled += [Labelled(word, "repaired") for word in given_up]
        stumbled += [Labelled(word, "filler") for word in between]
        return self._hesitate(stumbled + sentence[onset:])

    def _hesitate(self, sentence: Sentence) -> Sentence:
        hesitant = []
        chance = _FILLERS_PER_WORD
        for word in sentence:
            if word.tag != "filler" and self._random.random() < chance:
                hesitant += [Labelled(w, "filler") for w in self._random.choice(self._fillers)]
            hesitant.append(word)
            joins = self._lexicon.classes(word.text) & _JOINING
            chance = _FILLERS_AFTER_JOINING if joins else _FILLERS_PER_WORD
        return hesitant

    def _goes_on(self, given_up: list[str], rest: Sentence, correction: float) -> bool:
        """Whether the stumble is fluent by chance, and would teach the wrong thing."""
        if correction > 0.3 or not rest or given_up[0] == rest[0].text:
            return False
        last, following = map(self._lexicon.classes, (given_up[-1], rest[0].text))
        return self._joins[last, following] > _COMMON_JOIN * self._counts[last]

    def _stretch(self, sentence: Sentence, lengths: Sequence[int]) -> tuple[list[str], int]:
        """Speakers mostly go back to the start of a phrase, which is a grammatical word."""
        classes = [self._lexicon.classes(word.text) for word in sentence]
        weights = [20 if c & _SUBJECTS else 10 if c & _GRAMMATICAL else 1 for c in classes]
        weights[0] *= 2
        (start,) = self._random.choices(range(len(sentence)), weights)
        end = start + self._random.choice(lengths)
        return [word.text for word in sentence[start:end]], start

    def _repeat(self, sentence: Sentence) -> Stumble:
        return *self._stretch(sentence, (1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5)), 0.25, 0.02

    def _cut_off(self, sentence: Sentence) -> Stumble:
        words, start = self._stretch(sentence, (1, 1, 2, 2, 3))
        if len(words[-1]) < 3:
            return words, start, 0.2, 0.0
        words[-1] = words[-1][: self._random.randint(1, min(5, len(words[-1]) - 1))]
        return words, start, 0.15, 0.0

    def _swap_word(self, sentence: Sentence) -> Stumble:
        words, start = self._stretch(sentence, (1, 1, 2, 2, 2, 3, 3, 4))
        n = self._random.choice((-1, -1, self._random.randrange(len(words))))
        classes = self._family(words[n])
        words[n] = self._random.choice(self._by_family[classes])
        if classes & _GRAMMATICAL:
            return words, start, 0.3, 0.05
        return words, start, 0.6 if len(words) > 1 else 1.0, 0.4 if len(words) > 1 else 0.9

    def _leave_out(self, sentence: Sentence) -> Stumble:
        words, start = self._stretch(sentence, (3, 3, 4, 5))
        if len(words) > 2:
            del words[self._random.randrange(len(words) - 1)]
        return words, start, 0.3, 0.05

    def _change_course(self, sentence: Sentence) -> Stumble:
        words, start = self._stretch(sentence, (1, 1, 1, 2, 2, 3))
        return (
            self._broken_off(words, self._random.choice(self._after[words[-1]])),
            start,
            0.4,
            0.08,
        )

    def _restart(self, sentence: Sentence) -> Stumble:
        other = self._random.choice(self._sentences)
        _, start = self._stretch(sentence[:2], (1,))
        words = self._broken_off([], other[start : start + 3])
        return words if words and self._grammatical(words[-1]) else [], start, 0.4, 0.08

    def _swap_detail(self, sentence: Sentence) -> Stumble:
        """Gives another colour, shape or place first."""
        random = self._random
        words = [word.text for word in sentence]
        if not (details := [n for n, word in enumerate(words) if self._family(word) & _DETAILS]):
            return self._repeat(sentence)
        n = random.choice(details)
        start = max(0, n - random.choice((0, 0, 1, 1, 2)))
        end = n + 1 + (random.random() < 0.3 and sentence[n].mention is not None)
        other = random.choice(self._by_family[self._family(words[n])])
        colour = self._family(other) & _COLOUR
        return [*words[start:n], other, *words[n + 1 : end]], start, 1.0, 0.55 if colour else 0.85

    def _swap_mention(self, sentence: Sentence) -> Stumble:
        """Names another piece first."""
        if not (mentions := _mentions(sentence)):
            return self._repeat(sentence)
        start, _ = self._random.choice(mentions)
        onset = max(0, start - self._random.choice((0, 0, 0, 0, 0, 1, 1, 2)))
        retraced = [word.text for word in sentence[onset:start]]
        return retraced + self._random.choice(self._mentions), onset, 1.0, 0.95

    def _broken_off(self, words: list[str], going_on: list[str]) -> list[str]:
        """Speakers mostly give up just before a content word."""
        stops = [n + 1 for n, word in enumerate(going_on) if self._grammatical(word)]
        return words + going_on[: self._random.choice(stops + stops + [1])]

    def _family(self, word: str) -> int:
        """Words of one family can stand in for each other."""
        classes = self._lexicon.classes(word)
        if classes & _SUBORDINATOR:
            return classes
        return next((family for family in (ARTICLES, _SUBJECTS) if classes & family), classes)

    def _grammatical(self, word: str) -> bool:
        return bool(self._lexicon.classes(word) & _GRAMMATICAL)


def _mentions(sentence: Sentence) -> list[tuple[int, int]]:
    places = defaultdict(list)
    for n, word in enumerate(sentence):
        if word.mention is not None:
            places[word.mention].append(n)
    return [(found[0], found[-1] + 1) for found in places.values()]
