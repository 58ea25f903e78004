"""The frozen values that flow through everything, and their JSON form.

A record is one JSON object on one line, the same on topics, in bags and on the command line.
Readers ignore fields that they do not know. Times are in seconds.
"""

import math
from collections import Counter
from types import UnionType
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from pactref_ros.errors import UserError

MAX_RECORD_BYTES = 4_000_000
MAX_PIECES = 1000
MAX_WORDS = 1000
MAX_CHARACTERS = 20_000

SHAPES = tuple("FILNPTUVWXYZ")
COLOURS = (
    "red", "orange", "yellow", "green", "cyan", "blue", "purple",
    "magenta", "pink", "brown", "grey", "black", "white",
)  # fmt: skip

Weight = Annotated[float, Meta(ge=0)]
Channel = Annotated[float, Meta(ge=0, le=255)]
Label = str | dict[str, Weight] | None
Point = tuple[float, float]
Tag = Literal["fluent", "filler", "repaired"]
Action = Literal["take", "ask", "none"]


class RecordError(UserError):
    """A line that is not a valid record."""


class _Value(msgspec.Struct, frozen=True, omit_defaults=True):
    pass


class Pose(_Value, frozen=True):
    """Metres and radians in the scene's `frame`."""

    x: float
    y: float
    z: float = 0.0
    yaw: float = 0.0


class Piece(_Value, frozen=True):
    """Points run 0-1 across the table as the speaker sees it, from the top left."""

    id: Annotated[str, Meta(min_length=1)]
    shape: Label = None
    colour: Label = None
    rgb: tuple[Channel, Channel, Channel] | None = None
    x: float | None = None
    y: float | None = None
    angle: float | None = None  # degrees
    mirrored: bool | None = None
    visible: bool = True
    fit: float | None = None  # 0-1: how well five squares explain the pixels
    grasp: Point | None = None  # lies on the piece, which its centre may not
    outline: tuple[Point, ...] = ()
    pose: Pose | None = None  # of the grasp; only once calibrated

    def shapes(self) -> dict[str, float]:
        """Probability by upper-case label; empty where nothing is known."""
        return _normalised([(name.upper(), p) for name, p in _weights(self.shape)])

    def colours(self) -> dict[str, float]:
        """Probability by lower-case label; empty where nothing is known."""
        named = [(name.lower(), p) for name, p in _weights(self.colour)]
        return _normalised([("grey" if name == "gray" else name, p) for name, p in named])

    def best_shape(self) -> str | None:
        return likeliest(self.shapes())

    def best_colour(self) -> str | None:
        return likeliest(self.colours())


class Word(_Value, frozen=True):
    text: str
    tag: Tag | None = None  # None until the disfluency filter has seen it
    start: float | None = None
    end: float | None = None
    confidence: float | None = None


class Alternative(_Value, frozen=True):
    """Another hypothesis of the recogniser, with its probability."""

    text: str
    confidence: float


class Mention(_Value, frozen=True):
    text: str
    piece: str | None
    choice: str


class _Record(_Value, frozen=True, kw_only=True, tag_field="type"):
    seq: Annotated[int, Meta(ge=0)] | None = None  # place in a bag's order, across topics
    received: float | None = None  # when the resolver got it live: one clock for all senders


class Scene(_Record, frozen=True, tag="scene"):
    pieces: Annotated[tuple[Piece, ...], Meta(max_length=MAX_PIECES)]
    time: float | None = None
    frame: str | None = None  # the robot's frame; None while uncalibrated
    aspect: Annotated[float, Meta(gt=0)] | None = None  # the table's width over its height
    hand: bool = False  # a hand is over the table

    def __post_init__(self) -> None:
        ids = [piece.id for piece in self.pieces]
        if len(set(ids)) < len(ids):
            raise RecordError(f"two pieces have the id {Counter(ids).most_common(1)[0][0]!r}")


