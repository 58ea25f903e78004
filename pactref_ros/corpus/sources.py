"""Reads dialogues from any mix of PentoRef clones, a user's own files and folders of them."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pactref_ros.corpus.annotations import READERS, read_annotations
from pactref_ros.corpus.own import CORPUS, Collected, Said, name_key, own_dialogues
from pactref_ros.corpus.pentoref import find_dialogues, select
from pactref_ros.corpus.table import read_table
from pactref_ros.corpus.types import Dialogue
from pactref_ros.corpus.words import corpus_words
from pactref_ros.errors import UserError
from pactref_ros.records import Scene

_log = logging.getLogger(__name__)

_TABLES = (".csv", ".tsv")
_WORKBOOKS = (".xls", ".xlsx", ".ods")
_PLACES_SHOWN = 3
_CANDIDATES_SHOWN = 20


@dataclass(frozen=True)
class OwnFiles:
    """How to read a user's files."""

    lang: str = "de"
    headings: Mapping[str, str] = field(default_factory=dict)  # a table's own, by column
    decimal: str = ""  # the times' mark; empty where the values show it
    tiers: Sequence[str] = ()
    referent_tiers: Sequence[str] = ()
    scene: Scene | None = None


def read_sources(
    paths: Iterable[Path],
    how: OwnFiles,
    *,
    exclude: Collection[str] = (),
    only: Collection[str] = (),
) -> list[Dialogue]:
    """`exclude` and `only` name dialogues or corpora. What is skipped is logged."""
    readers, files = _find(paths)
    said, left_out = _read_own(files, how)
    spellings = {name_key(entry.dialogue): entry.dialogue for entry in reversed(said)}
    own_ids = {key: f"{CORPUS}/{spellings[key]}" for key in sorted(spellings)}
    ids = [*readers, *own_ids.values()]
    chosen = select(ids, exclude=exclude, only=only)
    if not chosen:
        raise UserError("every dialogue is excluded")
    # An excluded dialogue must not even add its referents to the others' scene.
    kept = set(select(ids, exclude=exclude, only=()))
    own = _dialogues([s for s in said if own_ids[name_key(s.dialogue)] in kept], left_out, how)
    dialogues = [own[name] if name in own else readers[name]() for name in chosen]
    skipped = Counter((d.corpus, why) for d in dialogues if d.id in readers for why in d.skipped)
    for (corpus, reason), count in skipped.items():
        _log.info("%s: skipped %d: %s", corpus, count, reason)
    return dialogues


def _find(paths: Iterable[Path]) -> tuple[dict[str, Callable[[], Dialogue]], list[Path]]:
    """A reader for each of PentoRef's dialogues, and the user's own files."""
    readers: dict[str, Callable[[], Dialogue]] = {}
    files: list[Path] = []
    for path in paths:
        if not path.exists():
            raise UserError(f"{path} does not exist")
        if not path.is_dir():
            files.append(path)
        elif found := find_dialogues(path):
            readers |= found
        else:
            files += _files_in(path)
    return readers, list(dict.fromkeys(files))


def _files_in(folder: Path) -> list[Path]:
    reports = {page.parent for page in folder.rglob("report.html")}
    reports = {report for report in reports if (report / "outcomes.csv").exists()}
    found = [
        file
        for file in sorted(folder.rglob("*"))
        if file.parent not in reports  # an earlier `pactref eval`'s output
        if not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
    ]
    files = [file for file in found if file.suffix.lower() in (*_TABLES, *READERS)]
    read = {file.with_suffix("") for file in files}
    for file in found:
        if file.suffix.lower() in _WORKBOOKS and file.with_suffix("") not in read:
            _log.warning('skipped %s: to have it read, save it as "CSV UTF-8"', file)
    if not files:
        raise UserError(
            f"{folder} is not a clone of PentoRef (see `pactref fetch`), "
            "and holds no CSV, TSV, ELAN or TextGrid file"
        )
    return files


def _read_own(files: list[Path], how: OwnFiles) -> tuple[list[Said], list[str]]:
    """What was said, and a reason for each item that was skipped."""
    said: list[Said] = []
    skipped: list[str] = []
    sources: dict[str, Path] = {}
    for path in files:
        collected = _read_file(path, how)
        for reason, places in collected.skipped.items():
            shown = _first_few(places, _PLACES_SHOWN, "; ")
            _log.warning("skipped %d: %s (%s)", len(places), reason, shown)
            skipped += [reason] * len(places)
        if not collected.said:
            raise UserError(f"{path} has no expression with a referent")
        for name in {entry.dialogue for entry in collected.said}:
            if (other := sources.setdefault(name_key(name), path)) != path:
                raise UserError(f"{other} and {path} both have a dialogue {name!r}: rename one")
        said += collected.said
    return said, skipped


def _read_file(path: Path, how: OwnFiles) -> Collected:
    if path.suffix.lower() in READERS:
        return read_annotations(path, how.tiers, how.referent_tiers)
    if path.suffix.lower() in _WORKBOOKS:
        raise UserError(f'{path}: save the sheet as "CSV UTF-8"')
    return read_table(path, how.headings, how.decimal)


def _dialogues(said: list[Said], left_out: list[str], how: OwnFiles) -> dict[str, Dialogue]:
    if not said:
        return {}
    first, *others = own_dialogues(said, corpus_words(how.lang).anaphors, how.scene)
    # A mistyped referent becomes a candidate of its own, which shows here.
    pieces = first.turns[0].scene.pieces
    _log.info(
        "%d candidates, %d of them with a shape: %s",
        len(pieces),
        sum(bool(piece.shape) for piece in pieces),
        _first_few([piece.id for piece in pieces], _CANDIDATES_SHOWN, ", "),
    )
    # A skipped row may name no dialogue, so the first one carries the count for all.
    return {d.id: d for d in (replace(first, skipped=tuple(left_out)), *others)}


def _first_few(items: list[str], most: int, separator: str) -> str:
    return separator.join(items[:most] + ["..."] * (len(items) > most))
