"""The options with which `train`, `eval`, `tune` and `bag` name their data."""

import argparse
import logging
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from pactref_ros import records
from pactref_ros.corpus.annotations import READERS, read_annotations
from pactref_ros.corpus.own import CORPUS, Said, name_key, own_dialogues
from pactref_ros.corpus.pentoref import find_dialogues, select
from pactref_ros.corpus.table import COLUMNS, read_table
from pactref_ros.corpus.types import Dialogue
from pactref_ros.corpus.words import corpus_words
from pactref_ros.errors import UserError

_log = logging.getLogger(__name__)

_TABLES = (".csv", ".tsv")
_DECIMAL_MARKS = {"point": ".", "comma": ","}
_PLACES_SHOWN = 3


def add_corpus_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "root",
        metavar="ROOT",
        nargs="+",
        type=Path,
        help="A clone of PentoRef, or your CSV, TSV, ELAN or TextGrid files, or a folder of them.",
    )
    parser.add_argument(
        "--exclude",
        metavar="DIALOGUE",
        action="append",
        default=[],
        help="Leave out a dialogue (pentocv/r6) or a corpus (take). May be repeated.",
    )
    own = parser.add_argument_group("your own files")
    own.add_argument(
        "--column",
        metavar="NAME=HEADING",
        action="append",
        default=[],
        help=f"A table's own heading for one of: {', '.join(COLUMNS)}. May be repeated.",
    )
    own.add_argument(
        "--decimal", choices=_DECIMAL_MARKS, help="The times' decimal mark, where it is ambiguous."
    )
    own.add_argument(
        "--tier",
        action="append",
        default=[],
        help="A tier with one speaker's words. Default: those with <ref> mark-up. May be repeated.",
    )
    own.add_argument(
        "--referent-tier",
        metavar="TIER",
        action="append",
        default=[],
        help="The tier that names each expression's referent: one for all, or one for each --tier.",
    )
    own.add_argument(
        "--scene",
        metavar="FILE",
        type=Path,
        help="A scene record with the candidates. Default: every referent in the files.",
    )


def read_from_options(options: argparse.Namespace, only: Collection[str] = ()) -> list[Dialogue]:
    """`only` names the dialogues or corpora to read. What is skipped is logged."""
    readers: dict[str, Callable[[], Dialogue]] = {}
    files: list[Path] = []
    for path in options.root:
        if not path.exists():
            raise UserError(f"{path} does not exist")
        found = find_dialogues(path) if path.is_dir() else {}
        readers |= found
        if not found:
            files += _own_files(path)
    said, left_out = _read_own(list(dict.fromkeys(files)), options)
    spellings = {name_key(entry.dialogue): entry.dialogue for entry in reversed(said)}
    own_ids = {key: f"{CORPUS}/{spellings[key]}" for key in sorted(spellings)}
    ids = [*readers, *own_ids.values()]
    kept = set(select(ids, exclude=options.exclude, only=()))
    own: dict[str, Dialogue] = {}
    # An excluded dialogue must not even add its referents to the others' scene.
    if said := [entry for entry in said if own_ids[name_key(entry.dialogue)] in kept]:
        anaphors = corpus_words(getattr(options, "lang", "de")).anaphors
        first, *others = own_dialogues(said, anaphors, _scene(options.scene))
        # A skipped row may name no dialogue, so the first one carries the count for all.
        own = {d.id: d for d in (replace(first, skipped=tuple(left_out)), *others)}
    chosen = select(ids, exclude=options.exclude, only=only)
    if not chosen:
        raise UserError("every dialogue is excluded")
    dialogues = [own[name] if name in own else readers[name]() for name in chosen]
    skipped = Counter((d.corpus, why) for d in dialogues if d.id in readers for why in d.skipped)
    for (corpus, reason), count in skipped.items():
        _log.info("%s: skipped %d: %s", corpus, count, reason)
    return dialogues


def _own_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.suffix.lower() in (*_TABLES, *READERS) and not file.name.startswith((".", "~$"))
        if not (file.parent / "report.json").exists()  # an earlier `pactref eval`'s output
    ]
    if not files:
        raise UserError(
            f"{path} is not a clone of PentoRef (see `pactref fetch`), "
            "and holds no CSV, TSV, ELAN or TextGrid file"
        )
    return files


def _read_own(files: list[Path], options: argparse.Namespace) -> tuple[list[Said], list[str]]:
    """What was said, and a reason for each item that was skipped."""
    said: list[Said] = []
    skipped: list[str] = []
    sources: dict[str, Path] = {}
    for path in files:
        if path.suffix.lower() in READERS:
            collected = read_annotations(path, options.tier, options.referent_tier)
        elif path.suffix.lower() in (".xls", ".xlsx", ".ods"):
            raise UserError(f'{path}: save the sheet as "CSV UTF-8"')
        else:
            decimal = _DECIMAL_MARKS.get(options.decimal, "")
            collected = read_table(path, _headings(options.column), decimal)
        for reason, places in collected.skipped.items():
            more = "; ..." if len(places) > _PLACES_SHOWN else ""
            shown = "; ".join(places[:_PLACES_SHOWN])
            _log.warning("skipped %d: %s (%s%s)", len(places), reason, shown, more)
            skipped += [reason] * len(places)
        if not collected.said:
            raise UserError(f"{path} has no expression with a referent")
        for name in {entry.dialogue for entry in collected.said}:
            if (other := sources.setdefault(name_key(name), path)) != path:
                raise UserError(f"{other} and {path} both have a dialogue {name!r}: rename one")
        said += collected.said
    return said, skipped


def _headings(pairs: list[str]) -> dict[str, str]:
    headings = {}
    for pair in pairs:
        column, _, heading = pair.partition("=")
        if column.lower() not in COLUMNS or not heading:
            raise UserError(
                f"--column {pair}: write NAME=HEADING, with one of {', '.join(COLUMNS)}"
            )
        headings[column.lower()] = heading
    return headings


def _scene(path: Path | None) -> records.Scene | None:
    if path is None:
        return None
    try:
        record = records.loads(path.read_text("utf-8-sig"))
    except (UserError, UnicodeError) as error:
        raise UserError(f"{path}: {error}") from None
    if not isinstance(record, records.Scene):
        raise UserError(f"{path} is not a scene record")
    return record
