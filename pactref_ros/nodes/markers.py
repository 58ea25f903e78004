"""A scene as RViz markers."""

import math
from collections.abc import Mapping

from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from pactref_ros.records import Piece, Scene
from pactref_ros.vision.calibration import Calibration
from pactref_ros.vision.shapes import GEOMETRY, cell_width, turn

UNCALIBRATED_FRAME = "table_uncalibrated"  # in which the image is one unit high


def scene_markers(
    scene: Scene,
    calibration: Calibration | None,
    stamp: Time,
    scores: Mapping[str, float],
    chosen: str | None,
) -> MarkerArray:
    """Five cubes and a label for each piece."""
    header = Header(stamp=stamp, frame_id=scene.frame or UNCALIBRATED_FRAME)
    markers = [Marker(header=header, action=Marker.DELETEALL)]
    for number, piece in enumerate(scene.pieces):
        body = _body(piece, scene, calibration)
        label = Marker(ns="labels", type=Marker.TEXT_VIEW_FACING, text=piece.id)
        if piece.id in scores:
            label.text += f":{scores[piece.id]:.0%}"
        place, cell = body.pose.position, body.scale.x
        label.pose.position = Point(x=place.x, y=place.y, z=place.z + 2 * cell)
        label.scale.z = cell * (1.5 if piece.id == chosen else 1.0)
        pale = 0.2 if piece.id == chosen else 1.0
        label.color = ColorRGBA(r=pale, g=1.0, b=pale, a=1.0)
        for marker in (body, label):
            marker.header, marker.id = header, number
            markers.append(marker)
    return MarkerArray(markers=markers)


def _body(piece: Piece, scene: Scene, calibration: Calibration | None) -> Marker:
    def located(x: float, y: float) -> tuple[float, float]:
        return calibration.to_metres(x, y) if calibration else (x * (scene.aspect or 1), 1 - y)

    shape = piece.best_shape() or ""
    cell = cell_width(shape, [located(*corner) for corner in piece.outline])
    height = (calibration and calibration.thickness) or cell / 2
    x, y = located(piece.x or 0.0, piece.y or 0.0)
    yaw = math.radians(piece.angle or 0) + (calibration.heading if calibration else 0)
    red, green, blue = (channel / 255 for channel in piece.rgb or (0, 0, 0))
    body = Marker(ns="pieces", type=Marker.CUBE_LIST, scale=Vector3(x=cell, y=cell, z=height))
    body.pose.position = Point(x=x, y=y, z=(calibration.surface if calibration else 0) + height / 2)
    body.pose.orientation.z, body.pose.orientation.w = math.sin(yaw / 2), math.cos(yaw / 2)
    cells = cell * GEOMETRY[shape].cells @ turn(0, bool(piece.mirrored)).T
    body.points = [Point(x=right, y=-down) for right, down in cells.tolist()]
    body.color = ColorRGBA(r=red, g=green, b=blue, a=1.0 if piece.visible else 0.3)
    return body
