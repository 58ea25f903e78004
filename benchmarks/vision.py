"""The detector's figures: `python benchmarks/vision.py [photos] [renders] [video] [speed] [node]`.

`photos` and `speed` read the labelled photographs in $PACTREF_DATA/photos.
"""

import os
import sys
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from vision_photos import ALTERATIONS, photographs, score
from vision_renders import RATE, STILLS, moves, score_stills, score_video

from pactref_ros.sim.camera import Camera
from pactref_ros.sim.table import Table
from pactref_ros.sim.world import CALIBRATION
from pactref_ros.vision.detector import Detector
from pactref_ros.vision.files import read_image

KINDS = ("separated", "touching", "assembled", "oblique", "painted")
SEEDS = range(100, 120)


def _folder():
    return Path(os.environ.get("PACTREF_DATA") or sys.exit("set PACTREF_DATA")) / "photos"


def _row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def photos():
    labelled = photographs(_folder())
    _row("real photographs", *KINDS[:4], "colour", "false")
    for alteration in ALTERATIONS:
        counts = sum((score(*photo, alteration)[0] for photo in labelled), Counter())
        _row(alteration, *(f"{counts[f'{k} right']}/{counts[k]}" for k in KINDS), counts["false"])


def renders():
    _row("rendered stills", "pieces", "shape", "colour too", "within 0.1 cell and 3 deg", "false")
    for kind in STILLS:
        counts = score_stills(kind, SEEDS)
        _row(kind, *(counts[key] for key in ("pieces", "right", "colour", "posed", "false")))


def video():
    _row("200 moves", "swapped", "missed", "false", "cells: mean, worst", "degrees: mean, worst")
    for name, twins in (("twelve pieces", False), ("six pairs of twins", True)):
        counts, poses = score_video(200, 7, twins)
        spreads = (f"{column.mean():.3f}, {column.max():.3f}" for column in poses.T)
        _row(name, counts["swapped"], counts["missed"], counts["false"], *spreads)


def _bare(image):
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    mask = cv2.threshold(grey, 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    return cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)


def _timed(name, frames, see):
    spent = []
    for number, frame in enumerate(frames):
        start = time.process_time()
        see(frame, number / RATE)
        middle = time.process_time()
        _bare(frame)
        spent.append((middle - start, time.process_time() - middle))
    ours, bare = 1000 * np.array(spent[1:]).T
    figures = ours.mean(), np.percentile(ours, 95), bare.mean(), ours.mean() / bare.mean()
    _row(name, *(f"{figure:.1f}" for figure in figures))


def speed():
    _row("CPU ms a frame", "mean", "95th percentile", "threshold and contours", "ratio")
    real = read_image(_folder() / "pentocv-12.jpg")
    real = cv2.resize(real, (640, 480), interpolation=cv2.INTER_AREA)
    for name, image in (("rendered", Table().render()), ("photograph", real)):
        _timed(f"first frame, {name}", [image] * 30, lambda frame, _: Detector().see(frame))
    table = Table()
    _timed("tracking, at rest", (table.render() for _ in range(100)), Detector(CALIBRATION).see)
    for size, calibration in (((640, 480), CALIBRATION), ((1280, 720), None)):
        frames = (f for f, _ in moves(Table(camera=Camera(size)), 8, np.random.default_rng(0)))
        _timed(f"tracking, a hand at work, {size[0]}x{size[1]}", frames, Detector(calibration).see)


def node():
    from vision_node import throughput

    _row("node", "frames", "scenes", "median delay, ms", "CPU ms a scene")
    for size, rate in (((640, 480), 30), ((1280, 720), 15)):
        for reliable in (True, False):
            name = f"{size[0]}x{size[1]} at {rate}/s, {'reliable' if reliable else 'best-effort'}"
            _row(name, *(round(figure, 1) for figure in throughput(size, rate, reliable)))


def main():
    cv2.setNumThreads(1)
    parts = {part.__name__: part for part in (photos, renders, video, speed, node)}
    for name in sys.argv[1:] or parts:
        parts.get(name, lambda: sys.exit(__doc__))()
        print()


if __name__ == "__main__":
    main()
