"""Writes small ELAN files, TextGrids and tables. A tier is a list of (start, end, text)."""

from itertools import count
from xml.sax.saxutils import escape


def eaf(tiers):
    ids, slots, body = count(), [], ""
    for name, intervals in tiers.items():
        body += f'<TIER TIER_ID="{name}">\n'
        for start, end, text in intervals:
            n = next(ids)
            slots += [(f"s{n}", start), (f"e{n}", end)]
            body += (
                f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{n}" TIME_SLOT_REF1="s{n}" '
                f'TIME_SLOT_REF2="e{n}"><ANNOTATION_VALUE>{escape(text)}</ANNOTATION_VALUE>'
                "</ALIGNABLE_ANNOTATION></ANNOTATION>\n"
            )
        body += "</TIER>\n"
    order = "\n".join(
        f'<TIME_SLOT TIME_SLOT_ID="{s}" TIME_VALUE="{t * 1000:.0f}"/>' for s, t in slots
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f"<ANNOTATION_DOCUMENT><TIME_ORDER>{order}</TIME_ORDER>\n{body}</ANNOTATION_DOCUMENT>\n"
    )


def textgrid(tiers, short=False):
    def quoted(text):
        return '"' + text.replace('"', '""') + '"'

    lines = [("xmin = ", 0), ("xmax = ", 99), ("tiers? ", "<exists>"), ("size = ", len(tiers))]
    for n, (name, intervals) in enumerate(tiers.items(), 1):
        lines += [(f"item [{n}]:\nclass = ", '"IntervalTier"'), ("name = ", quoted(name))]
        lines += [("xmin = ", 0), ("xmax = ", 99), ("intervals: size = ", len(intervals))]
        for i, (start, end, text) in enumerate(intervals, 1):
            lines += [
                (f"intervals [{i}]:\nxmin = ", start),
                ("xmax = ", end),
                ("text = ", quoted(text)),
            ]
    body = "".join(f"{'' if short else label}{value}\n" for label, value in lines)
    return f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n{body}'


def naming_table(pairs=("anna", "ben", "cem"), rounds=6):
    """Every pair calls the X red, and has names of its own for the U and the T."""
    rows = ["dialogue,time,speaker,expression,referent"]
    for pair in pairs:
        said = [
            ("das rote", "X"),
            (f"der {pair}topf", "U"),
            (f"der baum{pair[::-1]}", "T"),
        ] * rounds
        rows += [f"{pair},{10 * n},A,{text},{piece}" for n, (text, piece) in enumerate(said)]
    return "\n".join(rows) + "\n"
