"""Tags each word as fluent, a filler or repaired, and keeps the fluent ones."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, compress, repeat
from operator import eq

import numpy as np
from msgspec.structs import replace

from pactref_ros.errors import UserError
from pactref_ros.language import contrasts, repairs
from pactref_ros.language.incremental import Incremental, shared_start
from pactref_ros.language.lexicon import LONGEST_PHRASE, Cue, Lexicon, bits
from pactref_ros.language.network import Network
from pactref_ros.language.words import fold, tokenize
from pactref_ros.records import MAX_WORDS, Tag, Utterance, Word

_CLEAR = 0.55  # the threshold within text that is known to be one expression
_CERTAIN = 0.8
_TALK_SHARE = 0.75
_NEGATION = bits("negation")

# What a word shows: each tag that it gives, with how many words back that tag goes.
_Retags = tuple[tuple[int, Tag], ...]
_FILLER: _Retags = ((0, "filler"),)


class DisfluencyFilter:
    """Remembers the last words it saw, to spare work. The result never depends on them."""

    def __init__(self, network: Network, lexicon: Lexicon, talk: Network | None = None) -> None:
        """`talk` has learned from the language's small talk, and knows nothing of pieces."""
        self._network = network.predictor(lexicon)
        self._talk = talk.predictor(lexicon) if talk else None
        self._lexicon = lexicon
        self._describe = repairs.describer(lexicon)
        self._last: tuple[list[str], list[Tag], tuple[Word, ...]] = ([], [], ())
        self._examine = {
            clear_only: Incremental(
                partial(self._retags, clear_only=clear_only),
                behind=repairs.REACH_BACK + LONGEST_PHRASE,
                ahead=repairs.REACH_ON + LONGEST_PHRASE,
            )
            for clear_only in (False, True)
        }

    def tag(self, words: Sequence[str], *, clear_only: bool = False) -> list[Tag]:
        """One tag for each tokenized word."""
        found = self._examine[clear_only](words)
        tags: list[Tag] = ["fluent"] * len(words)
        for n in compress(range(len(words)), found):
            for back, tag in found[n]:
                tags[n - back] = tag
        return tags

    def clean(self, utterance: Utterance) -> Utterance:
        """`text` becomes the fluent words, and `words` every word with its tag."""
        if utterance.words and all(word.tag for word in utterance.words):
            return utterance
        heard = tokenize(utterance.text)
        if len(heard) > MAX_WORDS:
            raise UserError(f"an utterance may have at most {MAX_WORDS} words")
        tagger = partial(self.tag, clear_only=utterance.mention)
        tags = tagger(heard)
        fluent = fluent_text(self._with_commas(heard, utterance.text), tags)
        untouched = utterance.mention and all(tag == "fluent" for tag in tags)
        alternatives = []
        for alternative in utterance.alternatives:
            words = tokenize(alternative.text)
            alternatives.append(replace(alternative, text=fluent_text(words, tagger(words))))
        return replace(
            utterance,
            text=utterance.text if untouched else fluent,
            words=_timed(heard, tags, utterance.words) or self._untimed(heard, tags),
            alternatives=tuple(alternatives),
        )

    def _with_commas(self, heard: list[str], text: str) -> list[str]:
        """Only the comma tells "das U nicht, das Kreuz" from "das U, nicht das Kreuz"."""
        if "," not in text:
            return heard
        words, classes = list(heard), self._lexicon.classes
        for end in set(accumulate(len(tokenize(part)) for part in text.split(",")[:-1])) - {0}:
            if end < len(heard) and any(
                classes(fold(heard[n])) & _NEGATION for n in (end - 1, end)
            ):
                words[end - 1] += ","
        return words

    def _untimed(self, heard: list[str], tags: list[Tag]) -> tuple[Word, ...]:
        old_heard, old_tags, old_words = self._last
        kept = min(shared_start(heard, old_heard), shared_start(tags, old_tags))
        words = old_words[:kept] + tuple(map(Word, heard[kept:], tags[kept:]))
        self._last = (heard, tags, words)
        return words

    def _retags(self, heard: list[str], first: int, *, clear_only: bool) -> list[_Retags]:
        words = list(map(fold, heard))
        cues = self._lexicon.cues(words)
        shown: list[_Retags] = [_FILLER if c == Cue.FILLER else () for c in cues]
        if len(words) < 2:
            return shown[first:]
        described = list(map(self._describe, words))
        found = repairs.candidates(described, cues, np.arange(len(words)), first)
        length = found.last + 1 - found.start
        chance = self._network(words, found.slots, found.numbers)[:, 0]
        if self._talk:
            in_talk = self._talk(words, found.slots, found.numbers)[:, 0]
            chance += _TALK_SHARE * (in_talk - chance) * ~found.of_task
        chance = np.maximum(chance, found.certain * (_CERTAIN - 0.01 * length))
        if clear_only:
            chance = chance * (found.marked | (found.copied & (length < 4)))
        # The reparanda before one onset are rivals: together they show a repair, and one wins.
        total = np.bincount(found.onset, chance)
        threshold = _CLEAR if clear_only else self._lexicon.form.repair_threshold
        reparanda = {}
        for onset in np.flatnonzero(total > threshold).tolist():
            best = np.argmax(chance * (found.onset == onset))
            reparanda[onset] = range(found.start[best], found.last[best] + 1)
        for onset in range(first, len(words)):
            given_up = contrasts.swapped(words, cues, onset, self._lexicon) or reparanda.get(onset)
            if given_up:
                kept = contrasts.still_meant(words, cues, given_up, onset, self._lexicon)
                shown[onset] = tuple(
                    (onset - n, "repaired" if n in given_up else "filler")
                    for n in range(given_up.start, onset)
                    if cues[n] != Cue.FILLER and n not in kept
                )
        return shown[first:]


def fluent_text(words: Sequence[str], tags: Sequence[Tag]) -> str:
    return " ".join(compress(words, map(eq, tags, repeat("fluent"))))


def _timed(heard: list[str], tags: list[Tag], given: tuple[Word, ...]) -> tuple[Word, ...]:
    """The recogniser's words with their tags; none, unless they are the words of the text."""
    sources: Sequence[Word] = given
    if given and [word.text for word in given] != heard:
        parts = [(part, word) for word in given for part in tokenize(word.text)]
        sources = [word for _, word in parts] if [part for part, _ in parts] == heard else ()
    if not sources:
        return ()
    return tuple(
        replace(source, text=text, tag=tag)
        for source, text, tag in zip(sources, heard, tags, strict=True)
    )
