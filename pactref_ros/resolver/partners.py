"""Keeps each partner's pacts apart, stores them, and finds their pieces again under new ids."""

import logging
from collections.abc import Callable, Mapping, Sequence, Set
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from pactref_ros.errors import UserError
from pactref_ros.records import Scene, Utterance
from pactref_ros.resolver.holders import Holders, Pact
from pactref_ros.resolver.interface import Reading, Resolver
from pactref_ros.resolver.store import PactStore, Row, StoreError, partner_key
from pactref_ros.resolver.table import Looks, look_of

_log = logging.getLogger(__name__)

_NO_REFUSAL: tuple[str | None, str | None] = None, None


class _Lesson(NamedTuple):
    inner: object
    resolver: Resolver  # the one that learned it
    holders: Holders  # and whose they were
    pact: Pact | None


class PartnerResolver:
    """Implements `Resolver` around either method.

    It starts with an unnamed partner or, after a crash, with whoever was there in this `run`.
    Without a `run`, an unnamed partner's words never reach the disk. A store that fails in
    mid-dialogue does not stop it: `problem` says why, and the writes are tried again.
    """

    def __init__(
        self, new_resolver: Callable[[], Resolver], store_path: Path | None, run: str = ""
    ) -> None:
        self._new_resolver = new_resolver
        self._store = None if store_path is None else PactStore(store_path)
        self._run = run
        self._scene = Scene(())
        self._looks = Looks(())
        self._unwritten: list[Callable[[PactStore], None]] = []
        self._met: dict[str, list[Row]] = {}  # named partners, where there is no store
        self._holders = Holders([])
        self._refusal = _NO_REFUSAL  # the latest: its words and its piece
        self.problem: str | None = None
        self.resumed, self.partner = (
            self._store.resume(run) if self._store and run else (False, None)
        )
        self._begin(self._store.rows(self.partner, run) if self._store and run else [])

    def change_partner(
        self, name: str | None, pacts: Sequence[Mapping[str, Any]] | None = None
    ) -> None:
        """Without a name, the partner is new. An unnamed one's pacts end here.

        `pacts`, from `stored`, stand in for the store's, so that a replay starts as its run did.
        """
        name = (name or "").strip() or None
        if self.partner and not self._store:
            self._met[partner_key(self.partner)] = self._holders.rows()
        self.partner = name
        self._begin([])  # first, so that a failing store cannot leave the last partner's pacts
        if self._run:
            self._write(lambda store: store.hand_over(self._run, name))
        try:
            given = self.stored(name) if pacts is None else pacts
            self._holders = Holders(msgspec.convert(given, list[Row]))
        except msgspec.ValidationError as error:
            raise UserError(f"not a list of pacts: {error}") from None

    def stored(self, name: str | None) -> list[dict[str, Any]]:
        """The pacts that this partner would start with, oldest first, as JSON values."""
        if not name:
            return []
        self._write()
        rows = self._store.rows(name) if self._store else self._met.get(partner_key(name), [])
        return msgspec.to_builtins(Holders(rows).rows())

    def pacts(self) -> list[dict[str, Any]]:
        """The present partner's, named or not, in the form of `stored`."""
        return msgspec.to_builtins(self._holders.rows())

    def close(self) -> None:
        """The run ends. Raises StoreError if something could still not be written."""
        if self._store is None:
            return
        if self._run:
            self._unwritten.append(lambda store: store.end(self._run))
        self._write()
        self._store.close()
        self._store = None
        if self.problem:
            raise StoreError(self.problem)

    def see(self, scene: Scene) -> None:
        self._scene, self._stale = scene, True
        self._resolver.see(scene)

    def read(self, utterance: Utterance, ruled_out: Set[str] = frozenset()) -> tuple[Reading, ...]:
        return self._current().read(utterance, ruled_out)

    def hear(self, readings: tuple[Reading, ...]) -> None:
        self._resolver.hear(readings)

    def confirm(self, reading: Reading, piece: str) -> object:
        inner = self._current().confirm(reading, piece)
        if not reading.evidence.get("naming", True):
            return _Lesson(inner, self._resolver, self._holders, None)
        shape, colour = self._labels.get(piece, (None, None))
        text, refused = self._refusal
        corrected, self._refusal = text == reading.text and refused != piece, _NO_REFUSAL
        row = Row(self.partner, reading.text, piece, shape, colour, corrected=corrected)
        pact = self._holders.add(row, self._looks)

        def add(store: PactStore) -> None:
            pact.number = store.add(row, self._run)

        if self.partner or self._run:
            self._write(add)
        return _Lesson(inner, self._resolver, self._holders, pact)

    def reject(self, reading: Reading, piece: str) -> object:
        self._refusal = reading.text, piece
        return _Lesson(self._current().reject(reading, piece), self._resolver, self._holders, None)

    def retract(self, lesson: object) -> None:
        assert isinstance(lesson, _Lesson)
        lesson.resolver.retract(lesson.inner)
        self._refusal = _NO_REFUSAL
        if pact := lesson.pact:
            pact.retracted = True
            self._write(lambda store: store.remove(pact.number) if pact.number else None)
            if pact.recalled and lesson.holders is self._holders:
                self._start_again(trust_ids=True)

    def recall(self, text: str, pieces: Mapping[str, float]) -> None:
        self._current().recall(text, pieces)

    def new_game(self) -> None:
        self._resolver.new_game()

    def name_of(self, piece: str) -> str | None:
        return self._current().name_of(piece)

    def _begin(self, rows: list[Row]) -> None:
        self._holders = Holders(rows)
        self._refusal = _NO_REFUSAL
        self._labels: dict[str, tuple[str | None, str | None]] = {}
        self._start_again(trust_ids=True)

    def _start_again(self, trust_ids: bool) -> None:
        self._resolver = self._new_resolver()
        self._resolver.see(self._scene)
        self._holders.start_again(self._looks, trust_ids)
        self._seen: object = None
        self._stale = True

    def _current(self) -> Resolver:
        """The resolver, once it has the pacts of every piece now on the table."""
        if not self._stale:
            return self._resolver
        pieces = self._scene.pieces
        seen = list(map(look_of, pieces))
        if seen != self._seen:
            earlier, looks = self._looks, Looks(pieces)
            self._looks = looks
            replaced = looks.replaces(earlier)
            if replaced or self._holders.misplaced(looks):
                self._start_again(trust_ids=not replaced)
            # Feedback may come after its piece has been picked up.
            self._labels = _labels(earlier) | _labels(looks)
            for text, shares in self._holders.due(looks):
                self._resolver.recall(text, shares)
        self._seen, self._stale = seen, False
        return self._resolver

    def _write(self, *changes: Callable[[PactStore], None]) -> None:
        if self._store is None:
            return
        self._unwritten += changes
        try:
            while self._unwritten:
                self._unwritten[0](self._store)
                del self._unwritten[0]
        except StoreError as error:
            if self.problem != str(error):
                _log.warning("%s. New pacts are kept in memory until it can be written.", error)
            self.problem = str(error)
        else:
            self.problem = None


def _labels(looks: Looks) -> dict[str, tuple[str | None, str | None]]:
    return dict(
        zip(looks.ids, zip(looks.best_shapes, looks.best_colours, strict=True), strict=True)
    )
