"""How far one partner's words can be trusted. While they can, nothing is ever guessed."""

from collections import deque
from collections.abc import Container, Iterator
from itertools import islice

from pactref_ros.language.mishearing import EDGE, Channel, WordCounts
from pactref_ros.language.words import fold_phrase, tokenize

# Log-odds that the recogniser is struggling. The bounds let them turn within a few utterances.
_LEAST, _DOUBTING, _MOST = -2.0, 3.0, 15.0
_AT_ONCE = 3.0  # no single utterance, however odd, casts doubt on the next
_HABITS = 200  # odd phrases that are remembered
_LONGEST = 64  # words; a monologue is taken as heard, so that a new word never costs more

_Phrase = tuple[str, str, str]


class Ear:
    def __init__(self, counts: WordCounts, lang: str) -> None:
        self._channel = Channel(counts, lang)
        self._doubt = _LEAST
        self._odd: deque[_Phrase] = deque(maxlen=_HABITS)

    @property
    def is_in_doubt(self) -> bool:
        return self._doubt > _DOUBTING

    def hear(self, text: str) -> None:
        """An odd turn of phrase that comes again is a habit, and no error."""
        total = 0.0
        for phrase in islice(_phrases(text), _LONGEST):
            suspicion = self._channel.suspicion(*phrase)
            if suspicion > 0:
                if phrase in self._odd:
                    continue
                self._odd.append(phrase)
            total += suspicion
        self._doubt = min(max(self._doubt + min(total, _AT_ONCE), _LEAST), _MOST)

    def restore(self, text: str, names: Container[str]) -> tuple[str, set[str]]:
        """What was most likely said, and the guesses in it. `names` are folded, and stay."""
        words, guesses = tokenize(text), set()
        for n, phrase in enumerate(_phrases(text) if len(words) <= _LONGEST else ()):
            if phrase[1] not in names and (guess := self._channel.guess(*phrase)):
                words[n] = guess
                guesses.add(guess)
        return " ".join(words) if guesses else text, guesses


def _phrases(text: str) -> Iterator[_Phrase]:
    """Each folded word, between its neighbours."""
    words = (EDGE, *fold_phrase(text), EDGE)
    return zip(words, words[1:], words[2:], strict=False)
