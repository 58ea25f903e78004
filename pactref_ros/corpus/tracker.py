"""The output of PENTO-CV's own tracker: one XML file for each frame, two frames a second."""

import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from pactref_ros.corpus.elan import read_xml
from pactref_ros.corpus.scenes import FRAME_HEIGHT, FRAME_WIDTH, IDEAL_SCENE, seen_piece
from pactref_ros.corpus.types import Dialogue
from pactref_ros.errors import UserError
from pactref_ros.records import Scene

_log = logging.getLogger(__name__)

_VOTING_FRAMES = 200


def tracked_scenes(dialogue: Dialogue) -> Iterator[Scene]:
    """Every frame in order of time, read as it is needed.

    Shapes, colours and positions are the tracker's, errors included. Only its ids are renamed, once
    for the whole dialogue, to the letters that the transcripts use.
    """
    frames = sorted(dialogue.frames.glob("*_*.xml"), key=_time) if dialogue.frames else []
    if not frames:
        raise UserError(f"there are no tracker frames for {dialogue.id}")
    return _renamed(frames, _letters(frames[:: max(len(frames) // _VOTING_FRAMES, 1)]))


def _renamed(frames: list[Path], letters: dict[str, str]) -> Iterator[Scene]:
    for scene in _scenes(frames):
        pieces = tuple(replace(piece, id=letters.get(piece.id, piece.id)) for piece in scene.pieces)
        yield replace(scene, pieces=pieces)


def _time(frame: Path) -> float:
    try:
        return float(frame.stem.rpartition("_")[2]) / 1000
    except ValueError:
        raise UserError(f"{frame} is not named like a tracker frame") from None


def _scenes(frames: list[Path]) -> Iterator[Scene]:
    for frame in frames:
        try:
            yield _scene(frame)
        except (UserError, KeyError, ValueError) as error:
            _log.warning("skipped the damaged frame %s: %s", frame, error)


def _scene(frame: Path) -> Scene:
    root = read_xml(frame)
    box = root.find("boundingBox")  # where there is one, positions count from its corner
    width = FRAME_WIDTH if box is None else float(box.attrib["width"])
    height = FRAME_HEIGHT if box is None else float(box.attrib["height"])
    hidden = {piece.attrib["id"] for piece in root.iterfind("occluded/object")}
    pieces = (seen_piece(element, width, height) for element in root.iterfind("object"))
    return Scene(
        tuple(replace(piece, visible=False) if piece.id in hidden else piece for piece in pieces),
        time=_time(frame),
        aspect=round(width / height, 4),
    )


def _letters(frames: list[Path]) -> dict[str, str]:
    """The one-to-one assignment that agrees best with the shapes and colours that were seen."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and needed only here

    ideal = IDEAL_SCENE.pieces
    votes: dict[str, np.ndarray] = {}
    for scene in _scenes(frames):
        for piece in scene.pieces:
            shapes, colours = piece.shapes(), piece.colours()
            fit = [shapes.get(p.id, 0.0) + colours.get(str(p.colour), 0.0) for p in ideal]
            votes[piece.id] = votes.get(piece.id, 0.0) + np.array(fit)
    ids = list(votes)
    table = np.array(list(votes.values())).reshape(-1, len(ideal))
    rows, columns = linear_sum_assignment(table, maximize=True)
    return {ids[row]: ideal[column].id for row, column in zip(rows, columns, strict=True)}
