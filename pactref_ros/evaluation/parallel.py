"""Work spread over processes."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from joblib import Parallel, delayed
from tqdm import tqdm

_log = logging.getLogger(__name__)

_LOG_EVERY = 15.0  # seconds between lines of progress, where there is no terminal for a bar

T = TypeVar("T")


def in_parallel(
    work: Callable[..., T], tasks: Sequence[tuple[Any, ...]], jobs: int, what: str
) -> Iterator[T]:
    """The results in the tasks' order, with progress on standard error."""
    results = Parallel(jobs, return_as="generator")(delayed(work)(*task) for task in tasks)
    progress = tqdm(results, what, len(tasks), leave=False, disable=None)
    logged = -_LOG_EVERY
    for count, result in enumerate(progress, 1):
        if progress.disable and time.monotonic() - logged >= _LOG_EVERY:
            _log.info("%s: %d%%", what, 100 * count // len(tasks))
            logged = time.monotonic()
        yield result
