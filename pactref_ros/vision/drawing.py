"""Draws a scene, and how likely each piece is to be meant, over the camera's image."""

from collections.abc import Mapping

import cv2
import numpy as np

from pactref_ros.records import Piece, Scene
from pactref_ros.vision.view import View

Colour = tuple[int, int, int]  # BGR
_INK: Colour = (48, 40, 34)
_PAPER: Colour = (255, 255, 255)
_CHOSEN: Colour = (96, 168, 16)
_RIVAL: Colour = (24, 160, 245)
_MUTED: Colour = (150, 144, 138)
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_NOTABLE = 0.1  # a score from which a piece is a serious rival
_SUBPIXEL = 4  # bits


def annotate(
    image: np.ndarray,
    scene: Scene,
    scores: Mapping[str, float] | None = None,
    chosen: str | None = None,
    view: View | None = None,
) -> np.ndarray:
    """A BGR copy of the image. Give the detector's `view` unless the image is just the table."""
    view = view or View.whole((image.shape[1], image.shape[0]))
    scores = scores or {}
    canvas = image.copy()
    placed = [(piece, _outline(piece, view)) for piece in scene.pieces if piece.x is not None]
    placed.sort(key=lambda pair: (pair[0].id == chosen, scores.get(pair[0].id, 0)))
    spans = [np.ptp(outline, axis=0).max() for _, outline in placed if len(outline) > 1]
    unit = float(np.clip(np.median(spans or [90]) / 90, 0.7, max(image.shape[1] / 640, 0.7)))
    if view.margin:
        border = view.to_image(np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float))
        _line(canvas, border, _MUTED, unit)
    for piece, outline in placed:
        if piece.id == chosen:
            canvas = _glow(canvas, outline, unit)
        accent = _accent(piece, scores, chosen)
        _line(canvas, outline, _PAPER if piece.visible else _MUTED, (5 if accent else 1.5) * unit)
        if accent:
            _line(canvas, outline, accent, 2.5 * unit)
        if piece.grasp and piece.visible:
            grasp = view.to_image(np.array([piece.grasp]))
            _line(canvas, grasp, _INK, 7 * unit)
            _line(canvas, grasp, _PAPER, 4 * unit)
    crowded = _crowded([outline for _, outline in placed], unit)
    for piece, outline in placed:
        size = unit * (1.25 if piece.id == chosen else 1)
        words, (x, y) = [piece.id, piece.best_colour(), piece.best_shape()], _below(outline, size)
        if crowded and piece.grasp:
            x, y = view.to_image(np.array([piece.grasp]))[0]
            del words[1]
        text = " ".join(filter(None, words))
        if piece.id in scores:
            text += f"  {scores[piece.id]:.0%}"
        fill = _accent(piece, scores, chosen) or (_INK if piece.visible else _MUTED)
        _label(canvas, text, (x, y), fill, size)
    if scene.hand:
        _label(canvas, "hand over the table", (0, 0), _RIVAL, unit)
    return canvas


def _outline(piece: Piece, view: View) -> np.ndarray:
    return view.to_image(np.array(piece.outline or [(piece.x or 0.0, piece.y or 0.0)]))


def _below(outline: np.ndarray, unit: float) -> tuple[float, float]:
    return (outline[:, 0].min() + outline[:, 0].max()) / 2, outline[:, 1].max() + 13 * unit


def _crowded(outlines: list[np.ndarray], unit: float) -> bool:
    """Whether many labels below their pieces would lie on others, and seem to name those."""
    rings = [outline.astype(np.float32) for outline in outlines]
    anchors = [_below(outline, unit) for outline in outlines]
    clashes = [any(cv2.pointPolygonTest(r, a, True) > -4 * unit for r in rings) for a in anchors]
    return sum(clashes) > len(clashes) / 5


def _accent(piece: Piece, scores: Mapping[str, float], chosen: str | None) -> Colour | None:
    if piece.id == chosen:
        return _CHOSEN
    return _RIVAL if scores.get(piece.id, 0) >= _NOTABLE else None


def _line(canvas: np.ndarray, points: np.ndarray, colour: Colour, width: float) -> None:
    """A closed line with round ends, so one point gives a dot and two give a pill."""
    fixed = np.rint(np.vstack([points, points[:1]]) * 2**_SUBPIXEL).astype(np.int32)
    cv2.polylines(canvas, [fixed], False, colour, max(round(width), 1), cv2.LINE_AA, _SUBPIXEL)


def _glow(canvas: np.ndarray, outline: np.ndarray, unit: float) -> np.ndarray:
    size = canvas.shape[1], canvas.shape[0]
    small = np.zeros((size[1] // 4 + 1, size[0] // 4 + 1), np.uint8)
    _line(small, outline / 4 - 0.4, (200, 200, 200), 4 * unit)
    halo = cv2.resize(cv2.GaussianBlur(small, (0, 0), 1.8 * unit), None, fx=4, fy=4)
    cv2.fillPoly(halo, [np.rint(outline).astype(np.int32)], (0,))
    share = halo[: size[1], : size[0]].astype(np.float32) / 255
    tint = cv2.add(np.zeros_like(canvas), np.array([*_CHOSEN, 0], float))
    return cv2.blendLinear(tint, canvas, share, 1 - share)


def _label(
    canvas: np.ndarray, text: str, middle: tuple[float, float], fill: Colour, unit: float
) -> None:
    scale, weight = 0.4 * unit, max(round(0.8 * unit), 1)
    width = cv2.getTextSize(text, _FONT, scale, weight)[0][0]
    x = min(max(middle[0], width / 2 + 12 * unit), canvas.shape[1] - width / 2 - 12 * unit)
    y = min(max(middle[1], 12 * unit), canvas.shape[0] - 12 * unit)
    _line(canvas, np.array([(x - width / 2, y), (x + width / 2, y)]), fill, 15 * unit)
    origin = round(x - width / 2), round(y + 4 * unit)
    cv2.putText(canvas, text, origin, _FONT, scale, _PAPER, weight, cv2.LINE_AA)
