"""Which piece on the table a confirmed expression belongs to, although ids come and go."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from pactref_ros.resolver.store import Row
from pactref_ros.resolver.table import Looks

_LATEST = 30  # confirmations of one piece that are restored in full
_DISTINCT = 200  # and different expressions, each once
_PLAUSIBLE = 0.3  # probability at which a detector's label matches a stored one
_CONCEIVABLE = 0.01


class Look(NamedTuple):
    shape: str | None
    colour: str | None
    id: str | None  # only of an object that has neither


@dataclass(eq=False, slots=True)
class Pact:
    row: Row
    serial: int
    number: int | None = None  # in the store
    recalled: bool = False
    retracted: bool = False


@dataclass(eq=False, slots=True)
class _Holder:
    """The pacts of one piece, or of pieces that look alike and can no longer be told apart."""

    look: Look
    pacts: list[Pact] = field(default_factory=list)
    told: set[str] = field(default_factory=set)  # ids under which the resolver has them
    twins: set[str] = field(default_factory=set)  # ids that lay beside it, and so are not it
    neighbours: set[str] = field(default_factory=set)  # all ids at its last confirmation

    def essentials(self) -> list[Pact]:
        kept = [pact for pact in self.pacts if not pact.retracted]
        last_uses = sorted({p.row.text: p for p in kept}.values(), key=_serial)
        return sorted({*last_uses[-_DISTINCT:], *kept[-_LATEST:]}, key=_serial)


class Holders:
    def __init__(self, rows: Iterable[Row]) -> None:
        self._present: dict[str, _Holder] = {}
        self._absent: dict[Look, _Holder] = {}
        self._serial = 0
        for row in rows:
            look = _look(row)
            self._absent.setdefault(look, _Holder(look)).pacts.append(self._numbered(row))

    def add(self, row: Row, looks: Looks) -> Pact:
        look, pact = _look(row), self._numbered(row)
        holder = self._present.get(row.piece)
        if holder is None:
            holder = self._present[row.piece] = _Holder(look, told={row.piece})
            holder.twins = set(_matching(look, looks)) - {row.piece}
        holder.look, holder.neighbours = look, set(looks.ids)
        holder.pacts.append(pact)
        if len(holder.pacts) > 2 * (_LATEST + _DISTINCT):
            holder.pacts = holder.essentials()
        return pact

    def rows(self) -> list[Row]:
        holders = (*self._present.values(), *self._absent.values())
        return [p.row for p in sorted((p for h in holders for p in h.essentials()), key=_serial)]

    def misplaced(self, looks: Looks) -> bool:
        """Whether an id that has pacts no longer stands for their piece."""
        return any(
            _is_another(piece, holder, looks)
            for holder in (*self._present.values(), *self._absent.values())
            for piece in holder.told
        )

    def start_again(self, looks: Looks, trust_ids: bool) -> None:
        """The resolver is new, and has been told nothing."""
        for piece, holder in list(self._present.items()):
            if not trust_ids or _is_another(piece, holder, looks):
                if not trust_ids or piece not in looks.hidden:
                    holder.twins.clear()
                self._lose(piece)
        for holder in (*self._present.values(), *self._absent.values()):
            holder.told.clear()

    def due(self, looks: Looks) -> list[tuple[str, dict[str, float]]]:
        """What the resolver has yet to be told about these pieces, oldest first."""
        due: list[tuple[Pact, dict[str, float]]] = []
        for piece, holder in list(self._present.items()):
            if piece not in looks.index:
                self._lose(piece)
            elif not holder.told:
                holder.told.add(piece)
                due += ((pact, {piece: 1.0}) for pact in holder.essentials())
        for holder in self._absent.values():
            matching = [p for p in _matching(holder.look, looks) if p not in holder.twins]
            matching = [p for p in matching if p not in looks.hidden] or matching
            if set(matching) - holder.told:
                holder.told = holder.told & looks.index.keys() | set(matching)
                shares = dict.fromkeys(matching, 1 / len(matching))
                due += ((pact, shares) for pact in holder.essentials())
        due += self._renamings(due)
        for pact, _ in due:
            pact.recalled = True
        # Refusals are not kept. Two confirmations in a row settle a name just as they do.
        return [
            (pact.row.text, shares)
            for pact, shares in sorted(due, key=lambda d: d[0].serial)
            for _ in range(1 + pact.row.corrected)
        ]

    def _renamings(
        self, due: list[tuple[Pact, dict[str, float]]]
    ) -> list[tuple[Pact, dict[str, float]]]:
        """A name that has since gone to another piece is told again, so that it stays there."""
        if not due:
            return []
        latest = {pact.row.text: pact.serial for pact, _ in sorted(due, key=lambda d: d[0].serial)}
        again = {}
        for holder in (*self._present.values(), *self._absent.values()):
            for pact in holder.pacts if holder.told else ():
                text = pact.row.text
                if text in latest and pact.serial > latest[text] and not pact.retracted:
                    latest[text] = pact.serial
                    again[text] = pact, dict.fromkeys(holder.told, 1 / len(holder.told))
        return list(again.values())

    def _lose(self, piece: str) -> None:
        holder = self._present.pop(piece)
        if earlier := self._absent.get(holder.look):
            holder.pacts = sorted(earlier.essentials() + holder.pacts, key=_serial)
            holder.twins &= earlier.twins
        self._absent[holder.look] = holder

    def _numbered(self, row: Row) -> Pact:
        self._serial += 1
        return Pact(row, self._serial)


def _serial(pact: Pact) -> int:
    return pact.serial


def _look(row: Row) -> Look:
    return Look(row.shape, row.colour, None if row.shape or row.colour else row.piece)


def _agreement(look: Look, looks: Looks, i: int, least: float = _PLAUSIBLE) -> list[bool]:
    """For shape and colour, where both sides know it."""
    return [
        labels.get(label, 0.0) >= min(least, max(labels.values()))
        for label, labels in ((look.shape, looks.shapes[i]), (look.colour, looks.colours[i]))
        if label and labels
    ]


def _matching(look: Look, looks: Looks) -> list[str]:
    if look.id is not None:
        return [look.id] if look.id in looks.index else []
    needed = (look.shape is not None) + (look.colour is not None)
    return [piece for i, piece in enumerate(looks.ids) if sum(_agreement(look, looks, i)) == needed]


def _is_another(piece: str, holder: _Holder, looks: Looks) -> bool:
    """Labels flicker, and neighbours are mistaken for each other: ids are the surer sign.

    An id has lost its piece if both labels are out of the question, or if the piece shows under an
    id that is new.
    """
    if piece not in looks.index:
        return False
    i = looks.index[piece]
    if _agreement(holder.look, looks, i, _CONCEIVABLE) == [False, False]:
        return True
    if all(_agreement(holder.look, looks, i)) and piece not in looks.hidden:
        return False
    elsewhere = set(_matching(holder.look, looks)) - holder.told - looks.hidden
    return bool(elsewhere - holder.neighbours - holder.twins)
