"""Trains the taggers on annotated dialogues, and on synthetic sentences in each language."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from random import Random

import numpy as np

from pactref_ros.corpus.types import Dialogue, Turn
from pactref_ros.language import mentions, repairs
from pactref_ros.language.fitting import Examples, Recipe, fit
from pactref_ros.language.grammar import Grammar, Labelled, Sentence
from pactref_ros.language.lexicon import Lexicon, lexicon_of
from pactref_ros.language.mishearing_training import mishear
from pactref_ros.language.network import Ints, Network
from pactref_ros.language.stumbles import Stumbler
from pactref_ros.language.taggers import Taggers
from pactref_ros.language.words import fold

LANGUAGES = ("de", "en")
REPAIR_RECIPE = Recipe(dimensions=12, units=64, epochs=4, decay=0.5)
MENTION_RECIPE = Recipe(
    dimensions=16, units=96, epochs=3, decay=0.2, word_dropout=0.5, language_dropout=0.2
)
_SYNTHETIC = 3000  # sentences of each kind, in a language without dialogues
_BESIDE_DIALOGUES = 1500  # the same, in the dialogues' language
_SYNTHETIC_WEIGHT = 0.25
_MISHEARD_WEIGHT = 0.5
_PLAIN_KEPT = 0.25  # the share kept of the many fluent stretches that look like no repair


def train(dialogues: Iterable[Dialogue], lang: str = "de") -> Taggers:
    """`lang` is the dialogues' language. Each teaches only what it has mark-up for."""
    given = list(dialogues)
    return Taggers(train_repairs(given, lang), train_mentions(given, lang))


def train_repairs(dialogues: Sequence[Dialogue], lang: str) -> Network:
    random = Random(0)
    real = [
        sentence
        for sentences in (_sentences(dialogue.turns) for dialogue in dialogues)
        if any(word.tag == "repaired" for sentence in sentences for word in sentence)
        for sentence in sentences
    ]
    groups = []
    for language in dict.fromkeys((lang, *LANGUAGES)):
        lexicon = lexicon_of(language)
        spoken = real if language == lang else []
        made: list[Sentence] = []
        for sentences in _synthetic(language, bool(spoken), random):
            made += map(Stumbler(sentences, lexicon, random).stumble, sentences)
        groups.append(repair_examples(spoken, lexicon, 1.0))
        groups.append(repair_examples(made, lexicon, _SYNTHETIC_WEIGHT))
    return fit(groups, REPAIR_RECIPE)


def train_mentions(dialogues: Sequence[Dialogue], lang: str) -> Network:
    random = Random(0)
    games = (
        _sentences(turns)
        for dialogue in dialogues
        for _, turns in groupby(dialogue.turns, lambda turn: (turn.game, turn.phase))
    )
    # Some games have no mention marked, and in others a whole turn counts as one.
    # Reparanda stay, since the filter lets some through.
    real = [
        sentence
        for sentences in games
        if len({word.mention is None for sentence in sentences for word in sentence}) == 2
        for sentence in _without_fillers(sentences)
    ]
    groups = []
    for language in dict.fromkeys((lang, *LANGUAGES)):
        lexicon = lexicon_of(language)
        spoken = real if language == lang else []
        requests, chat = _synthetic(language, bool(spoken), random)
        made = requests + chat[: len(chat) // 2]
        groups.append(_mention_examples(spoken, lexicon, 1.0))
        groups.append(_mention_examples(mishear(spoken, random), lexicon, _MISHEARD_WEIGHT))
        groups.append(_mention_examples(made, lexicon, _SYNTHETIC_WEIGHT * (1 if spoken else 2)))
    return fit(groups, MENTION_RECIPE)


def _sentences(turns: Iterable[Turn]) -> list[Sentence]:
    return [
        [Labelled(fold(word.text), word.tag, word.mention) for word in turn.words] for turn in turns
    ]


def _without_fillers(sentences: Iterable[Sentence]) -> list[Sentence]:
    return [[word for word in sentence if word.tag != "filler"] for sentence in sentences]


def _synthetic(lang: str, has_dialogues: bool, random: Random) -> list[list[Sentence]]:
    grammar = Grammar(lang, random)
    count = _BESIDE_DIALOGUES if has_dialogues else _SYNTHETIC
    return [grammar.sentences(rule, count) for rule in ("request", "chat")]


def _joined(sentences: Sequence[Sentence]) -> tuple[list[Labelled], Ints]:
    """All words in a row, numbered with a jump after each sentence."""
    words = [word for sentence in sentences for word in sentence]
    jumps = np.repeat(100 * np.arange(len(sentences)), np.array(list(map(len, sentences)), int))
    return words, np.arange(len(words)) + jumps


def repair_examples(sentences: Sequence[Sentence], lexicon: Lexicon, weight: float) -> Examples:
    words, places = _joined(sentences)
    texts = [word.text for word in words]
    cues = [cue for sentence in sentences for cue in lexicon.cues([w.text for w in sentence])]
    found = repairs.candidates(list(map(repairs.describer(lexicon), texts)), cues, places)
    last_of = np.full(len(words), -1)
    for start, last in _reparanda(words, places):
        last_of[start] = last
    targets = last_of[found.start] == found.last
    plain = ~(targets | found.marked | found.similar)
    kept = ~plain | (np.random.default_rng(0).random(len(plain)) < _PLAIN_KEPT)
    weights = weight * np.where(plain, 1 / _PLAIN_KEPT, 1)
    columns = (found.numbers, targets[:, None], weights)
    return Examples(lexicon, texts, found.slots[kept], *(c[kept].astype("f") for c in columns))


def _reparanda(words: Sequence[Labelled], places: Ints) -> list[tuple[int, int]]:
    """First and last words. A run of repaired words is split wherever it starts over."""
    found: list[tuple[int, int]] = []
    running = False
    for n, word in enumerate(words):
        running = running and places[n] == places[n - 1] + 1 and word.tag != "fluent"
        if word.tag != "repaired":
            continue
        if running and not word.text.startswith(words[found[-1][0]].text):
            found[-1] = (found[-1][0], n)
        else:
            found.append((n, n))
        running = True
    return found


def _mention_examples(sentences: Sequence[Sentence], lexicon: Lexicon, weight: float) -> Examples:
    words, places = _joined(sentences)
    texts = [word.text for word in words]
    slots, numbers = mentions.windows(np.array(list(map(lexicon.classes, texts)), int), places)
    targets = [
        (inside := word.mention is not None, inside and (not n or s[n - 1].mention != word.mention))
        for s in sentences
        for n, word in enumerate(s)
    ]
    weights = np.full(len(words), weight, "f")
    return Examples(lexicon, texts, slots, numbers, np.array(targets, "f").reshape(-1, 2), weights)
