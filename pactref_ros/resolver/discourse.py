"""What was mentioned lately in this game, and what that says about the next mention."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp

from pactref_ros.resolver.description import Description
from pactref_ros.resolver.table import Looks

FEATURES = (
    "last", "second last", "recent", "seconds ago", "this minute", "this game", "this utterance",
    "last target", "last landmark", "newest", "second newest", "same gender", "just refused",
)  # fmt: skip
(
    _LAST, _SECOND, _RECENT, _SECONDS, _MINUTE, _GAME, _UTTERANCE, _TARGET, _LANDMARK, _NEWEST,
    _SECOND_NEWEST, _GENDER, _REFUSED,
) = range(len(FEATURES))  # fmt: skip

REMEMBERED = 40  # mentions; a game of twelve pieces has about this many
_PACE = 4.0  # seconds a mention, where records carry no time


@dataclass(eq=False, slots=True)
class Entry:
    """One mention. Feedback sharpens or empties its belief."""

    said: Description
    belief: dict[str, float]  # the likely pieces only
    time: float | None
    speaker: str | None
    landmark: bool
    shown: str | None = None  # the piece that the partner saw chosen, or confirmed
    refused: frozenset[str] = frozenset()
    heard: bool = False


def evidence(entries: Sequence[Entry], now: Entry, continued: bool, looks: Looks) -> list[float]:
    """Rows of FEATURES, end to end. `continued`: other words came before in this utterance."""
    n, index = len(looks.ids), looks.index
    rows = [0.0] * (n * len(FEATURES))
    first_mentions: dict[int, tuple[int, float]] = {}
    wanted = {_TARGET, _LANDMARK}
    gender = now.said.gender
    last: dict[str, float] | None = None
    needs_second = True
    for back, entry in enumerate(reversed(entries)):
        untimed = now.time is None or entry.time is None
        age = _PACE * (back + 1) if untimed else abs(now.time - entry.time)  # type: ignore[operator]
        weights = [(_RECENT, 0.6**back), (_SECONDS, exp(-age / 6))] if back < 8 else []
        if back < 3:
            for piece in entry.refused:
                if piece in index:
                    rows[_REFUSED * n + index[piece]] = 0.5**back
        if not entry.belief:
            continue
        if last is None:
            last = entry.belief
            weights.append((_LAST, 1.0))
        elif needs_second and entry.belief.keys() != last.keys():
            needs_second = False
            weights.append((_SECOND, 1.0))
        role = _LANDMARK if entry.landmark else _TARGET
        if role in wanted:
            wanted.remove(role)
            weights.append((role, 1.0))
        if continued and entry.speaker == now.speaker and (back == 0 if untimed else age == 0):
            weights.append((_UTTERANCE, 1.0))
        if back < 6 and gender and entry.said.gender == gender:
            weights.append((_GENDER, 0.7**back))
        minute = exp(-age / 40)
        for piece, p in entry.belief.items():
            if piece in index:
                i = index[piece]
                for row, weight in weights:
                    rows[row * n + i] += p * weight
                rows[_MINUTE * n + i] = max(rows[_MINUTE * n + i], p * minute)
                rows[_GAME * n + i] = max(rows[_GAME * n + i], p)
                if p > 0.5:
                    first_mentions[i] = back, p
    newest = sorted(first_mentions, key=first_mentions.__getitem__)
    for row, i in zip((_NEWEST, _SECOND_NEWEST), newest, strict=False):
        rows[row * n + i] = first_mentions[i][1]
    return rows
