"""Scores the detector on labelled photographs, and on altered copies of them."""

import json
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from pactref_ros.vision.detector import Detector
from pactref_ros.vision.files import read_image

# The labels have one word that the detector lacks.
ALSO_RIGHT = {"cream": ("yellow", "white")}


def _warped(matrix):
    def alter(image):
        height, width = image.shape[:2]
        box = np.array([(0, 0), (width, 0), (width, height), (0, height)]) @ matrix.T
        affine = np.column_stack([matrix, -box.min(axis=0) + (matrix.sum(axis=1) - 1) / 2])
        size = tuple(np.ptp(box, axis=0).round().astype(int).tolist())
        if abs(np.linalg.det(matrix)) < 0.9:
            image = cv2.GaussianBlur(image, (0, 0), 0.6)
        border = np.median(image, axis=(0, 1)).tolist()
        return cv2.warpAffine(
            image, affine, size, flags=cv2.INTER_CUBIC, borderValue=border
        ), affine

    return alter


def _repainted(change):
    return lambda image: (np.clip(change(image), 0, 255).astype(np.uint8), np.eye(2, 3))


def _turn(degrees):
    return cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]


def _jpeg(image):
    return cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 35])[1], 1)


def _dim(image):
    return 0.45 * image + np.random.default_rng(0).normal(0, 3, image.shape)


ALTERATIONS = {
    "as taken": _repainted(lambda image: image),
    "scaled by 0.7": _warped(0.7 * np.eye(2)),
    "scaled by 1.6": _warped(1.6 * np.eye(2)),
    "turned by 90": _warped(_turn(90)),
    "turned by 27": _warped(_turn(27)),
    "mirrored": _warped(np.diag([-1.0, 1.0])),
    "JPEG quality 35": _repainted(_jpeg),
    "warm cast": _repainted(lambda image: image * (0.78, 0.95, 1.08)),
    "cold cast": _repainted(lambda image: image * (1.08, 0.97, 0.82)),
    "dim and noisy": _repainted(_dim),
    "blurred": _repainted(lambda image: cv2.GaussianBlur(image, (0, 0), 1.2)),
}


def photographs(folder: Path):
    return [
        (photo, read_image(folder / photo["file"]))
        for photo in json.loads((folder / "labels.json").read_text())
    ]


def score(photo, image, alteration="as taken"):
    """Counts of pieces, right shapes, right colours and false pieces, and a note on each error."""
    image, affine = ALTERATIONS[alteration](image)
    corners = None
    if "corners" in photo:
        corners = np.insert(photo["corners"], 2, 1, axis=1) @ affine.T
        corners = corners[:: int(np.sign(np.linalg.det(affine[:, :2])))].tolist()
    detector = Detector(corners=corners)
    unclaimed = {
        piece.id: (piece, detector.view.to_image(np.array(piece.outline)).astype(np.float32))
        for piece in detector.see(image).pieces
    }
    kind = "oblique" if corners else photo["setting"]
    counts, errors = Counter(found=len(unclaimed)), []
    for label in photo["pieces"]:
        point = (affine @ (label["x"], label["y"], 1)).tolist()
        depth = {k: cv2.pointPolygonTest(ring, point, True) for k, (_, ring) in unclaimed.items()}
        nearest = max(depth, key=depth.get, default=None)
        piece = unclaimed.pop(nearest)[0] if nearest and depth[nearest] > -3 else None
        shape, colour = (piece.best_shape(), piece.best_colour()) if piece else (None, None)
        painted = label["colour"] != "wood" and piece is not None
        named = painted and colour in ALSO_RIGHT.get(label["colour"], (label["colour"],))
        counts.update({kind: 1, f"{kind} right": shape == label["shape"]})
        counts.update({"painted": painted, "painted right": named})
        if shape != label["shape"] or painted != named:
            errors.append(f"{label['colour']} {label['shape']} as {colour} {shape}")
    if photo["complete"]:
        counts["false"] = len(unclaimed)
        errors += [
            f"false {p.best_shape()} at {p.x}, {p.y} ({p.fit})" for p, _ in unclaimed.values()
        ]
    return counts, errors
