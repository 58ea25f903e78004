"""Puts synthetic disfluencies into fluent sentences."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from pactref_ros.language.grammar import Labelled, Sentence
from pactref_ros.language.lexicon import Lexicon, bits
from pactref_ros.language.words import fold_phrase

_GRAMMATICAL = bits(
    "determiner", "indefinite", "pronoun", "person", "contraction", "auxiliary", "preposition",
    "fused", "conjunction", "subordinator", "question",
)  # fmt: skip
_SUBJECTS = bits("person", "contraction")
_FILLERS_PER_WORD = 0.04

# A reparandum, where its repair starts, and the chances of a filler and of a correction between.
Stumble = tuple[list[str], int, float, float]


class Stumbler:
    """Borrows the words that a speaker gives up from the other sentences."""

    def __init__(self, sentences: Sequence[Sentence], lexicon: Lexicon, random: Random) -> None:
        self._random = random
        self._lexicon = lexicon
        self._sentences = [[word.text for word in sentence] for sentence in sentences]
        self._by_class: dict[int, list[str]] = defaultdict(list)
        self._after: dict[str, list[list[str]]] = defaultdict(list)
        self._mentions: list[list[str]] = []
        for sentence, words in zip(sentences, self._sentences, strict=True):
            for n, word in enumerate(words):
                self._by_class[lexicon.classes(word)].append(word)
                self._after[word].append(words[n + 1 : n + 4])
            self._mentions += [words[start:end] for start, end in _mentions(sentence)]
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
            self._swap_mention: 22,
        }

    def stumble(self, sentence: Sentence) -> Sentence:
        """The sentence with a few fillers and, most often, one repair."""
        random = self._random
        (kind,) = random.choices(list(self._kinds), list(self._kinds.values()))
        given_up, onset, hesitation, correction = kind(sentence)
        between: list[str] = []
        if given_up:
            corrected = random.random() < correction
            if random.random() < (0.25 if corrected else hesitation):
                between += random.choice(self._fillers)
            if random.random() < (0.15 if corrected else 0.05):
                between += random.choice(self._hedges)
            if corrected:
                for _ in range(random.choice((1, 1, 1, 2))):
                    between += random.choice(self._corrections)
        stumbled = sentence[:onset]
        stumbled += [Labelled(word, "repaired") for word in given_up]
        stumbled += [Labelled(word, "filler") for word in between]
        return self.hesitate(stumbled + sentence[onset:])

    def hesitate(self, sentence: Sentence) -> Sentence:
        hesitant = []
        for word in sentence:
            if word.tag != "filler" and self._random.random() < _FILLERS_PER_WORD:
                hesitant += [Labelled(w, "filler") for w in self._random.choice(self._fillers)]
            hesitant.append(word)
        return hesitant

    def _stretch(self, sentence: Sentence, lengths: Sequence[int]) -> tuple[list[str], int]:
        """Speakers mostly go back to the start of a phrase, which is a grammatical word."""
        classes = [self._lexicon.classes(word.text) for word in sentence]
        weights = [12 if c & _SUBJECTS else 6 if c & _GRAMMATICAL else 1 for c in classes]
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
        classes = self._lexicon.classes(words[n])
        words[n] = self._random.choice(self._by_class[classes])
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

    def _swap_mention(self, sentence: Sentence) -> Stumble:
        """Names another piece first, or gives it another colour or shape."""
        if not (mentions := _mentions(sentence)):
            return self._repeat(sentence)
        random = self._random
        start, end = random.choice(mentions)
        words = [word.text for word in sentence]
        if random.random() < 0.35 and end - start > 1:
            n = random.randrange(start + 1, end)
            swapped = random.choice(self._by_class[self._lexicon.classes(words[n])])
            start = random.choice((start, n))
            return (
                [*words[start:n], swapped, *words[n + 1 : random.choice((n, end))]],
                start,
                1.0,
                0.7,
            )
        other = random.choice(self._mentions)
        if random.random() < 0.25:
            other = other + random.choice(self._after[other[-1]])
        onset = max(0, start - random.choice((0, 0, 0, 0, 0, 1, 1, 2)))
        return words[onset:start] + other, onset, 1.0, 0.95

    def _broken_off(self, words: list[str], going_on: list[str]) -> list[str]:
        """Speakers mostly give up just before a content word."""
        stops = [n + 1 for n, word in enumerate(going_on) if self._grammatical(word)]
        return words + going_on[: self._random.choice(stops + stops + [1])]

    def _grammatical(self, word: str) -> bool:
        return bool(self._lexicon.classes(word) & _GRAMMATICAL)


def _mentions(sentence: Sentence) -> list[tuple[int, int]]:
    places = defaultdict(list)
    for n, word in enumerate(sentence):
        if word.mention is not None:
            places[word.mention].append(n)
    return [(found[0], found[-1] + 1) for found in places.values()]
