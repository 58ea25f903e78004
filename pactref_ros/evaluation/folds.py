"""Which dialogues are tested, and which are left to train on."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from msgspec import Meta

from pactref_ros.corpus.pentoref import select
from pactref_ros.settings import Settings

PAPER_PAIRS = tuple(f"pentocv/r{n}" for n in range(1, 9))
PAPER_TEST_PAIR = "pentocv/r6"
CROSS_VALIDATION, TEST = "cross-validation", "test"


class FoldSettings(Settings, frozen=True):
    test: Annotated[
        str,
        Meta(
            description="Dialogues to keep out of cross-validation, with commas between them, or "
            f"'none'. Default: {PAPER_TEST_PAIR}, where it is there."
        ),
    ] = ""
    folds: Annotated[int, Meta(description="The most folds of cross-validation.", ge=2)] = 10
    draws: Annotated[int, Meta(description="Random draws of a few training pairs.", ge=1)] = 5
    jobs: Annotated[int, Meta(description="Processes to work in.", ge=1, le=256)] = 1


class Fold(NamedTuple):
    split: str
    tested: tuple[str, ...]
    training: tuple[str, ...]  # of the same corpus


def held_out(ids: Sequence[str], test: str) -> tuple[str, ...]:
    if not test:
        return (PAPER_TEST_PAIR,) if PAPER_TEST_PAIR in ids else ()
    if test.lower() == "none":
        return ()
    return tuple(select(ids, exclude=(), only=test.split(",")))


def folds(names: Sequence[str], held_out: Sequence[str] = (), most: int = 10) -> list[Fold]:
    """Cross-validation that never sees the held-out dialogues, and then the test on those."""
    tested = tuple(name for name in names if name in held_out)
    rest = tuple(name for name in names if name not in held_out)
    count = min(len(rest), most)
    groups = [rest[i::count] for i in range(count)]
    return [
        *(Fold(CROSS_VALIDATION, g, tuple(n for n in rest if n not in g)) for g in groups),
        *([Fold(TEST, tested, rest)] if tested else []),
    ]
