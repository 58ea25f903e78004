"""PentoRef's in-line mark-up, which follows the DUEL corpus.

    <ref id="X" piece="target"> (das + das) {F äh} <v="rote">rode</v> $X </ref>

It is not well-formed XML, and some brackets do not balance, so it is read as a stream of marks.
A mention runs to the next `</ref>`. One that is left without a `</ref>` of its own has no known
extent: it is counted, and left out.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from pactref_ros.corpus.types import Expression, Role, SpanLabel, Token
from pactref_ros.records import Tag

_MARK = re.compile(
    r"""
      (?P<ref>        <ref\b[^<>]*> )
    | (?P<end_ref>    </\s*ref\s*> )
    | (?P<variant>    <\s*[vpm]?\s*=\s*"? | <[vpm]" | \b[vpm]=" )
    | (?P<end_variant><\s*/\s*[vpmn]?\s*> | </[vpm]\b | <[vpm]/> )
    | (?P<label>      <(?:lm|rel)> )
    | (?P<end_label>  </(?:lm|rel)\b>? )
    | (?P<filler>     \{\s*(?:[fx]\s)? | <f\s )
    | (?P<other_tag>  <[^<>]*> | </?\w* )
    | (?P<end_quote>  "\s*>? | > )
    | (?P<end_filler> \} )
    | (?P<repair>     \( )
    | (?P<interruption> \+ )
    | (?P<end_repair> \) )
    | (?P<word>       [^\s<>{}()+".,;=]+ )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r'(\w+)\s*=\s*"([^"]*)"')
_SPOKEN_WORD = re.compile(r"\w+(?:'\w+)*")
_SILENT_SIGNS = str.maketrans("", "", ":$?!")  # lengthening, a spoken letter, intonation


class Parsed(NamedTuple):
    words: tuple[Token, ...]
    expressions: tuple[Expression, ...]
    text: str
    unclosed: int  # mentions left out


@dataclass(slots=True)
class _Word:
    text: str
    spoken: bool  # false for the standard form of a variant
    standard: bool  # false for the spoken form of a variant
    filler: bool
    label: SpanLabel | None
    repaired_at: int | None = None  # the number of words before the `+` that took it back

    @property
    def tag(self) -> Tag:
        return "filler" if self.filler else "fluent" if self.repaired_at is None else "repaired"


@dataclass(slots=True)
class _Span:
    referent: str
    role: Role
    start: int
    end: int | None = None
    interruptions: list[int] = field(default_factory=list)


def parse(
    text: str, pieces: Collection[str] | None = None, anaphors: Collection[str] = ()
) -> Parsed:
    """An id outside `pieces`, or a list of ids, gives an expression without a piece."""
    reader = _Reader()
    marks = [(mark.lastgroup or "", mark[0]) for mark in _MARK.finditer(text)]
    for index, (kind, mark) in enumerate(marks):
        reader.take(kind, mark, marks[index + 1 :] if kind in ("variant", "filler") else [])
    words, spans = reader.words, [span for span in reader.spans if span.end is not None]

    mention_of = {i: n for n, span in enumerate(spans) for i in range(span.start, span.end or 0)}
    tokens: list[Token] = []
    offsets = [0]
    for i, word in enumerate(words):
        if word.spoken:
            parts = _SPOKEN_WORD.findall(word.text)
            tokens += [Token(part, word.tag, mention_of.get(i), word.label) for part in parts]
        offsets.append(len(tokens))

    expressions = []
    for span in spans:
        end = span.end or 0
        cleaned = _cleaned(words[span.start : end], span.interruptions)
        known = "," not in span.referent if pieces is None else span.referent in pieces
        expressions.append(
            Expression(
                text=cleaned,
                piece=span.referent if known and span.referent else None,
                role=span.role,
                anaphor=cleaned in anaphors,
                before=_cleaned(words[: span.start], range(span.start + 1)),
                span=(offsets[span.start], offsets[end]),
            )
        )
    whole = _cleaned(words, range(len(words) + 1))
    return Parsed(tuple(tokens), tuple(expressions), whole, len(reader.spans) - len(spans))


def _cleaned(words: list[_Word], interruptions: Collection[int]) -> str:
    """A mention that is taken back as a whole still named its piece, so only its own `+` count."""
    standard = [word for word in words if word.standard] or words
    return " ".join(w.text for w in standard if not w.filler and w.repaired_at not in interruptions)


def _closed(ahead: list[tuple[str, str]], kind: str) -> bool:
    return next((k for k, _ in ahead if k in (kind, f"end_{kind}")), kind) != kind


class _Reader:
    def __init__(self) -> None:
        self.words: list[_Word] = []
        self.spans: list[_Span] = []
        self._mention: _Span | None = None
        self._repairs: list[int] = []  # where each open bracket began
        self._label: SpanLabel | None = None
        self._form = "both"  # or the "standard" or the "spoken" half of a variant
        self._filler = False
        self._one_word: set[str] = set()  # a variant or filler that is never closed has one word

    def take(self, kind: str, mark: str, ahead: list[tuple[str, str]]) -> None:
        match kind:
            case "word":
                self._add(mark.lower().translate(_SILENT_SIGNS))
            case "ref":
                self._open_mention(dict(_ATTRIBUTE.findall(mark)))
            case "end_ref":
                self._close_mention()
            case "variant" | "filler":
                if kind == "variant":
                    self._form = "standard"
                else:
                    self._filler = True
                if not _closed(ahead, kind):
                    self._one_word.add(kind)
            case "end_quote" if self._form == "standard":
                self._form = "spoken"
            case "end_variant":
                self._form = "both"
            case "end_filler":
                self._filler = False
            case "label":
                self._label = "lm" if "lm" in mark.lower() else "rel"
            case "end_label":
                self._label = None
            case "repair":
                self._repairs.append(len(self.words))
            case "interruption":
                self._interrupt()
            case "end_repair" if self._repairs:
                self._repairs.pop()

    def _close_mention(self) -> None:
        if self._mention:
            self._mention.end = len(self.words)
            self._mention = None

    def _open_mention(self, attributes: dict[str, str]) -> None:
        role: Role = "landmark" if attributes.get("piece") == "landmark" else "target"
        self.spans.append(_Span(attributes.get("id", "").strip(), role, len(self.words)))
        self._mention = self._mention or self.spans[-1]

    def _add(self, text: str) -> None:
        if not _SPOKEN_WORD.search(text):
            return
        spoken, standard = self._form != "standard", self._form != "spoken"
        self.words.append(_Word(text, spoken, standard, self._filler, self._label))
        if spoken and self._one_word:
            self._form = "both" if "variant" in self._one_word else self._form
            self._filler = self._filler and "filler" not in self._one_word
            self._one_word.clear()

    def _interrupt(self) -> None:
        here = len(self.words)
        for word in self.words[self._repairs[-1] if self._repairs else max(here - 1, 0) :]:
            if word.repaired_at is None:
                word.repaired_at = here
        if self._mention:
            self._mention.interruptions.append(here)
