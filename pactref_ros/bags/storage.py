"""Streams the serialised messages of a rosbag2, in whatever state it was left.

The storage files describe themselves, so metadata.yaml, which a crash never writes, is not read.
"""

import logging
import re
import shutil
import sqlite3
import struct
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import zstandard
from mcap.exceptions import McapError
from mcap.records import Channel, Message, Schema
from mcap.stream_reader import StreamReader

from pactref_ros.errors import UserError

_log = logging.getLogger(__name__)

_SUFFIXES = (".db3", ".mcap", ".db3.zstd", ".mcap.zstd")
_ZSTD_FRAME = b"\x28\xb5\x2f\xfd"
# A damaged length makes the MCAP reader ask for more memory than there is.
_DAMAGE = (
    McapError,
    struct.error,
    zstandard.ZstdError,
    sqlite3.DatabaseError,
    ValueError,
    MemoryError,
    OverflowError,
)
_MESSAGES = """
    SELECT name, type, timestamp, data FROM messages CROSS JOIN topics ON topics.id = topic_id
    WHERE typeof(name) || typeof(type) || typeof(timestamp) || typeof(data) = 'texttextintegerblob'
    ORDER BY messages.id
"""


class Stored(NamedTuple):
    topic: str
    kind: str
    time: float
    data: bytes


class Storage:
    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise UserError(f"there is no bag at {path}")
        files = _storage_files(path)
        # An interrupted compression leaves a file beside its unfinished copy.
        self._files = sorted((f for f in files if f.with_suffix("") not in files), key=_by_number)
        if not self._files:
            raise UserError(f"{path} is not a ROS 2 bag: it has no .db3 or .mcap file")
        self.damaged: set[Path] = set()

    def __iter__(self) -> Iterator[Stored]:
        for file in self._files:
            try:
                for stored in _read(file):
                    if stored.data.startswith(_ZSTD_FRAME):
                        data = zstandard.ZstdDecompressor().decompressobj().decompress(stored.data)
                        stored = stored._replace(data=data)
                    yield stored
            except _DAMAGE as error:
                if file not in self.damaged:
                    cause = str(error) or type(error).__name__
                    _log.warning(
                        "%s is cut short or damaged (%s): using what is whole", file, cause
                    )
                self.damaged.add(file)


def is_bag(path: Path) -> bool:
    return path.exists() and bool(_storage_files(path))


def _storage_files(path: Path) -> set[Path]:
    folder = path.parent if path.name == "metadata.yaml" else path
    found = folder.iterdir() if folder.is_dir() else [path]
    return {file for file in found if file.name.endswith(_SUFFIXES)}


def _by_number(file: Path) -> list[tuple[int, str]]:
    return [(len(p), p) if p.isdigit() else (0, p) for p in re.split(r"(\d+)", file.name)]


def _read(file: Path) -> Iterator[Stored]:
    unfinished = [side for side in file.parent.iterdir() if side.name.startswith(file.name + "-")]
    if file.suffix != ".zstd" and not unfinished:
        yield from _read_mcap(file) if file.suffix == ".mcap" else _read_sqlite(file, "immutable=1")
        return
    with tempfile.TemporaryDirectory() as scratch:
        if file.suffix == ".zstd":
            plain = Path(scratch, file.stem)
            with zstandard.open(file, "rb") as packed, plain.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            yield from _read(plain)
        else:
            # SQLite recovers from its journal by writing, which the user's files must not suffer.
            for part in (file, *unfinished):
                shutil.copyfile(part, Path(scratch, part.name))
            yield from _read_sqlite(Path(scratch, file.name), "mode=rw")


def _read_mcap(file: Path) -> Iterator[Stored]:
    kinds: dict[int, str] = {}
    channels: dict[int, tuple[str, str]] = {}
    with file.open("rb") as stream:
        for record in StreamReader(stream).records:
            if isinstance(record, Schema):
                kinds[record.id] = record.name
            elif isinstance(record, Channel):
                channels[record.id] = (record.topic, kinds.get(record.schema_id, ""))
            elif isinstance(record, Message) and record.channel_id in channels:
                yield Stored(*channels[record.channel_id], record.log_time / 1e9, record.data)


def _read_sqlite(file: Path, mode: str) -> Iterator[Stored]:
    with closing(sqlite3.connect(f"{file.resolve().as_uri()}?{mode}", uri=True)) as database:
        database.execute("PRAGMA writable_schema = ON")  # else a shortened file is refused whole
        for name, kind, stamp, data in database.execute(_MESSAGES):
            yield Stored(name, kind, stamp / 1e9, data)
