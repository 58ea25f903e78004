"""`pactref pacts`: what the robot has stored about each partner."""

import argparse
import csv
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import msgspec

from pactref_ros.errors import UserError
from pactref_ros.resolver.store import FORMAT, PactStore, Row, default_store, partner_key

_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("list", "export", "delete"), default="list")
    parser.add_argument("partner", nargs="?", help="Only this partner's pacts.")
    parser.add_argument(
        "--store", type=Path, metavar="FILE", help="Default: pacts.sqlite in your data folder."
    )
    parser.add_argument("--csv", action="store_true", help="Export CSV instead of JSON lines.")
    parser.add_argument("--text", help="Delete only this expression, as `list` shows it.")
    parser.add_argument("--all", action="store_true", help="Delete every partner's pacts.")


def run(options: argparse.Namespace) -> None:
    if options.action != "delete" and (options.all or options.text is not None):
        raise UserError("--all and --text go with `delete`")
    if options.action == "delete" and options.all == (options.partner is not None):
        raise UserError("say whose pacts to delete: either a partner's name, or --all")
    path = (options.store or default_store()).expanduser()
    if not path.exists():
        if options.store or options.partner is not None:
            raise UserError(f"there is no store of pacts at {path}")
        print("No pacts are stored.", file=sys.stderr)
        return
    with closing(PactStore(path)) as store:
        rows = store.rows(options.partner)
        if not rows and options.partner is not None:
            raise UserError(f"no pacts are stored for {options.partner!r}")
        if options.action == "delete":
            deleted = store.delete(options.partner, options.text)
            if not deleted and options.text is not None:
                raise UserError(f"{options.text!r} is not among the stored expressions")
            print(f"Confirmations deleted: {deleted}", file=sys.stderr)
        elif options.action == "export":
            (_export_csv if options.csv else _export_json)(rows)
        else:
            _list(rows)


def _list(rows: list[Row]) -> None:
    if not rows:
        print("No pacts are stored.", file=sys.stderr)
    names = {partner_key(row.partner or ""): row.partner or "" for row in rows}
    uses = Counter(
        (
            names[partner_key(row.partner or "")],
            " ".join(filter(None, (row.colour, row.shape))) or row.piece,
            row.text,
        )
        for row in rows
    )
    lines = [
        (_printable(partner), _printable(piece), str(count), _printable(text))
        for (partner, piece, text), count in sorted(uses.items(), key=lambda u: (u[0][:2], -u[1]))
    ]
    if lines:
        lines.insert(0, ("partner", "piece", "times", "expression"))
        widths = [max(len(line[column]) for line in lines) for column in range(3)]
        for *cells, text in lines:
            print(
                *(cell.ljust(width) for cell, width in zip(cells, widths, strict=True)),
                text,
                sep="  ",
            )


def _printable(text: str) -> str:
    """Control characters would act on the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _export_json(rows: list[Row]) -> None:
    for row in rows:
        print(msgspec.json.encode({"format": FORMAT, **msgspec.structs.asdict(row)}).decode())


def _export_csv(rows: list[Row]) -> None:
    """A spreadsheet would run a cell that starts like a formula."""
    writer = csv.writer(sys.stdout)
    writer.writerow(Row.__struct_fields__)
    for row in rows:
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_SIGNS) else cell
            for cell in msgspec.structs.astuple(row)
        )
