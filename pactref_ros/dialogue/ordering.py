"""DDS keeps the order within a topic only. These restore it across topics."""

import logging
from collections import deque
from collections.abc import Iterator

from pactref_ros.records import Feedback, Game, Input, Partner, Utterance

_log = logging.getLogger(__name__)

PATIENCE = 2.0  # seconds to wait for a record that others have overtaken
TYPED = "typed-"  # how the ids of typed utterances begin
_MOST_HELD = 10_000


class Restart:
    """A bag has begun, or begun again."""


class Sequencer:
    """Gives out a bag's records in the order of their `seq`."""

    def __init__(self) -> None:
        self.next = 0
        self.lost = 0
        self._held: dict[int, Input] = {}
        self._last: dict[type, Input] = {}
        self._waiting_since = 0.0

    def push(self, seq: int, record: Input, now: float) -> Iterator[Input | Restart]:
        topic = Partner if isinstance(record, Game) else type(record)
        last = self._last.get(topic)
        opens_again = seq == 0 and last is not None and self.next > 1
        if last is not None and record == last and not opens_again:
            return
        if not self._last or (last is not None and seq <= (last.seq or 0)):
            self.next, self.lost, self._held, self._last = 0, 0, {}, {}
            yield Restart()
        self._last[topic] = record
        if seq < self.next:
            self.lost -= 1
            yield record  # given up for lost, but late is better than never
            return
        if not self._held:
            self._waiting_since = now
        self._held[seq] = record
        yield from self.tick(now)

    def tick(self, now: float) -> Iterator[Input]:
        overdue = now - self._waiting_since > PATIENCE or len(self._held) > _MOST_HELD
        if self._held and self.next not in self._held and overdue:
            first = min(self._held)
            _log.warning("records %d to %d of the bag never arrived", self.next, first - 1)
            self.lost += first - self.next
            self.next = first
        while self.next in self._held:
            self.next += 1
            self._waiting_since = now
            yield self._held.pop(self.next - 1)


class TypedFirst:
    """Typed words take a detour through the filter, so what was sent after them waits for them."""

    def __init__(self) -> None:
        self._ahead = 0  # typed, less arrived; below 0 when the filter was the quicker way
        self._changed = 0.0
        self._held: deque[tuple[int, Input]] = deque()
        self._arrived = 0

    def typed(self, now: float) -> None:
        self._ahead += 1
        self._changed = now

    def push(self, record: Input, now: float) -> Iterator[Input]:
        if isinstance(record, Feedback | Game | Partner) and (self._ahead > 0 or self._held):
            self._held.append((self._arrived + self._ahead, record))
            return
        yield record
        if isinstance(record, Utterance) and (record.id or "").startswith(TYPED):
            self._ahead -= 1
            self._arrived += 1
            self._changed = now
            while self._held and self._held[0][0] <= self._arrived:
                yield self._held.popleft()[1]

    def tick(self, now: float) -> Iterator[Input]:
        if self._ahead and now - self._changed > PATIENCE:
            self._ahead = 0
            while self._held:
                record = self._held.popleft()[1]
                if isinstance(record, Feedback) and not (record.choice or record.utterance):
                    _log.warning("feedback skipped: the typed words before it never arrived")
                else:
                    yield record
