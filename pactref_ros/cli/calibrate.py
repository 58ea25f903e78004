"""`pactref calibrate`: from the table's corners in an image to metres in the robot's frame."""

import argparse
import logging
from contextlib import closing
from pathlib import Path

import numpy as np

from pactref_ros.cli.points import four_points
from pactref_ros.errors import UserError
from pactref_ros.vision import aruco
from pactref_ros.vision.calibrating import SIDES, calibrate, read_lens
from pactref_ros.vision.calibration import Calibration, Corners
from pactref_ros.vision.capture import Capture
from pactref_ros.vision.detector import Detector
from pactref_ros.vision.drawing import annotate
from pactref_ros.vision.files import write_image
from pactref_ros.vision.shapes import cell_width

log = logging.getLogger(__name__)

_WARM_UP = 20  # frames in which a webcam settles its exposure
_DOUBTFUL = 0.003  # metres


def configure(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("camera", nargs="?", help="An image, a video, or a webcam's number.")
    source.add_argument(
        "--print-markers",
        type=Path,
        metavar="FILE",
        help="Write a page of four ArUco markers, to lay on the corners clockwise from 0.",
    )
    add = parser.add_argument
    add("-o", "--output", type=Path, default=Path("table.json"), help="Default: table.json.")
    add(
        "--corners",
        nargs="+",
        metavar="X,Y",
        help="In pixels, clockwise from the top left. Default: find the markers.",
    )
    place = parser.add_mutually_exclusive_group()
    place.add_argument(
        "--size",
        nargs=2,
        type=float,
        metavar=("WIDTH", "DEPTH"),
        help="Metres from the first corner to the second, and on to the third. The origin is then "
        "the fourth corner, with x toward the third and y toward the first.",
    )
    place.add_argument(
        "--robot",
        nargs="+",
        metavar="X,Y",
        help="The four corners in the robot's frame, in metres. If any is negative, put all "
        "four in one pair of quotes.",
    )
    add("--thickness", type=float, metavar="METRES", help="Of the pieces. Required.")
    add("--surface", type=float, default=0.0, metavar="Z", help="The table's z. Default: 0.")
    add("--frame", default="table", help="The robot's frame. Default: table.")
    add(
        "--speaker",
        choices=SIDES,
        default="bottom",
        help="The side of the image at which the speaker sits. Default: bottom.",
    )
    add("--camera-info", type=Path, metavar="FILE", help="The camera's YAML calibration.")
    add("--save", type=Path, metavar="FILE", help="Write a picture of the table as it is now seen.")


def run(options: argparse.Namespace) -> None:
    if options.print_markers:
        write_image(options.print_markers, aruco.marker_sheet())
        log.info("wrote %s", options.print_markers)
        return
    if options.thickness is None:
        raise UserError("give the pieces' --thickness in metres: it sets the height of a grasp")
    files = [
        Path(p).resolve()
        for p in (options.camera, options.camera_info, options.output, options.save)
        if p
    ]
    if len(set(files)) < len(files):
        raise UserError("the camera, --camera-info, --output and --save must be different files")
    points, image = _points(options), _snapshot(options.camera)
    calibration, residual = calibrate(
        (image.shape[1], image.shape[0]),
        four_points(options.corners, "--corners") if options.corners else aruco.find_corners(image),
        points,
        thickness=options.thickness,
        surface=options.surface,
        frame=options.frame,
        speaker=options.speaker,
        lens=read_lens(options.camera_info) if options.camera_info else None,
    )
    print(f"residual error: {1000 * residual:.1f} mm")
    if residual > _DOUBTFUL:
        log.warning("that is large: check the corners and the lengths, or give --camera-info")
    _check(calibration, image, options.save)
    calibration.save(options.output)
    log.info("wrote %s", options.output)


def _points(options: argparse.Namespace) -> Corners:
    if options.robot:
        return four_points(options.robot, "--robot")
    if not options.size:
        raise UserError("give the table's --size, or its corners for the --robot")
    width, depth = options.size
    if not (0 < width < np.inf and 0 < depth < np.inf):
        raise UserError("--size takes two lengths above 0")
    return (0, depth), (width, depth), (width, 0), (0, 0)


def _snapshot(source: str) -> np.ndarray:
    with closing(Capture(source)) as capture:
        for _ in range(_WARM_UP if capture.live else 1):
            image = capture.read()
    if image is None:
        raise UserError(f"{source} gives no frame")
    return image


def _check(calibration: Calibration, image: np.ndarray, picture: Path | None) -> None:
    """The pieces' size is a figure that the user can hold a ruler to."""
    detector = Detector(calibration)
    scene = detector.see(image)
    cells = [
        cell_width(piece.best_shape() or "", [calibration.to_metres(*p) for p in piece.outline])
        for piece in scene.pieces
    ]
    if cells:
        print(f"pieces in view: {len(cells)}, with cells of {1000 * np.median(cells):.1f} mm")
    if picture:
        write_image(picture, annotate(image, scene, view=detector.view))
