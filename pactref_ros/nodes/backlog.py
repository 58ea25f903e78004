"""Nodes start at the same time, and words may come before the rest of the graph is there."""

import time
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from pactref_ros.nodes.base import PactNode

T = TypeVar("T")

_PATIENCE = 5.0  # seconds from the node's set-up
_LOOK_EVERY = 0.05


class Backlog(Generic[T]):
    """Holds things back, in order, until `ready` is true for the first time."""

    def __init__(
        self, node: PactNode[Any], ready: Callable[[], object], deliver: Callable[[T], object]
    ) -> None:
        self._node, self._ready, self._deliver = node, ready, deliver
        self._held: list[T] | None = []
        self._deadline = time.monotonic() + _PATIENCE
        self._timer = node.every(_LOOK_EVERY, self._look, wall=True)

    def put(self, item: T) -> None:
        self._look()
        if self._held is None:
            self._deliver(item)
        else:
            self._held.append(item)

    def _look(self) -> None:
        if self._held is not None and (self._ready() or time.monotonic() > self._deadline):
            held, self._held = self._held, None
            self._timer.cancel()
            for item in held:
                self._node.guarded("an early message", self._deliver, item)