class Utterance(_Record, frozen=True, tag="utterance"):
    """After the filter, `text` is fluent and `words` holds every word heard, with its tag."""

    text: str
    id: str | None = None
    time: float | None = None
    speaker: str | None = None
    final: bool = True  # a partial replaces the earlier text of its id
    words: Annotated[tuple[Word, ...], Meta(max_length=MAX_WORDS)] = ()
    mention: bool = False  # the text is exactly one referring expression
    before: str = ""  # the words that led up to it
    alternatives: Annotated[tuple[Alternative, ...], Meta(max_length=100)] = ()

    def __post_init__(self) -> None:
        for text in (self.text, self.before, *(other.text for other in self.alternatives)):
            if len(text) > MAX_CHARACTERS or len(text.split()) > MAX_WORDS:
                limits = f"{MAX_WORDS} words and {MAX_CHARACTERS} characters"
                raise RecordError(f"an utterance may have at most {limits}")


class Feedback(_Record, frozen=True, tag="feedback"):
    """Answers `choice`, else the choice for `utterance`, else the latest choice."""

    correct: bool | None = None
    piece: str | None = None
    retract: bool = False
    choice: str | None = None
    utterance: str | None = None
    time: float | None = None
    yes_no: bool = False  # tell only whether the choice was `piece`: a bag cannot know beforehand

    def __post_init__(self) -> None:
        if (self.correct is not None) + (self.piece is not None) + self.retract != 1:
            raise RecordError("feedback needs exactly one of `correct`, `piece` and `retract`")


class Resolution(_Record, frozen=True, tag="resolution"):
    choice: str
    utterance: str | None
    time: float | None
    final: bool
    piece: str | None
    action: Action
    scores: dict[str, float]
    mentions: tuple[Mention, ...]
    evidence: dict[str, Any]


class Game(_Record, frozen=True, tag="game"):
    """A new puzzle with the same partner."""

    time: float | None = None


class Partner(_Record, frozen=True, tag="partner"):
    """Another partner. Without a name they are new, and their pacts are not kept."""

    name: str | None = None
    time: float | None = None
    pacts: tuple[dict[str, Any], ...] | None = None  # in a recording: what the store held for them


Input = Scene | Utterance | Feedback | Game | Partner
Record = Input | Resolution

_ID_FIELDS = ("id", "speaker", "piece", "choice", "utterance")


def loads(line: str | bytes) -> Record:
    """Read one record, or raise RecordError with the cause."""
    if len(line) > MAX_RECORD_BYTES:
        raise RecordError(f"a record may have at most {MAX_RECORD_BYTES} bytes")
    try:
        fields = msgspec.json.decode(line, type=dict[str, Any])
        record: Record = msgspec.convert(_as_text(fields), Record)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise RecordError(f"not a valid record: {error}") from None
    return record


def loads_as(line: str | bytes, kind: type | UnionType) -> Any:
    """As `loads`, where only this kind of record may come."""
    record = loads(line)
    if not isinstance(record, kind):
        raise RecordError(f"a {record.__struct_config__.tag} record does not belong here")
    return record


def dumps(record: Record) -> str:
    return msgspec.json.encode(record).decode()


def likeliest(probabilities: dict[str, float]) -> str | None:
    """The first key with the highest value."""
    return max(probabilities, key=probabilities.__getitem__, default=None)


def _as_text(fields: dict[str, Any]) -> dict[str, Any]:
    """People number their ids and list their words; both mean the same as text."""
    pieces = fields.get("pieces")
    for holder in [fields, *(pieces if isinstance(pieces, list) else ())]:
        if isinstance(holder, dict):
            holder.update({k: str(holder[k]) for k in _ID_FIELDS if type(holder.get(k)) is int})
    before = fields.get("before")
    if isinstance(before, list) and all(isinstance(word, str) for word in before):
        fields["before"] = " ".join(before)
    return fields


def _weights(label: Label) -> list[tuple[str, float]]:
    weights = {label: 1.0} if isinstance(label, str) else label or {}
    return [(name.strip(), p) for name, p in weights.items() if p > 0 and name.strip()]


def _normalised(weights: list[tuple[str, float]]) -> dict[str, float]:
    total = math.fsum(p for _, p in weights)
    merged: dict[str, float] = {}
    for name, p in weights:
        merged[name] = merged.get(name, 0.0) + p / total
    return merged
