"""A user's ELAN file or TextGrid: one dialogue, on tiers that the user names."""

from collections.abc import Sequence
from pathlib import Path

from pactref_ros.corpus.elan import read_elan
from pactref_ros.corpus.markup import parse
from pactref_ros.corpus.own import Collected, Said, name_key, single_expression
from pactref_ros.corpus.textgrid import read_textgrid
from pactref_ros.corpus.types import Interval, Tiers
from pactref_ros.errors import UserError

READERS = {".eaf": read_elan, ".textgrid": read_textgrid}


def read_annotations(path: Path, speech: Sequence[str], referents: Sequence[str]) -> Collected:
    """Each tier of `speech` is a speaker.

    With `referents` (one tier for each speaker, or one for all) every annotation is one expression.
    Without, it is an utterance with `<ref id="...">` mark-up.
    """
    tiers = READERS[path.suffix.lower()](path)
    if not speech:
        speech = [name for name, tier in tiers.items() if any("<ref" in i.text for i in tier)]
    if not speech and {"expression", "referent"} <= {name.casefold() for name in tiers}:
        speech, referents = ["expression"], referents or ["referent"]
    if not speech:
        raise UserError(
            f"{path}: say which tiers to read with --tier and --referent-tier; it has {list(tiers)}"
        )
    if len(referents) not in (0, 1, len(speech)):
        raise UserError("give --referent-tier once, or once for each --tier")

    collected = Collected()
    unused = {(name, label) for name in referents for label in _tier(path, tiers, name)}
    for n, speaker in enumerate(speech):
        label_tier = referents[n % len(referents)] if referents else None
        labels = _tier(path, tiers, label_tier) if label_tier else []
        for said in _tier(path, tiers, speaker):
            where = f"{path}, tier {speaker!r} at {said.start:g} s"
            if label_tier:
                found = _labels_of(said, labels)
                unused -= {(label_tier, label) for label in found}
                if len({name_key(label.text) for label in found}) > 1:
                    collected.skip("expression with several referents", where)
                    continue
                if not collected.accepts(said.text, found[0].text if found else "", where):
                    continue
                parsed = single_expression(said.text, found[0].text)
            else:
                parsed = parse(said.text)
                for _ in range(parsed.unclosed):
                    collected.skip("mention that is never closed", where)
                for expression in parsed.expressions:
                    collected.accepts(expression.text, expression.piece or "", where)
            collected.said.append(Said(path.stem, speaker, said.start, said.end, parsed))
    for name, label in sorted(unused, key=lambda pair: pair[1].start):
        collected.skip(
            "referent without an expression", f"{path}, tier {name!r} at {label.start:g} s"
        )
    if not referents and not any(said.parsed.expressions for said in collected.said):
        raise UserError(f"{path}: no <ref> mark-up; give --referent-tier, one of {list(tiers)}")
    return collected


def _tier(path: Path, tiers: Tiers, name: str) -> list[Interval]:
    alike = [own for own in tiers if own.strip().casefold() == name.strip().casefold()]
    if name not in tiers and len(alike) != 1:
        raise UserError(f"{path}: no tier is called {name!r}; it has {list(tiers)}")
    return [interval for interval in tiers[name if name in tiers else alike[0]] if interval.text]


def _labels_of(said: Interval, labels: list[Interval]) -> list[Interval]:
    """Boundaries set by hand differ a little, so the middle of one must lie in the other."""
    near = [
        label
        for label in labels
        if said.start <= label.middle <= said.end or label.start <= said.middle <= label.end
    ]
    return [label for label in near if (label.start, label.end) == (said.start, said.end)] or near
