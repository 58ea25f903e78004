"""Exhaustive search of the paper's six hyper-parameters, which can be stopped and resumed."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import msgspec

from pactref_ros.corpus.types import Dialogue
from pactref_ros.errors import UserError
from pactref_ros.evaluation.folds import Fold
from pactref_ros.evaluation.paper import measure, pact
from pactref_ros.evaluation.parallel import in_parallel
from pactref_ros.resolver.paper_equations import Hyperparameters

FORMAT = 1
_BATCH = 8  # settings for each task, so that sending the corpus to a worker costs little


class _Header(msgspec.Struct, frozen=True):
    pactref_tune: int
    data: str  # a digest of the expressions and the folds


class Trial(msgspec.Struct, frozen=True):
    settings: Hyperparameters
    accuracy: float


def search(
    dialogues: Sequence[Dialogue],
    draws: Sequence[Sequence[Fold]],
    grid: Sequence[Hyperparameters],
    log: Path,
    jobs: int = 1,
) -> list[Trial]:
    """Best first. Results are added to `log` as they come, and those in it are not run again."""
    said = [[(r.expression.text, r.piece) for r in d.references()] for d in dialogues]
    header = _Header(FORMAT, hashlib.sha256(msgspec.json.encode([said, draws])).hexdigest())
    done = _resume(log, header)
    todo = [settings for settings in dict.fromkeys(grid) if settings not in done]
    tasks = [(dialogues, draws, todo[i : i + _BATCH]) for i in range(0, len(todo), _BATCH)]
    with log.open("ab", buffering=0) as file:
        for trials in in_parallel(_try, tasks, jobs, f"{len(todo)} settings"):
            file.write(b"".join(msgspec.json.encode(trial) + b"\n" for trial in trials))
            done |= {trial.settings: trial for trial in trials}
    return sorted(map(done.__getitem__, dict.fromkeys(grid)), key=lambda trial: -trial.accuracy)


def _try(
    dialogues: Sequence[Dialogue], draws: Sequence[Sequence[Fold]], batch: list[Hyperparameters]
) -> list[Trial]:
    return [
        Trial(
            settings, fmean(measure(pact, dialogues, folds, settings).accuracy for folds in draws)
        )
        for settings in batch
    ]


def _resume(log: Path, header: _Header) -> dict[Hyperparameters, Trial]:
    stored = log.read_bytes() if log.exists() else b""
    if not stored:
        log.write_bytes(msgspec.json.encode(header) + b"\n")
        return {}
    *lines, unfinished = stored.split(b"\n")
    try:
        found = msgspec.json.decode(b"".join(lines[:1]), type=_Header)
        if found != header:
            why = "a newer pactref" if found.pactref_tune > FORMAT else "other data or folds"
            raise UserError(f"{log} is from a search with {why}: give -o another file")
        trials = [msgspec.json.decode(line, type=Trial) for line in lines[1:] if line.strip()]
    except (msgspec.MsgspecError, UnicodeError):
        raise UserError(
            f"{log} is damaged, or not from `pactref tune`: give -o another file"
        ) from None
    with log.open("r+b") as file:
        file.truncate(len(stored) - len(unfinished))  # a line that a crash cut short
    return {trial.settings: trial for trial in trials}
