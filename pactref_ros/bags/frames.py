"""Camera frames for a corpus that has no video: its pieces, drawn where its tracker saw them."""

from typing import Any

import cv2
from msgspec.structs import replace

from pactref_ros.bags.messages import COMPRESSED, message_types
from pactref_ros.corpus.scenes import IDEAL_SCENE
from pactref_ros.records import Scene
from pactref_ros.sim.table import Table

_FRAME_ID = "rendered"
_TRUE_LOOKS = {piece.id: piece for piece in IDEAL_SCENE.pieces}


def rendered_frame(tracked: Scene, time: float) -> Any:
    # Each piece is drawn as it really looks: mistaking it is left to the detector.
    pieces = tuple(
        replace(_TRUE_LOOKS[p.id], x=p.x, y=p.y, angle=p.angle, visible=p.visible)
        for p in tracked.pieces
        if p.id in _TRUE_LOOKS
    )
    image = Table.from_scene(Scene(pieces)).render()
    types = message_types().types
    stamp = types["builtin_interfaces/msg/Time"](*divmod(round(time * 1e9), 10**9))
    data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].ravel()
    return types[COMPRESSED](types["std_msgs/msg/Header"](stamp, _FRAME_ID), "jpeg", data)
