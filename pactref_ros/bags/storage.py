"""Streams the serialised messages of a rosbag2, in whatever state it was left.

The storage files describe themselves, so metadata.yaml, which a crash never writes, is not read.
"""

import logging
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import zstandard

from pactref_ros.bags.formats import DAMAGE, McapFile, SqliteFile, Stored
from pactref_ros.errors import UserError

_log = logging.getLogger(__name__)

_SUFFIXES = (".db3", ".mcap", ".db3.zstd", ".mcap.zstd")
_METADATA = "metadata.yaml"
_ZSTD_FRAME = b"\x28\xb5\x2f\xfd"


class Storage:
    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise UserError(f"there is no bag at {path}")
        self.path = _without_metadata(path)
        files = _storage_files(self.path)
        # An interrupted compression leaves a file beside its unfinished copy.
        self._files = sorted((f for f in files if f.with_suffix("") not in files), key=_by_number)
        if not self._files:
            raise UserError(f"{path} is not a ROS 2 bag: it has no .db3 or .mcap file")
        self._damaged: set[Path] = set()
        self._copy: tuple[Path, TemporaryDirectory[str]] | None = None

    @property
    def cut_short(self) -> bool:
        """It was never closed, or what has been read of it is damaged."""
        unclosed = self.path.is_dir() and not (self.path / _METADATA).exists()
        return unclosed or bool(self._damaged)

    def firsts(self) -> dict[str, Stored]:
        """Each topic's first message, found through the files' indexes."""
        found: dict[str, Stored] = {}
        for file in self._files:
            with self._as_far_as_whole(file):
                for stored in self._open(file).firsts(known=set(found)):
                    found[stored.topic] = _unpacked(stored)
        return found

    def messages(self, topics: Collection[str]) -> Iterator[Stored]:
        for file in self._files:
            with self._as_far_as_whole(file):
                yield from map(_unpacked, self._open(file).messages(topics))

    @contextmanager
    def _as_far_as_whole(self, file: Path) -> Iterator[None]:
        try:
            yield
        except DAMAGE as error:
            if file not in self._damaged:
                cause = str(error) or type(error).__name__
                _log.warning("%s is cut short or damaged (%s): using what is whole", file, cause)
            self._damaged.add(file)

    def _open(self, file: Path) -> McapFile | SqliteFile:
        logs = [side for side in file.parent.iterdir() if side.name.startswith(file.name + "-")]
        if file.suffix == ".zstd" or logs:
            file = self._plain_copy(file, logs)
        return McapFile(file) if file.suffix == ".mcap" else SqliteFile(file, recover=bool(logs))

    def _plain_copy(self, file: Path, logs: list[Path]) -> Path:
        """Only the latest is kept: a split bag may be larger than the room for it."""
        name = file.name.removesuffix(".zstd")
        if self._copy is None or self._copy[0] != file:
            self._copy = None
            scratch = TemporaryDirectory()
            # SQLite recovers from its log by writing, which the user's files must not suffer.
            for log in logs:
                shutil.copyfile(log, Path(scratch.name, log.name))
            source = zstandard.open(file, "rb") if file.suffix == ".zstd" else file.open("rb")
            with source, Path(scratch.name, name).open("wb") as plain:
                shutil.copyfileobj(source, plain)
            self._copy = file, scratch
        return Path(self._copy[1].name, name)


def is_bag(path: Path) -> bool:
    return path.exists() and bool(_storage_files(_without_metadata(path)))


def _without_metadata(path: Path) -> Path:
    return path.parent if path.name == _METADATA else path


def _storage_files(path: Path) -> set[Path]:
    found = path.iterdir() if path.is_dir() else [path]
    # A Mac leaves a hidden "._" twin of each file on a memory stick.
    return {f for f in found if f.name.endswith(_SUFFIXES) and not f.name.startswith("._")}


def _by_number(file: Path) -> list[tuple[int, str]]:
    return [(len(p), p) if p.isdigit() else (0, p) for p in re.split(r"(\d+)", file.name)]


def _unpacked(stored: Stored) -> Stored:
    if not stored.data.startswith(_ZSTD_FRAME):
        return stored
    data = zstandard.ZstdDecompressor().decompressobj().decompress(stored.data)
    return stored._replace(data=data)
