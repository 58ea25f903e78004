"""Finds room on the table to put a piece down."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from pactref_ros.dialogue.placement import Place
from pactref_ros.records import Piece, Point, Scene

# Lengths are shares of the table's height.
_GAP = 0.025
_STEP = 0.02
_RADIUS_WITHOUT_OUTLINE = 0.1
_BESIDE = 0.15

Points = NDArray[np.float64]


def free_spot(
    scene: Scene,
    piece: Piece,
    place: Place | None,
    default: Point,
    on_their_way: Sequence[Piece] = (),
) -> Point | None:
    """Where the piece's grasp point should go: clear of the others, and nearest the wish."""
    if piece.x is None or piece.y is None:
        return None
    size = np.array([scene.aspect or 4 / 3, 1.0])
    others = [
        p for p in (*on_their_way, *scene.pieces) if p.id != piece.id and None not in (p.x, p.y)
    ]
    centre = np.array([piece.x, piece.y]) * size
    own = _edge_points(piece, size) - centre
    low, high = _GAP - own.min(axis=0), size - _GAP - own.max(axis=0)
    xs, ys = np.meshgrid(*(np.arange(a, b, _STEP) for a, b in zip(low, high, strict=True)))
    spots = np.column_stack([xs.ravel(), ys.ravel()])

    wish = np.array(default) * size
    direction = np.sign(place.direction) if place and place.direction else np.zeros(2)
    if place and place.landmark is not None:
        landmark = next((p for p in others if p.id == place.landmark), None)
        if landmark is None:
            return None
        anchor = np.array([landmark.x, landmark.y]) * size
        wish = anchor + direction * _BESIDE
        if direction.any():
            offsets = spots - anchor
            spots = spots[offsets @ direction >= 0.7 * np.linalg.norm(offsets, axis=1)]
    elif place:
        wish = (0.5 + direction / 2) * size

    taken = np.vstack([np.empty((0, 2)), *(_edge_points(p, size) for p in others)])
    reach = np.linalg.norm(own, axis=1).max() + _GAP
    for spot in spots[np.argsort(np.linalg.norm(spots - wish, axis=1), kind="stable")]:
        near = taken[np.abs(taken - spot).max(axis=1) < reach]
        if not (np.abs(near[:, None] - (own + spot)).max(axis=2) < _GAP).any():
            x, y = (spot - centre) / size + (piece.grasp or (piece.x, piece.y))
            return float(x), float(y)
    return None


def landed(piece: Piece, spot: Point) -> Piece:
    """The piece as it will lie once its grasp point is at the spot."""
    x, y = piece.x or 0.0, piece.y or 0.0
    dx, dy = (to - at for to, at in zip(spot, piece.grasp or (x, y), strict=True))
    outline = tuple((a + dx, b + dy) for a, b in piece.outline)
    return replace(piece, x=x + dx, y=y + dy, grasp=spot, outline=outline)


def _edge_points(piece: Piece, size: Points) -> Points:
    """Points along the outline, so close together that two outlines cannot cross between them."""
    if piece.outline:
        corners = np.array(piece.outline) * size
    else:
        turns = np.linspace(0, 2 * np.pi, 8, endpoint=False)
        ring = np.column_stack([np.cos(turns), np.sin(turns)]) * _RADIUS_WITHOUT_OUTLINE
        corners = np.array([piece.x, piece.y]) * size + ring
    corners = np.clip(corners, -1, size + 1)
    return np.vstack([
        np.linspace(a, b, int(np.linalg.norm(b - a) / _GAP) + 1, endpoint=False)
        for a, b in zip(corners, np.roll(corners, -1, axis=0), strict=True)
    ])  # fmt: skip
