"""Recognises yes, no, stop, go-on and never-mind where they open an utterance or make it up."""

from collections.abc import Iterator, Sequence
from itertools import compress, count, takewhile
from operator import not_
from typing import Literal, NamedTuple

import msgspec

from pactref_ros.language.files import section
from pactref_ros.language.lexicon import WordClass, bits, lexicon_of
from pactref_ros.language.words import fold, fold_phrase, tokenize

Reply = Literal["yes", "no", "stop", "go", "cancel"]
_SAFEST_FIRST: tuple[Reply, ...] = ("cancel", "no", "go", "yes")
_OTHER_TALK = bits("verb", "noun", "question", "social", "unknown")
_PEOPLE = bits("person", "contraction")
_PLACE = bits("place")


class Split(NamedTuple):
    reply: Reply | None
    rest: str


class _Form(msgspec.Struct, forbid_unknown_fields=True):
    opening: dict[Reply, list[str]] = {}
    alone: dict[Reply, list[str]] = {}
    stop_anywhere: list[str] = []
    stop_unless_after: dict[str, list[WordClass]] = {}
    backchannels: list[str] = []
    padding: list[str] = []
    moving_on: list[str] = []
    new_request: list[str] = []
    objections: list[str] = []
    approving: str = ""


class _Phrase(NamedTuple):
    reply: Reply | None
    needs_closing: bool  # it has other uses, as in "right of the cross"


class Replies:
    def __init__(self, lang: str) -> None:
        form = section(lang, "replies", _Form)
        groups = [
            (form.backchannels, _Phrase(None, False)),
            (form.padding, _Phrase(None, True)),
            *((texts, _Phrase(reply, True)) for reply, texts in form.alone.items()),
            *((texts, _Phrase(reply, False)) for reply, texts in form.opening.items()),
            (form.stop_anywhere, _Phrase("stop", False)),
        ]
        self._phrases = {fold_phrase(text): phrase for texts, phrase in groups for text in texts}
        self._longest = max(map(len, self._phrases), default=0)
        self._stops = {fold(word) for word in form.stop_anywhere}
        self._other_uses = {fold(w): bits(*after) for w, after in form.stop_unless_after.items()}
        self._lexicon = lexicon_of(lang)
        self._moving_on = {fold(word) for word in form.moving_on}
        self._new_request = {fold(word) for word in form.new_request}
        self._objections = {fold(word) for word in form.objections}
        self._approving = set(fold(form.approving).split())

    def stop_in(self, text: str) -> bool:
        """Whether the raw, perhaps unfinished text tells the robot to stop."""
        return self.split(text).reply == "stop"

    def split(self, text: str) -> Split:
        """The reply, and the words after it. Of several, the safest counts."""
        words, folded = tokenize(text), fold_phrase(text)
        replies, length = self._opening(folded)
        rest = words[length:]
        if "stop" in replies or self._has_stop(folded):
            others = map(not_, map(self._stops.__contains__, folded[length:]))
            return Split("stop", " ".join(compress(rest, others)))
        reply = next((reply for reply in _SAFEST_FIRST if reply in replies), None)
        sentence = takewhile(lambda word: word not in self._new_request, folded[length:])
        if reply == "yes" and not self._objections.isdisjoint(sentence):
            reply = None
        return Split(reply, " ".join(rest))

    def refuses(self, text: str) -> bool:
        """Whether it opens with a no, which `split` hides behind a stop."""
        return "no" in self._opening(fold_phrase(text))[0]

    def moves_on(self, rest: str) -> bool:
        """Whether the words after a reply begin a request of their own."""
        return any(fold(word) in self._new_request for word in rest.split(maxsplit=1)[:1])

    def digresses(self, rest: str) -> bool:
        """Whether the words after a yes turn to something else, as "hello, who is this" does."""
        words = (word for word in map(fold, rest.split()) if word not in self._approving)
        kinds = list(map(self._lexicon.classes, words))
        # "Over there" is about the table, and "I'll be right back" is not.
        off_topic = _OTHER_TALK | (_PLACE if any(kind & _PEOPLE for kind in kinds) else 0)
        return any(not kind & ~off_topic for kind in kinds)

    def _has_stop(self, words: Sequence[str]) -> bool:
        if not self._stops.isdisjoint(words):
            return True
        return any(
            not self._lexicon.classes(words[n - 1]) & self._other_uses[words[n]]
            for n in compress(count(1), map(self._other_uses.__contains__, words[1:]))
        )

    def _opening(self, words: Sequence[str]) -> tuple[list[Reply], int]:
        """The replies at the start, and how many words they take up."""
        found = list(self._phrases_from_start(words))
        while found:
            phrase, end = found[-1]
            replied = any(earlier.reply for earlier, _ in found)
            if not phrase.needs_closing or (replied and end == len(words)):
                break
            if phrase.reply and words[end] in self._moving_on:
                break
            found.pop()
        return [phrase.reply for phrase, _ in found if phrase.reply], found[-1][1] if found else 0

    def _phrases_from_start(self, words: Sequence[str]) -> Iterator[tuple[_Phrase, int]]:
        start = 0
        while start < len(words):
            for end in range(min(len(words), start + self._longest), start, -1):
                if phrase := self._phrases.get(tuple(words[start:end])):
                    yield phrase, end
                    start = end
                    break
            else:
                return
