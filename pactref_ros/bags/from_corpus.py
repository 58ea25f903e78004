"""Writes an annotated dialogue as a bag."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from msgspec.structs import replace

from pactref_ros.bags.contents import TRUTH, Truth
from pactref_ros.bags.writer import BagWriter
from pactref_ros.corpus.script import PAPER, Protocol, answers, script
from pactref_ros.corpus.tracker import tracked_scenes
from pactref_ros.corpus.types import Dialogue
from pactref_ros.corpus.whole import whole_script, with_scenes
from pactref_ros.records import Input, Partner, Scene, Utterance

# ROS takes a time of 0 for "no time yet".
_EPOCH = 1.0


@dataclass(frozen=True)
class Rendition:
    protocol: Protocol = PAPER
    whole: bool = False  # every utterance word by word, not only the marked expressions
    tracked: bool = False  # the corpus tracker's scenes, not the ideal one
    frames: bool = False  # camera frames rendered from the tracked positions
    until: float = float("inf")


def inputs(dialogue: Dialogue, rendition: Rendition) -> Iterable[Input]:
    said = (whole_script if rendition.whole else script)(dialogue, rendition.protocol)
    if rendition.tracked or rendition.frames:
        said = with_scenes(said, tracked_scenes(dialogue))
    yield Partner(time=0.0)
    yield from takewhile(lambda record: (record.time or 0.0) <= rendition.until, said)


def truths(dialogue: Dialogue, rendition: Rendition) -> dict[str, Truth]:
    if not rendition.whole:
        marked = answers(dialogue, rendition.protocol)
        return {name: Truth(name, (reference.piece,)) for name, reference in marked.items()}
    return {
        str(n): Truth(str(n), tuple(e.piece for e in turn.expressions if e.piece), whole=True)
        for n, turn in enumerate(dialogue.turns)
        if turn.phase == "building"
    }


def write_dialogue(bag: BagWriter, dialogue: Dialogue, rendition: Rendition) -> int:
    """Returns the number of references."""
    known, references = truths(dialogue, rendition), 0
    for seq, record in enumerate(inputs(dialogue, rendition)):
        time = _EPOCH + (record.time or 0.0)
        if isinstance(record, Utterance) and record.final and (truth := known.get(record.id or "")):
            bag.json(time, TRUTH, truth)
            references += len(set(truth.pieces))
        bag.record(time, replace(record, seq=seq))
        if rendition.frames and isinstance(record, Scene):
            from pactref_ros.bags.frames import rendered_frame  # needs OpenCV

            bag.message(time, "image_raw/compressed", rendered_frame(record, time))
    return references
