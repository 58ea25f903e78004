"""The parts of a resolution's evidence that the window can show. A method may give any or none."""

from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec

from pactref_ros.language.words import fold, tokenize
from pactref_ros.records import Resolution

T = TypeVar("T")
_ByPiece = dict[str, Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]]  # what can still be drawn


class _Word(msgspec.Struct):
    text: str
    novel: bool = False


class Evidence(NamedTuple):
    parts: dict[str, dict[str, float]]  # nats against the average piece, by part and piece
    mentioned: frozenset[str]  # folded words of the mentions
    novel: frozenset[str]


def evidence_of(resolution: Resolution) -> Evidence:
    given = resolution.evidence
    words = _read(given.get("words"), list[_Word]) or []
    return Evidence(
        _read(given.get("parts"), dict[str, _ByPiece]) or {},
        folded(" ".join(mention.text for mention in resolution.mentions)),
        folded(" ".join(word.text for word in words if word.novel)),
    )


def folded(text: str) -> frozenset[str]:
    return frozenset(map(fold, tokenize(text)))


def _read(value: Any, kind: type[T]) -> T | None:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError:
        return None
