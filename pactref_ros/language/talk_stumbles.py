"""Synthetic disfluencies for running speech, as against a grammar's short requests."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from random import Random

from pactref_ros.language.grammar import Sentence
from pactref_ros.language.lexicon import Lexicon, bits
from pactref_ros.language.stumbles import Stumble, Stumbler

_ESTABLISHED = 3  # uses of a word
_SUBJECTS = bits("person", "contraction", "pronoun")
_CONTRACTION = bits("contraction")
_JOINING = bits("conjunction")
_SUBORDINATOR = bits("subordinator")
OPENING = _JOINING | bits("social")


class TalkStumbler(Stumbler):
    """It repeats more, corrects less, and starts afresh wherever a clause begins."""

    def __init__(self, sentences: Sequence[Sentence], lexicon: Lexicon, random: Random) -> None:
        super().__init__(sentences, lexicon, random)
        self._openings = [
            words[n : n + 3] for words in self._sentences for n in self._clause_starts(words)
        ]
        self._relatives = self._related_words()
        self._kinds = {
            self._repeat: 45,
            self._cut_off: 2,
            self._swap_word: 14,
            self._leave_out: 8,
            self._change_course: 14,
            self._restart: 10,
            self._swap_form: 5,
            self._swap_link: 3,
        }

    def _goes_on(self, given_up: list[str], rest: Sentence, correction: float) -> bool:
        """Running text has fluent examples enough to outweigh a stumble that looks like one."""
        return False

    def _restart(self, sentence: Sentence) -> Stumble:
        random = self._random
        start = random.choice(self._clause_starts([word.text for word in sentence]))
        words = random.choice(self._openings)[: random.choice((1, 1, 1, 1, 2, 2, 3))]
        return words if self._grammatical(words[-1]) else [], start, 0.35, 0.03

    def _swap_form(self, sentence: Sentence) -> Stumble:
        """As in "there there's" and "areas area"."""
        for _ in range(4):
            words, start = self._stretch(sentence, (1, 1, 1, 2, 3))
            if relatives := self._relatives.get(words[-1]):
                words[-1] = self._random.choice(relatives)
                break
        return words, start, 0.2, 0.0

    def _swap_link(self, sentence: Sentence) -> Stumble:
        """As in "and but"."""
        classes = (self._lexicon.classes(word.text) for word in sentence)
        links = [n for n, kind in enumerate(classes) if kind in (_JOINING, _SUBORDINATOR)]
        if not links:
            return self._repeat(sentence)
        other = self._random.choice(self._by_family[_JOINING])
        return [other], self._random.choice(links), 0.4, 0.0

    def _clause_starts(self, words: Sequence[str]) -> list[int]:
        classes = list(map(self._lexicon.classes, words))
        later = [
            n
            for n in range(1, len(words))
            if classes[n - 1] & (OPENING | _SUBORDINATOR) and (n == 1 or classes[n] & _SUBJECTS)
        ]
        return later if later and classes[0] & OPENING else [0, *later]

    def _related_words(self) -> dict[str, list[str]]:
        """Those that differ by a short ending, or by a contracted verb."""
        uses, classes = Counter(chain.from_iterable(self._sentences)), self._lexicon.classes
        related = defaultdict(list)
        for word in uses:
            for end in range(max(1, len(word) - 3), len(word)):
                stem = word[:end]
                contracted = classes(stem) & _SUBJECTS and classes(word) & _CONTRACTION
                if min(uses[word], uses[stem]) >= _ESTABLISHED and (end > 3 or contracted):
                    related[word].append(stem)
                    related[stem].append(word)
        return related
