"""Praat's TextGrid files, in the long and the short form.

Both forms are the same sequence of strings and numbers; the long one has comments between them.
"""

import codecs
import re
from pathlib import Path

from pactref_ros.corpus.types import Interval, Tiers
from pactref_ros.errors import UserError

_VALUE = re.compile(r'"((?:[^"]|"")*)"|(?<![^\s=])(-?\.?\d[\d.eE+-]*)(?!\S)|![^\n]*')


def read_textgrid(path: Path) -> Tiers:
    """Every tier's intervals, or its points as intervals of no length."""
    raw = path.read_bytes()
    # The format has two encodings, and marks UTF-16 with a byte-order mark.
    wide = raw.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE))
    try:
        text = raw.decode("utf-16" if wide else "utf-8-sig").replace("\r\n", "\n")
    except UnicodeError:
        raise UserError(f"{path}: not UTF-8 or UTF-16 text; save it as UTF-8 in Praat") from None
    values = (m[m.lastindex].replace('""', '"') for m in _VALUE.finditer(text) if m.lastindex)
    tiers: Tiers = {}
    try:
        if not next(values).startswith("ooTextFile") or next(values) != "TextGrid":
            raise UserError(f"{path}: not a TextGrid in Praat's text format")
        _, _, tier_count = (next(values) for _ in range(3))
        for _ in range(int(tier_count)):
            kind, name, _, _, size = [next(values) for _ in range(5)]
            intervals = tiers.setdefault(name, [])
            for _ in range(int(size)):
                start = float(next(values))
                end = float(next(values)) if kind == "IntervalTier" else start
                intervals.append(Interval(start, end, next(values).strip()))
    except (StopIteration, RuntimeError, ValueError):
        place = f" in or after tier {list(tiers)[-1]!r}" if tiers else ""
        raise UserError(f"{path}: the TextGrid is damaged or cut short{place}") from None
    return tiers
