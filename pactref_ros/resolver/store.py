"""Confirmed expressions in SQLite, each with a description of its piece.

Nothing derived is stored, so the file outlives a change of model, method or tracker ids.
"""

import os
import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from pactref_ros.errors import UserError

FORMAT = 1
_APPLICATION = 0x50414354  # "PACT", in the file's header
_PATIENCE = 1.0  # seconds to wait for another writer

_SCHEMA = (
    # An unnamed partner's pacts have a run and no partner.
    """CREATE TABLE pacts (
        id INTEGER PRIMARY KEY AUTOINCREMENT, partner_key TEXT, partner TEXT, run TEXT,
        text TEXT NOT NULL, piece TEXT NOT NULL, shape TEXT, colour TEXT,
        corrected INTEGER NOT NULL DEFAULT 0,
        confirmed TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')))""",
    "CREATE INDEX by_partner ON pacts (partner_key, run)",
    "CREATE TABLE runs (run TEXT PRIMARY KEY, partner TEXT)",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {FORMAT}",
)
_CURES = {
    "locked": "another program is writing to it; try again when that has finished",
    "full": "the disk is full",
    "not a database": "it is damaged, or no store of pacts; move it away to start afresh",
    "malformed": "it is damaged; move it away to start afresh",
    "no such": "it is damaged; move it away to start afresh",
}


class StoreError(UserError):
    """The store cannot be read or written."""


class Row(msgspec.Struct, frozen=True):
    partner: str | None
    text: str
    piece: str  # the tracker's id at the time
    shape: str | None
    colour: str | None
    confirmed: str = ""  # UTC, ISO 8601; the store fills it in
    corrected: bool = False  # it put a no right


def default_store() -> Path:
    from platformdirs import user_data_path

    return user_data_path("pactref") / "pacts.sqlite"


def partner_key(name: str) -> str:
    """Makes "Anna" and " anna" one partner."""
    return unicodedata.normalize("NFC", " ".join(name.split()).casefold())


class PactStore:
    def __init__(self, path: Path) -> None:
        self._path = path = path.expanduser()
        with self._explained():
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            if not path.exists():
                os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
            self._db = sqlite3.connect(
                path, timeout=_PATIENCE, isolation_level=None, check_same_thread=False
            )
            try:
                self._prepare()
            except BaseException:
                self._db.close()
                raise

    def add(self, row: Row, run: str) -> int:
        key = None if row.partner is None else partner_key(row.partner)
        with self._explained():
            added = self._db.execute(
                "INSERT INTO pacts (partner_key, run, partner, text, piece, shape, colour,"
                " corrected) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    key,
                    run if key is None else None,
                    *msgspec.structs.astuple(row)[:5],
                    row.corrected,
                ),
            )
        return added.lastrowid or 0

    def remove(self, number: int) -> None:
        self._erase("id = ?", number)

    def rows(self, partner: str | None = None, run: str | None = None) -> list[Row]:
        """Oldest first: of a partner, else of a run's unnamed one, else of all who have a name."""
        where, values = "partner_key IS NOT NULL", []
        if partner is not None:
            where, values = "partner_key = ?", [partner_key(partner)]
        elif run is not None:
            where, values = "partner_key IS NULL AND run = ?", [run]
        query = f"SELECT {', '.join(Row.__struct_fields__)} FROM pacts WHERE {where} ORDER BY id"
        with self._explained():
            found = self._db.execute(query, values).fetchall()
        return [msgspec.structs.replace(Row(*cells), corrected=bool(cells[-1])) for cells in found]

    def delete(self, partner: str | None, text: str | None = None) -> int:
        """A partner's pacts, or everyone's; with `text`, only that expression. Returns how many."""
        key = None if partner is None else partner_key(partner)
        return self._erase(
            "(?1 IS NULL OR partner_key = ?1) AND (?2 IS NULL OR text = ?2)", key, text
        )

    def resume(self, run: str) -> tuple[bool, str | None]:
        """Whether the run has been here before, and its partner then.

        What other runs left behind, because they were killed, is deleted.
        """
        self._erase("partner_key IS NULL AND run != ?", run)
        with self._explained():
            self._db.execute("DELETE FROM runs WHERE run != ?", (run,))
            found = self._db.execute("SELECT partner FROM runs WHERE run = ?", (run,)).fetchone()
            self._db.execute("INSERT OR IGNORE INTO runs VALUES (?, NULL)", (run,))
        return (True, found[0]) if found else (False, None)

    def hand_over(self, run: str, partner: str | None) -> None:
        """The run's unnamed partner, if it had one, has left; this one is next."""
        self._erase("partner_key IS NULL AND run = ?", run)
        with self._explained():
            self._db.execute("REPLACE INTO runs VALUES (?, ?)", (run, partner))

    def end(self, run: str) -> None:
        self._erase("partner_key IS NULL AND run = ?", run)
        with self._explained():
            self._db.execute("DELETE FROM runs WHERE run = ?", (run,))

    def close(self) -> None:
        self._db.close()

    def _prepare(self) -> None:
        db = self._db
        if self._is_empty():
            self._path.chmod(0o600)
            with db:
                db.execute("BEGIN IMMEDIATE")
                for statement in _SCHEMA if self._is_empty() else ():
                    db.execute(statement)
        if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
            raise StoreError(f"{self._path} is another program's database, not a store of pacts")
        if db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
            raise StoreError(f"{self._path} was written by a newer pactref: upgrade to read it")
        # A commit then survives a crash of the program without waiting for the disk.
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA secure_delete = ON")

    def _is_empty(self) -> bool:
        return not self._db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]

    def _erase(self, where: str, *values: object) -> int:
        with self._explained():
            count = self._db.execute(f"DELETE FROM pacts WHERE {where}", values).rowcount
            if count:  # the log would otherwise keep the deleted words
                self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return count

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeError) as error:
            cause = next((cure for sign, cure in _CURES.items() if sign in str(error)), error)
            raise StoreError(f"cannot use the store of pacts {self._path}: {cause}") from None
