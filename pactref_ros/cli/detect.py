"""`pactref detect`: the pieces in image files."""

import argparse
import logging
from pathlib import Path

import cv2

from pactref_ros import records
from pactref_ros.cli.points import four_points
from pactref_ros.errors import UserError
from pactref_ros.vision.calibration import Calibration
from pactref_ros.vision.detector import Detector
from pactref_ros.vision.drawing import annotate
from pactref_ros.vision.files import read_image, write_image

log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", nargs="+", type=Path, metavar="IMAGE")
    parser.add_argument("--json", action="store_true", help="Print one `scene` record an image.")
    table = parser.add_mutually_exclusive_group()
    table.add_argument("--calibration", metavar="FILE", help="Made by `pactref calibrate`.")
    table.add_argument(
        "--corners",
        nargs="+",
        metavar="X,Y",
        help="For an oblique view: the table's four corners in pixels, clockwise from the top "
        "left. Its proportions are worked out from the pieces.",
    )
    parser.add_argument(
        "--save",
        type=Path,
        metavar="PATH",
        help="Write the annotated picture to this file, or into this folder.",
    )
    parser.add_argument(
        "--rate",
        type=float,
        metavar="FPS",
        help="The images are a video's frames at this rate: track the pieces through them.",
    )


def run(options: argparse.Namespace) -> None:
    if options.rate is not None and not options.rate > 0:
        raise UserError("--rate must be above 0")
    calibration = Calibration.load(options.calibration) if options.calibration else None
    corners = four_points(options.corners, "--corners") if options.corners else None
    pictures = _destinations(options.images, options.save) if options.save else []
    cv2.setNumThreads(1)
    detector = Detector(calibration, corners=corners)
    for number, path in enumerate(options.images):
        image = read_image(path)
        scene = detector.see(image, number / options.rate if options.rate else None)
        print(records.dumps(scene) if options.json else _listing(path, scene), flush=True)
        if pictures:
            write_image(pictures[number], annotate(image, scene, view=detector.view))
            log.info("wrote %s", pictures[number])


def _destinations(images: list[Path], target: Path) -> list[Path]:
    if target.suffix and not target.is_dir():
        if len(images) > 1:
            raise UserError("with several images, --save needs a folder")
        paths = [target]
    else:
        paths = [target / f"{image.stem}.annotated.png" for image in images]
    if len(set(paths)) < len(paths):
        raise UserError("two images have the same name, so their pictures would too")
    if {path.resolve() for path in paths} & {image.resolve() for image in images}:
        raise UserError("--save would overwrite one of the images")
    paths[0].parent.mkdir(parents=True, exist_ok=True)
    return paths


def _listing(path: Path, scene: records.Scene) -> str:
    count = f"{len(scene.pieces)} piece{'' if len(scene.pieces) == 1 else 's'}"
    lines = [f"{path}: {count}{', and a hand' if scene.hand else ''}"]
    for p in scene.pieces:
        line = f"{p.id:>4}  {p.best_shape()}  {p.best_colour():<8} x {p.x:.3f}  y {p.y:.3f}"
        line += f"  {p.angle:6.1f} deg  fit {p.fit:.2f}"
        if p.pose:
            line += f"  grasp at {p.pose.x:.4f}, {p.pose.y:.4f} m"
        lines.append(line + "  mirrored" * bool(p.mirrored) + "  hidden" * (not p.visible))
    return "\n".join(lines)
