"""ELAN's annotation files (.eaf)."""

from pathlib import Path
from xml.etree import ElementTree

from pactref_ros.corpus.types import Interval, Tiers
from pactref_ros.errors import UserError


def read_xml(path: Path) -> ElementTree.Element:
    try:
        return ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise UserError(f"{path}: not well-formed XML: {error}") from None


def read_elan(path: Path) -> Tiers:
    """Every tier's annotations in order of time. A dependent one takes its parent's times."""
    root = read_xml(path)
    if root.tag != "ANNOTATION_DOCUMENT":
        raise UserError(f"{path}: not an ELAN file")
    try:
        return _tiers(root)
    except (KeyError, ValueError, RecursionError) as error:
        raise UserError(f"{path}: an annotation's time or parent is missing: {error}") from None


def _tiers(root: ElementTree.Element) -> Tiers:
    slots = {
        slot.attrib["TIME_SLOT_ID"]: float(slot.attrib["TIME_VALUE"]) / 1000
        for slot in root.iter("TIME_SLOT")
        if "TIME_VALUE" in slot.attrib
    }
    annotations = {a.attrib["ANNOTATION_ID"]: a for a in root.iterfind("TIER/ANNOTATION/*")}
    chains = [
        (a.attrib["TIME_SLOT_REF1"], a.attrib["TIME_SLOT_REF2"])
        for a in root.iter("ALIGNABLE_ANNOTATION")
    ]
    earlier, later = {end: start for start, end in chains}, dict(chains)

    def time(slot: str, neighbour: dict[str, str]) -> float:
        """The parts of a subdivision may be unaligned: they stretch to the next known time."""
        return slots[slot] if slot in slots else time(neighbour[slot], neighbour)

    def times(annotation: ElementTree.Element) -> tuple[float, float]:
        fields = annotation.attrib
        if "ANNOTATION_REF" in fields:
            return times(annotations[fields["ANNOTATION_REF"]])
        return time(fields["TIME_SLOT_REF1"], earlier), time(fields["TIME_SLOT_REF2"], later)

    return {
        tier.attrib["TIER_ID"]: sorted(
            (
                Interval(*times(a), a.findtext("ANNOTATION_VALUE", "").strip())
                for a in tier.iterfind("ANNOTATION/*")
            ),
            key=lambda interval: interval.start,
        )
        for tier in root.iter("TIER")
    }
