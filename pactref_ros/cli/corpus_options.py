"""The options with which `train`, `eval`, `tune` and `bag` name their data."""

import argparse
from collections.abc import Collection
from pathlib import Path

from pactref_ros import records
from pactref_ros.corpus.sources import OwnFiles, read_sources
from pactref_ros.corpus.table import COLUMNS
from pactref_ros.corpus.types import Dialogue
from pactref_ros.errors import UserError

_DECIMAL_MARKS = {"point": ".", "comma": ","}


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
    how = OwnFiles(
        lang=options.lang,
        headings=_headings(options.column),
        decimal=_DECIMAL_MARKS.get(options.decimal, ""),
        tiers=options.tier,
        referent_tiers=options.referent_tier,
        scene=_scene(options.scene),
    )
    return read_sources(options.root, how, exclude=options.exclude, only=only)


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
        scene: records.Scene = records.loads_as(path.read_text("utf-8-sig"), records.Scene)
    except (UserError, UnicodeError) as error:
        raise UserError(f"{path}: {error}") from None
    return scene
