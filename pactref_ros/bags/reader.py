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
from pactref_ros.bags.storage import Storage, Stored
from pactref_ros.bags.topics import JOURNAL, assign_roles, decoded
from pactref_ros.dialogue.report import State, TrialRow
from pactref_ros.errors import UserError

_log = logging.getLogger(__name__)

T = TypeVar("T")
# Camera frames and audio stay serialised, as `Stored`.
Item = records.Record | Truth | TrialRow | State | Stored
_LABELS: dict[str, type[Truth | TrialRow | State]] = {
    TRUTH: Truth,
    "trials": TrialRow,
    "dialogue/state": State,
}


class Bag:
    def __init__(self, path: Path, topics: Mapping[str, str] | None = None) -> None:
        """`topics` gives the bag's own name for a topic, by our name for it."""
        self.path = path
        self._storage = Storage(path)
        firsts: dict[str, Stored] = {}
        for stored in self._storage:
            firsts.setdefault(stored.topic, stored)
        if not firsts and self._storage.damaged:
            raise UserError(f"{path} has no whole message")
        self._roles = assign_roles(firsts, topics or {})
        self._firsts = {role: firsts[topic] for topic, role in self._roles.items()}
        self.about = self._first(ABOUT, About) or About(FORMAT)
        if self.about.format > FORMAT:
            raise UserError(f"{path} has bag format {self.about.format}: update pactref_ros")
        if (self.has("scene") or self.has(JOURNAL)) and not self.about.rendered:
            self._drop("image_raw", "image_raw/compressed")
        elif self.has("image_raw"):
            self._drop("image_raw/compressed")
        self.state = self._first("dialogue/state", State)  # how a recorded run was set up
        self.dialogue = self.about.dialogue or f"recording/{path.resolve().stem}"
        self.skipped = 0

    @property
    def cut_short(self) -> bool:
        return bool(self._storage.damaged)

    def recorded_settings(self) -> dict[str, bool | int | float | str]:
        """Those of a recorded run's settings that decide its choices."""
        settings = self.state.settings if self.state else {"lang": self.about.lang}
        names = ("lang", "method", "learning", "reply_window", "feedback_window")
        return {name: settings[name] for name in names if settings.get(name, "") != ""}

    @property
    def needs_detector(self) -> bool:
        """It has frames, and no scenes or only those that the frames were drawn from."""
        return self.has("image_raw") or self.has("image_raw/compressed")

    def has(self, role: str) -> bool:
        return role in self._roles.values()

    def __iter__(self) -> Iterator[tuple[float, Item]]:
        self.skipped = 0
        for stored in self._storage:
            role = self._roles.get(stored.topic)
            if role in (None, ABOUT):
                continue
            try:
                item = _item(role or "", stored)
            except (UserError, SerdeError, ValueError, msgspec.MsgspecError) as error:
                _log.warning("skipped %s at %.3f s: %s", stored.topic, stored.time, error)
                self.skipped += 1
                continue
            if isinstance(item, records.Input) and item.seq is None:
                item = replace(item, received=stored.time)
            yield stored.time, item

    def _drop(self, *roles: str) -> None:
        self._roles = {topic: role for topic, role in self._roles.items() if role not in roles}

    def _first(self, role: str, kind: type[T]) -> T | None:
        if role not in self._firsts:
            return None
        try:
            return msgspec.json.decode(decoded(self._firsts[role]).data, type=kind)
        except (SerdeError, msgspec.MsgspecError) as error:
            raise UserError(f"{self.path}: {role} is damaged: {error}") from None


def _item(role: str, stored: Stored) -> Item:
    if role in ("audio", "image_raw", "image_raw/compressed"):
        return stored._replace(topic=role)
    data = decoded(stored).data
    if role in _LABELS:
        return msgspec.json.decode(data, type=_LABELS[role])
    if role == "text":
        return records.Utterance(data)
    if role == "confirm":
        return records.Feedback(correct=data)
    if role == "correct":
        return records.Feedback(piece=data.strip())
    return records.loads(data)
