"""Trains a repair network on fluent small talk, for a language that has no dialogues.

A grammar's sentences do not show which words may follow each other, or how often fluent speech
echoes itself: "as much as", "what you say is what I read". Running text does.
"""

from collections.abc import Iterable, Sequence
from itertools import chain
from random import Random

from pactref_ros.language.fitting import Recipe, fit
from pactref_ros.language.grammar import Grammar, Labelled, Sentence
from pactref_ros.language.lexicon import lexicon_of
from pactref_ros.language.network import Network
from pactref_ros.language.talk_stumbles import OPENING, TalkStumbler
from pactref_ros.language.training import repair_examples
from pactref_ros.language.words import fold_phrase

RECIPE = Recipe(dimensions=16, units=96, epochs=2, decay=0.3, word_dropout=0.1, language_dropout=0)
_COPIES = 3  # of each sentence, with another stumble in each
_OPENED = 0.35  # the share of sentences that get a spoken opening
_WITH_ASIDE = 0.12
_LONGEST_REPEAT = 4  # words


def train_on_talk(lines: Iterable[str], lang: str) -> Network:
    """Each line is a sentence. One that repeats itself at once is not fluent, and is left out."""
    random, lexicon = Random(0), lexicon_of(lang)
    written = [words for words in map(fold_phrase, lines) if len(words) > 1 and _is_fluent(words)]
    spoken = _as_spoken(written, lang, random)
    stumbled = list(map(TalkStumbler(spoken, lexicon, random).stumble, spoken * _COPIES))
    return fit([repair_examples(stumbled, lexicon, 1.0)], RECIPE)


def _is_fluent(words: Sequence[str]) -> bool:
    return not any(
        words[n : n + size] == words[n + size : n + 2 * size]
        for size in range(1, _LONGEST_REPEAT + 1)
        for n in range(len(words))
    )


def _as_spoken(written: Sequence[Sequence[str]], lang: str, random: Random) -> list[Sentence]:
    """With the openings and asides that writers leave out."""
    grammar, lexicon = Grammar(lang, random), lexicon_of(lang)
    spoken = []
    for words in written:
        sentence = list(map(Labelled, words))
        if random.random() < _WITH_ASIDE:
            at = random.randint(0, len(sentence))
            sentence[at:at] = chain(*grammar.sentences("aside", 1))
        if random.random() < _OPENED and not lexicon.classes(sentence[0].text) & OPENING:
            sentence[:0] = chain(*grammar.sentences("spoken_opener", 1))
        spoken.append(sentence)
    return spoken
