"""Scores the detector on seeded renders of the simulated table, whose truth is known."""

import math
from collections import Counter

import numpy as np

from pactref_ros.records import COLOURS, SHAPES
from pactref_ros.sim.camera import Camera
from pactref_ros.sim.layouts import elsewhere, packed, scattered
from pactref_ros.sim.table import PENTO_CV, Table
from pactref_ros.sim.world import CALIBRATION, CELL, DEPTH, WIDTH, Joints, Solid
from pactref_ros.vision.calibrating import calibrate
from pactref_ros.vision.detector import Detector

SYMMETRY = {"I": 180, "Z": 180, "X": 90}  # degrees
RATE = 30


def _loose(random, count=12, cell=CELL, colours=COLOURS, gap=0.5):
    picks = [(str(random.choice(SHAPES)), str(random.choice(colours))) for _ in range(count)]
    return scattered([Solid(*pick, 0, 0, cell=cell) for pick in picks], random, gap)


def _with_clutter(table, random):
    table.hand = tuple(random.uniform(0.05, 0.3, 2))
    table.drive(Joints(*random.uniform(0.05, 0.3, 2), 0.05))
    return table


POOR_LIGHT = Camera(light=(0.55, 0.48, 0.38), vignette=0.6, shadow=0.45, blur=1.1, noise=4)
STILLS = {
    "apart, all 13 colours": lambda r: Table(_loose(r)),
    "crowded, 30 pieces": lambda r: Table(_loose(r, 30, 0.014, gap=0)),
    "poor light": lambda r: Table(_loose(r), POOR_LIGHT),
    "black table": lambda r: Table(_loose(r, colours=COLOURS[:11]), Camera(paper=(35, 35, 38))),
    "wooden table": lambda r: Table(_loose(r), Camera(paper=(190, 150, 100))),
    "cells of 8 px": lambda r: Table(_loose(r, cell=0.006)),
    "cells of 8 px at 1280x720": lambda r: Table(_loose(r, cell=0.004), Camera((1280, 720))),
    "cells of 100 px": lambda r: Table(_loose(r, 2, 0.0375, gap=0), Camera((1280, 960))),
    "one piece": lambda r: Table(_loose(r, 1)),
    "tilted by 40 degrees": lambda r: Table(_loose(r), Camera(tilt=0.7, zoom=0.8)),
    "packed, mixed colours": lambda r: Table(packed(r.choice(COLOURS[:12], 12).tolist(), r)),
    "packed, one colour": lambda r: Table(packed([str(r.choice(COLOURS[:11]))] * 6, r)),
    "no pieces, a hand and the gantry": lambda r: _with_clutter(Table({}), r),
}


def calibration_of(camera):
    corners = camera.project(np.array(CALIBRATION.table), 0.0).tolist()
    return calibrate(
        camera.size, corners, CALIBRATION.table, thickness=CALIBRATION.thickness, lens=camera.lens
    )[0]


def errors(table, scene):
    """Each true piece that was found, its detection, and the error in cells and in degrees."""
    for truth in table.scene().pieces:
        cell = table.pieces[truth.id].cell
        for piece in scene.pieces:
            off = math.hypot((piece.x - truth.x) * WIDTH, (piece.y - truth.y) * DEPTH) / cell
            if piece.visible and off < 0.5 and piece.best_shape() == truth.shape:
                turned = math.remainder(piece.angle - truth.angle, SYMMETRY.get(truth.shape, 360))
                yield truth, piece, off, abs(turned) if piece.mirrored == truth.mirrored else 180
                break


def score_stills(kind, seeds):
    counts = Counter()
    for seed in seeds:
        table = STILLS[kind](np.random.default_rng(seed))
        scene = Detector(calibration_of(table.camera)).see(table.render())
        found = list(errors(table, scene))
        counts.update(
            pieces=len(table.pieces), right=len(found), false=len(scene.pieces) - len(found)
        )
        counts["colour"] += sum(piece.best_colour() == truth.colour for truth, piece, *_ in found)
        counts["posed"] += sum(off < 0.1 and turned < 3 for *_, off, turned in found)
    return counts


def moves(table, count, random):
    """Frames of a hand that slides pieces or carries them off, each with whether all is at rest."""
    yield table.render(), True
    for _ in range(count):
        name = str(random.choice(sorted(table.pieces)))
        start = table.pieces[name]
        others = [solid for key, solid in table.pieces.items() if key != name]
        end = elsewhere(start, others, random)
        lifted = end.mirrored != start.mirrored  # it cannot be turned over without being lifted
        stops = np.array(
            [
                (start.x, -0.02, 0),
                (start.x, start.y, start.yaw),
                (end.x, end.y, end.yaw),
                (end.x, -0.02, 0),
            ]
        )
        for leg in range(3):
            if leg == 1 and lifted:
                del table.pieces[name]
            for x, y, yaw in np.linspace(stops[leg], stops[leg + 1], 13)[1:].tolist():
                table.hand = (x, y)
                if leg == 1 and not lifted:
                    table.move(name, x, y, yaw)
                yield table.render(), False
            if leg == 1:
                table.pieces[name] = end
        table.hand = None
        yield table.render(), False
        yield table.render(), True


def score_video(count, seed, twins=False):
    """Swapped ids, and every pose's error, over this many moves."""
    random = np.random.default_rng(seed)
    pieces = list(PENTO_CV.values())
    table = Table(scattered(pieces[:6] * 2 if twins else pieces, random))
    detector, ids, counts, poses = Detector(CALIBRATION), {}, Counter(), []
    for number, (frame, at_rest) in enumerate(moves(table, count, random)):
        scene = detector.see(frame, number / RATE)
        if at_rest:
            found = list(errors(table, scene))
            counts.update(
                missed=len(table.pieces) - len(found), false=len(scene.pieces) - len(found)
            )
            counts["swapped"] += sum(ids.get(t.id, p.id) != p.id for t, p, *_ in found)
            ids.update({truth.id: piece.id for truth, piece, *_ in found})
            poses += [error[2:] for error in found]
    return counts, np.array(poses)
