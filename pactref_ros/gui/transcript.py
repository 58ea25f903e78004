"""The last lines that the partner and the robot said."""

from itertools import count
from typing import NamedTuple, TypeVar

from pactref_ros.gui.evidence import Evidence, folded
from pactref_ros.records import Utterance, Word

LINES_KEPT = 12
_WORDS_SHOWN = 80  # the end of a longer line

T = TypeVar("T")


class ShownWord(NamedTuple):
    text: str
    disfluent: bool = False
    mentioned: bool = False
    novel: bool = False


class Line(NamedTuple):
    words: tuple[ShownWord, ...]
    speaker: str | None = None
    final: bool = True
    robot: bool = False


class Transcript:
    """Words and their evidence come on two topics, so either may be first."""

    def __init__(self) -> None:
        self._said: dict[str | int, Utterance | str] = {}  # a str is the robot's
        self._evidence: dict[str | int, Evidence] = {}
        self._numbers = count()
        self._unnamed = next(self._numbers)  # stands in for the id of an utterance without one

    def hear(self, utterance: Utterance) -> None:
        key = utterance.id or self._unnamed
        earlier = self._said.get(key)
        if isinstance(earlier, Utterance) and earlier.final:
            del self._said[key]  # the id is used again, as when a bag loops
        if utterance.words or utterance.text.strip():
            _keep(self._said, key, utterance)
        else:
            self._said.pop(key, None)
        if utterance.final and not utterance.id:
            self._unnamed = next(self._numbers)

    def robot_says(self, text: str) -> None:
        """A new question replaces an unanswered one, which would push the request out of sight."""
        if self._said and isinstance(next(reversed(self._said.values())), str):
            self._said.popitem()
        _keep(self._said, next(self._numbers), text)

    def explain(self, utterance: str | None, evidence: Evidence) -> None:
        heard = (key for key, said in reversed(self._said.items()) if isinstance(said, Utterance))
        key = next(heard, "")
        unnamed = isinstance(key, int) and utterance not in self._said
        _keep(self._evidence, key if unnamed else utterance or "", evidence)

    def text_of(self, utterance: str | None) -> str:
        said = self._said.get(utterance or "")
        return said.text if isinstance(said, Utterance) else ""

    def lines(self) -> list[Line]:
        return [_line(said, self._evidence.get(key)) for key, said in self._said.items()]


def _keep(recent: dict[str | int, T], key: str | int, value: T) -> None:
    recent[key] = value
    if len(recent) > LINES_KEPT:
        del recent[next(iter(recent))]


def _line(said: Utterance | str, evidence: Evidence | None) -> Line:
    if isinstance(said, str):
        return Line(tuple(map(ShownWord, said.split()[-_WORDS_SHOWN:])), robot=True)
    words = said.words or [Word(text) for text in said.text.split()]
    shown = tuple(_shown(word, evidence) for word in words[-_WORDS_SHOWN:])
    return Line(shown, said.speaker, said.final)


def _shown(word: Word, evidence: Evidence | None) -> ShownWord:
    disfluent = word.tag in ("filler", "repaired")
    if disfluent or evidence is None:
        return ShownWord(word.text, disfluent)
    forms = folded(word.text)
    return ShownWord(
        word.text, False, bool(forms & evidence.mentioned), bool(forms & evidence.novel)
    )
