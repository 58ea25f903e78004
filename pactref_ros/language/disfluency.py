"""Tags each word as fluent, a filler or repaired, and keeps the fluent ones."""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import compress

import numpy as np
from msgspec.structs import replace

from pactref_ros.errors import UserError
from pactref_ros.language import repairs
from pactref_ros.language.incremental import Incremental
from pactref_ros.language.lexicon import LONGEST_PHRASE, Cue, Lexicon
from pactref_ros.language.network import Network
from pactref_ros.language.words import fold, tokenize
from pactref_ros.records import MAX_WORDS, Tag, Utterance, Word

THRESHOLD = 0.4  # the probability above which a word counts as repaired
_CLEAR = 0.7  # the same, within text that is known to be one expression
_TAGS: tuple[Tag, ...] = ("fluent", "filler", "repaired")

_word = lru_cache(maxsize=1 << 14)(Word)


class DisfluencyFilter:
    """Remembers the last words it saw, to spare work. The result never depends on them."""

    def __init__(self, network: Network, lexicon: Lexicon) -> None:
        self._network = network
        self._lexicon = lexicon
        self._embed = network.embedder(lexicon)
        self._describe = repairs.describer(lexicon)
        reach = repairs.REACH_BACK + LONGEST_PHRASE
        self._taggers = {
            clear: Incremental(
                partial(self._tag, clear_only=clear), behind=reach, ahead=reach + repairs.REACH_ON
            )
            for clear in (False, True)
        }

    def tag(self, words: Sequence[str]) -> list[Tag]:
        """One tag for each tokenized word."""
        return list(self._taggers[False](words))

    def clean(self, utterance: Utterance) -> Utterance:
        """`text` becomes the fluent words, and `words` every word with its tag."""
        if utterance.words and all(word.tag for word in utterance.words):
            return utterance
        heard = tokenize(utterance.text)
        if len(heard) > MAX_WORDS:
            raise UserError(f"an utterance may have at most {MAX_WORDS} words")
        tagger = self._taggers[utterance.mention]
        tags = tagger(heard)
        untouched = utterance.mention and all(tag == "fluent" for tag in tags)
        alternatives = []
        for alternative in utterance.alternatives:
            words = tokenize(alternative.text)
            alternatives.append(replace(alternative, text=fluent_text(words, tagger(words))))
        return replace(
            utterance,
            text=utterance.text if untouched else fluent_text(heard, tags),
            words=_tagged(heard, tags, utterance.words),
            alternatives=tuple(alternatives),
        )

    def _tag(self, heard: list[str], *, clear_only: bool) -> list[Tag]:
        words = list(map(fold, heard))
        cues = self._lexicon.cues(words)
        if len(words) < 2:
            return ["filler" if cue == Cue.FILLER else "fluent" for cue in cues]
        places = np.arange(len(words))
        found = repairs.candidates(list(map(self._describe, words)), cues, places)
        chance = self._network.predict(self._embed(words), found.slots, found.numbers)[:, 0]
        if clear_only:
            chance = chance * (found.marked | (found.copied & (found.last - found.start < 3)))
        threshold = _CLEAR if clear_only else THRESHOLD
        repaired = _covered(found.start, found.last + 1, chance, len(words)) > threshold
        editing = _covered(found.last + 1, found.onset, chance, len(words)) > threshold
        tags = np.where(editing | (np.array(cues) == Cue.FILLER), 1, 2 * repaired)
        return [_TAGS[tag] for tag in tags.tolist()]


def fluent_text(words: Sequence[str], tags: Sequence[Tag]) -> str:
    return " ".join(compress(words, map("fluent".__eq__, tags)))


def _covered(starts: np.ndarray, ends: np.ndarray, chances: np.ndarray, count: int) -> np.ndarray:
    """For each word, the summed chances of the stretches that hold it."""
    steps = np.bincount(starts, chances, count) - np.bincount(ends, chances, count)
    return np.cumsum(steps)


def _tagged(heard: list[str], tags: list[Tag], given: tuple[Word, ...]) -> tuple[Word, ...]:
    """The recogniser's times and confidences are kept, if its words are those of the text."""
    sources: Sequence[Word] = given
    if given and [word.text for word in given] != heard:
        parts = [(part, word) for word in given for part in tokenize(word.text)]
        sources = [word for _, word in parts] if [part for part, _ in parts] == heard else ()
    if not sources:
        return tuple(map(_word, heard, tags))
    return tuple(
        replace(source, text=text, tag=tag)
        for source, text, tag in zip(sources, heard, tags, strict=True)
    )
