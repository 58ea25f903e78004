"""One file of a bag, in either of rosbag2's storage formats."""

import sqlite3
import struct
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from mcap.exceptions import McapError
from mcap.reader import SeekingReader
from mcap.records import Channel, Message, Schema
from mcap.stream_reader import StreamReader
from zstandard import ZstdError

# A damaged length makes the MCAP reader ask for more memory than there is.
DAMAGE = (
    McapError,
    struct.error,
    ZstdError,
    sqlite3.DatabaseError,
    ValueError,
    MemoryError,
    OverflowError,
)
_DAMAGED_INDEX = (*DAMAGE, KeyError, OSError, StopIteration)

# SQLite reads a blob only once its row has matched, so other topics' frames cost little.
_MESSAGES = """
    SELECT name, type, timestamp, data FROM messages CROSS JOIN topics ON topics.id = topic_id
    WHERE name IN ({names})
    AND typeof(type) || typeof(timestamp) || typeof(data) = 'textintegerblob'
    ORDER BY messages.id LIMIT ?
"""


class Stored(NamedTuple):
    topic: str
    kind: str
    time: float
    data: bytes


class SqliteFile:
    def __init__(self, path: Path, *, recover: bool) -> None:
        self._uri = f"{path.resolve().as_uri()}?{'mode=rw' if recover else 'immutable=1'}"

    def firsts(self, known: Collection[str]) -> Iterator[Stored]:
        """The first message of each topic that is not `known`."""
        for (name,) in list(self._rows("SELECT name FROM topics WHERE typeof(name) = 'text'")):
            if name not in known:
                with suppress(sqlite3.DatabaseError):  # it has none before the damage; others may
                    yield from self.messages([name], most=1)

    def messages(self, topics: Collection[str], most: int = -1) -> Iterator[Stored]:
        query = _MESSAGES.format(names=", ".join("?" * len(topics)))
        for name, kind, stamp, data in self._rows(query, *topics, most):
            yield Stored(name, kind, stamp / 1e9, data)

    def _rows(self, query: str, *values: object) -> Iterator[Any]:
        with closing(sqlite3.connect(self._uri, uri=True)) as database:
            database.execute("PRAGMA writable_schema = ON")  # else a shortened file is refused
            yield from database.execute(query, values)


class McapFile:
    def __init__(self, path: Path) -> None:
        self._path = path

    def firsts(self, known: Collection[str]) -> Iterator[Stored]:
        """The index is at the end, so a file that was cut short has to be read through."""
        with suppress(*_DAMAGED_INDEX):
            if (indexed := self._indexed_firsts(known)) is not None:
                yield from indexed
                return
        seen = set(known)
        for stored in self._all():
            if stored.topic not in seen:
                seen.add(stored.topic)
                yield stored

    def messages(self, topics: Collection[str]) -> Iterator[Stored]:
        return (stored for stored in self._all() if stored.topic in topics)

    def _indexed_firsts(self, known: Collection[str]) -> list[Stored] | None:
        with self._path.open("rb") as stream:
            reader = SeekingReader(stream)
            summary = reader.get_summary()
            if not (summary and summary.chunk_indexes and summary.channels):
                return None
            topics = dict.fromkeys(channel.topic for channel in summary.channels.values())
            return [
                Stored(topic, schema.name if schema else "", message.log_time / 1e9, message.data)
                for topic in topics
                if topic not in known
                for schema, _, message in islice(reader.iter_messages([topic]), 1)
            ]

    def _all(self) -> Iterator[Stored]:
        kinds: dict[int, str] = {}
        channels: dict[int, tuple[str, str]] = {}
        with self._path.open("rb") as stream:
            for record in StreamReader(stream).records:
                if isinstance(record, Schema):
                    kinds[record.id] = record.name
                elif isinstance(record, Channel):
                    channels[record.id] = (record.topic, kinds.get(record.schema_id, ""))
                elif isinstance(record, Message) and record.channel_id in channels:
                    yield Stored(*channels[record.channel_id], record.log_time / 1e9, record.data)
