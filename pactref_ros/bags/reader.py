"""Reads any bag as a stream of the dialogue's inputs and of the labels that score them."""

import logging
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace
from rosbags.serde import SerdeError

from pactref_ros import records
from pactref_ros.bags.contents import ABOUT, FORMAT, TRUTH, About, Truth
from pactref_ros.bags.formats import Stored
from pactref_ros.bags.journal import Journal
from pactref_ros.bags.messages import decoded
from pactref_ros.bags.storage import Storage
from pactref_ros.bags.topics import FRAMES, ROLES, SOUND, assign_roles, role_by_name
from pactref_ros.dialogue.report import State, TrialRow
from pactref_ros.dialogue.topics import JOURNAL, PLAIN_FEEDBACK, STATE, plain_feedback
from pactref_ros.errors import UserError

_log = logging.getLogger(__name__)

T = TypeVar("T")
# Frames and sound stay serialised, as `Stored`, with their role for a topic.
Item = records.Record | Truth | TrialRow | State | Stored
_LABELS: dict[str, type[Truth | TrialRow | State]] = {
    TRUTH: Truth,
    "trials": TrialRow,
    STATE: State,
}
_UNREADABLE = (UserError, SerdeError, ValueError, msgspec.MsgspecError)
_DECIDING_SETTINGS = ("lang", "method", "learning", "reply_window", "feedback_window")


class Bag:
    def __init__(self, path: Path, topics: Mapping[str, str] | None = None) -> None:
        """`topics` gives the bag's own name for a topic, by our name for it."""
        self._storage = Storage(path)
        self.path = self._storage.path
        firsts = self._storage.firsts()
        if not firsts:
            raise UserError(f"{path} has no whole message")
        about = next((first for first in firsts.values() if role_by_name(first) == ABOUT), None)
        self.about = self._decoded(about, About) or About(FORMAT)
        if self.about.format > FORMAT:
            raise UserError(f"{path} has bag format {self.about.format}: update pactref_ros")
        self._roles = assign_roles(firsts, topics or {}, rendered=self.about.rendered)
        self.firsts = {role: firsts[topic] for topic, role in self._roles.items()}
        self.state = self._decoded(self.firsts.get(STATE), State)  # how a recorded run was set up
        self.dialogue = self.about.dialogue or f"recording/{self.path.resolve().stem}"
        self.skipped = 0

    @property
    def cut_short(self) -> bool:
        return self._storage.cut_short

    @property
    def needs_detector(self) -> bool:
        return any(map(self.has, FRAMES))

    def has(self, role: str) -> bool:
        return role in self.firsts

    def recorded_settings(self) -> dict[str, bool | int | float | str]:
        """Those of a recorded run's settings that decide its choices."""
        settings = self.state.settings if self.state else {"lang": self.about.lang}
        return {name: settings[name] for name in _DECIDING_SETTINGS if settings.get(name, "") != ""}

    def __iter__(self) -> Iterator[tuple[float, Item]]:
        self.skipped = 0
        journal = Journal()
        for stored in self._storage.messages([t for t, r in self._roles.items() if r != ABOUT]):
            role = self._roles[stored.topic]
            try:
                item = _item(role, stored)
            except _UNREADABLE as error:
                _log.warning("skipped %s at %.3f s: %s", stored.topic, stored.time, error)
                self.skipped += 1
                continue
            if isinstance(item, records.Input):
                if role == JOURNAL:
                    item = journal.take(item)
                elif item.seq is None:
                    item = replace(item, received=stored.time)
            if item is not None:
                yield stored.time, item

    def _decoded(self, first: Stored | None, kind: type[T]) -> T | None:
        try:
            return msgspec.json.decode(decoded(first).data, type=kind) if first else None
        except _UNREADABLE as error:
            raise UserError(
                f"{self.path}: its {kind.__name__.lower()} is damaged: {error}"
            ) from None


def _item(role: str, stored: Stored) -> Item | None:
    if stored.kind != ROLES[role]:
        raise UserError(f"a {stored.kind} is no {ROLES[role]}")
    if role in FRAMES or role in SOUND:
        return stored._replace(topic=role)
    data = decoded(stored).data
    if role in _LABELS:
        return msgspec.json.decode(data, type=_LABELS[role])
    if role == "text":
        return records.Utterance(data) if data.strip() else None  # as in the live graph
    return plain_feedback(data) if role in PLAIN_FEEDBACK else records.loads(data)
