"""Writes a rosbag2 that `ros2 bag play` reads, without ROS."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType
from typing import Any, Literal

import msgspec
from rosbags.rosbag2 import StoragePlugin, Writer

from pactref_ros.bags.contents import ABOUT, About, topic_of
from pactref_ros.bags.messages import STRING, message_types
from pactref_ros.errors import UserError
from pactref_ros.graph import NAMESPACE
from pactref_ros.records import Input

StorageFormat = Literal["sqlite3", "mcap"]
_METADATA_VERSION: Literal[8] = 8  # the newest that Humble reads


class BagWriter:
    """As a context manager, it leaves a whole bag or none."""

    def __init__(self, path: Path, about: About, storage: StorageFormat = "sqlite3") -> None:
        if path.exists():
            raise UserError(f"{path} exists already: give the bag a new name")
        if storage == "sqlite3" and set(str(path)) & set("?#%"):
            raise UserError(f"an SQLite bag cannot have ?, # or % in its path: {path}")
        self._path, self._about = path, about
        plugin = StoragePlugin[storage.upper()]
        self._writer = Writer(path, version=_METADATA_VERSION, storage_plugin=plugin)
        with self._writing():
            self._writer.open()
        # A bag holds what a person said.
        for made in (path, *path.iterdir()):
            made.chmod(0o700 if made.is_dir() else 0o600)
        self._connections: dict[str, Any] = {}
        self._stamp = 0

    def record(self, time: float, record: Input) -> None:
        self.json(time, topic_of(record), record)

    def json(self, time: float, topic: str, value: msgspec.Struct) -> None:
        self.text(time, topic, msgspec.json.encode(value).decode())

    def text(self, time: float, topic: str, text: str) -> None:
        self.message(time, topic, message_types().types[STRING](text))

    def message(self, time: float, topic: str, message: Any) -> None:
        kind = message.__msgtype__
        self.serialised(time, topic, kind, bytes(message_types().serialize_cdr(message, kind)))

    def serialised(self, time: float, topic: str, kind: str, data: bytes) -> None:
        if not self._connections and topic != ABOUT:
            self.json(time, ABOUT, self._about)
        # Players sort by stamp, so equal stamps could swap.
        self._stamp = max(self._stamp + 1, round(time * 1e9))
        with self._writing():
            if topic not in self._connections:
                self._connections[topic] = self._writer.add_connection(
                    f"/{NAMESPACE}/{topic}", kind, typestore=message_types()
                )
            self._writer.write(self._connections[topic], self._stamp, data)

    def flush(self) -> None:
        """Makes an SQLite bag's messages so far survive a crash."""
        storage: Any = self._writer.storage
        with self._writing():
            storage.conn.commit()

    def close(self) -> None:
        with self._writing():
            self._writer.close()
        (self._path / "metadata.yaml").chmod(0o600)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            raise UserError(f"cannot write {self._path}: {error}") from None

    def __enter__(self) -> "BagWriter":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        try:
            self.close()
        except UserError:
            shutil.rmtree(self._path)
            raise
        if error is not None:
            shutil.rmtree(self._path)
