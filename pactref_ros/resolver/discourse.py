"""What was mentioned lately in this game, and what that says about the next mention."""

from collections import deque
from dataclasses import dataclass
from math import exp, log1p
from typing import NamedTuple

from pactref_ros.resolver.description import Description
from pactref_ros.resolver.table import Looks

FEATURES = (
    "last", "recent", "this minute", "this game", "often", "left over", "this utterance",
    "last target", "last landmark", "speaker's last", "same gender", "just refused",
)  # fmt: skip
(
    _LAST, _RECENT, _MINUTE, _GAME, _OFTEN, _LEFT_OVER, _UTTERANCE, _TARGET, _LANDMARK, _OWN,
    _GENDER, _REFUSED,
) = range(len(FEATURES))  # fmt: skip

_REVISABLE = 32  # mentions that late feedback can still put right
_RECENT_MENTIONS = 5
_PACE = 4.0  # seconds a mention, where records carry no time
_BREAK = 75.0  # seconds of silence about the pieces, after which another game has begun
_MOST_PIECES = 256

Belief = dict[str, float]


@dataclass(eq=False, slots=True)
class Entry:
    """One mention. Feedback sharpens its belief, or moves it."""

    said: Description
    belief: Belief  # the likely pieces only
    time: float | None
    speaker: str | None
    landmark: bool
    shown: str | None = None  # the piece that the partner saw chosen, or confirmed
    refused: frozenset[str] = frozenset()
    heard: bool = False


class State(NamedTuple):
    """The discourse after one mention. Going on from it leaves it as it is."""

    entries: tuple[Entry, ...] = ()  # the latest first
    clock: float = 0.0
    mentions: dict[str, tuple[float, float, float]] = {}  # noqa: RUF012  # count, last belief, clock
    target: Belief = {}  # noqa: RUF012
    landmark: Belief = {}  # noqa: RUF012

    def after(self, entry: Entry) -> "State":
        pause = self._pause(entry)
        clock = self.clock + pause
        fresh = pause > _BREAK or len(self.mentions) > _MOST_PIECES
        mentions = {} if fresh else self.mentions.copy()
        for piece, p in entry.belief.items():
            count, last, then = mentions.get(piece, (0.0, 0.0, clock))
            mentions[piece] = count + p, max(p, last * exp((then - clock) / 40)), clock
        entries = (entry, *self.entries[:_RECENT_MENTIONS])
        if entry.landmark:
            return State(entries, clock, mentions, self.target, entry.belief)
        return State(entries, clock, mentions, entry.belief, self.landmark)

    def evidence(self, now: Entry, continued: bool, looks: Looks) -> list[float]:
        """Rows of FEATURES, end to end. `continued`: other words came before in this utterance."""
        n, index = len(looks.ids), looks.index
        rows = [0.0] * (n * len(FEATURES))
        if not self.entries:
            return rows
        pause = self._pause(now)
        if pause <= _BREAK:
            used, unused = 0.0, [1.0] * n
            for piece, (count, last, then) in self.mentions.items():
                if (i := index.get(piece)) is not None:
                    rows[_MINUTE * n + i] = last * exp((then - self.clock - pause) / 40)
                    rows[_GAME * n + i] = once = count if count < 1 else 1.0
                    rows[_OFTEN * n + i] = log1p(count if count < 12 else 12)
                    unused[i] -= once
                    used += once / n
            rows[_LEFT_OVER * n : (_LEFT_OVER + 1) * n] = [used * share for share in unused]
        weight, own, agreeing = 1.0, None, None
        for entry in self.entries:
            if entry.speaker != now.speaker:
                continued = False
            elif own is None:
                own = entry.belief
            if agreeing is None and entry.said.gender == now.said.gender and not entry.landmark:
                agreeing = entry.belief
            continued = continued and entry.time == now.time
            for piece, p in entry.belief.items():
                if (i := index.get(piece)) is not None:
                    rows[_RECENT * n + i] += p * weight
                    if continued and (now.time is not None or weight == 1):
                        rows[_UTTERANCE * n + i] = p
            for piece in entry.refused:
                if piece in index:
                    rows[_REFUSED * n + index[piece]] = weight
            weight *= 0.6
        for row, belief in (
            (_LAST, self.entries[0].belief), (_TARGET, self.target), (_LANDMARK, self.landmark),
            (_OWN, own or {}), (_GENDER, agreeing or {}),
        ):  # fmt: skip
            for piece, p in belief.items():
                if piece in index:
                    rows[row * n + index[piece]] = p
        return rows

    def _pause(self, entry: Entry) -> float:
        last = self.entries[0].time if self.entries else None
        return _PACE if last is None or entry.time is None else abs(entry.time - last)


class Discourse:
    def __init__(self) -> None:
        self._steps: deque[tuple[State, Entry]] = deque(maxlen=_REVISABLE)  # each after its state
        self._state: State | None = State()

    @property
    def state(self) -> State:
        if self._state is None:
            before, entry = self._steps[-1]
            self._state = before.after(entry)
        return self._state

    def enter(self, entry: Entry) -> None:
        if not entry.heard:
            entry.heard = True
            self._steps.append((self.state, entry))
            self._state = None

    def revise(
        self, entry: Entry, belief: Belief, shown: str | None, refused: frozenset[str]
    ) -> None:
        entry.belief, entry.shown, entry.refused = belief, shown, refused
        self.enter(entry)
        steps = self._steps
        at = next((i for i in reversed(range(len(steps))) if steps[i][1] is entry), None)
        if at is not None:
            for i in range(at + 1, len(steps)):
                steps[i] = steps[i - 1][0].after(steps[i - 1][1]), steps[i][1]
            self._state = None
