"""Follows the resolver's journal, for the recorder and in a bag that another recorder made."""

from msgspec.structs import replace

from pactref_ros.records import Input


class Journal:
    """The resolver repeats the partner and the table, without a `seq`, for each new listener."""

    def __init__(self) -> None:
        self._seen: set[type] = set()
        self._count = 0

    def take(self, record: Input) -> Input | None:
        """Numbered from where this listener joined; None for a repeat meant for another."""
        if record.seq is None and type(record) in self._seen:
            return None
        self._seen.add(type(record))
        self._count += 1
        return replace(record, seq=self._count - 1)
