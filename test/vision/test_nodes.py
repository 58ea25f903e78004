from sensor_msgs.msg import Image, JointState
from visualization_msgs.msg import MarkerArray

from pactref_ros.nodes.qos import NEWEST
from pactref_ros.records import SHAPES
from pactref_ros.sim.table import PENTO_CV
from pactref_ros.sim.world import Joints


def by_shape(scene):
    return {piece.best_shape(): piece for piece in scene.pieces}


def test_the_gantry_carries_a_piece_and_the_detector_keeps_its_id(graph):
    scenes = graph.collect_records("scene")
    pictures = graph.collect(Image, "image_annotated", NEWEST)
    markers = graph.collect(MarkerArray, "markers", NEWEST)
    graph.start(table={}, detector={"calibration": "sim"})
    graph.wait(lambda: scenes and pictures and markers, "a scene, a picture and markers")
    assert sorted(by_shape(scenes[-1])) == list(SHAPES)
    assert (scenes[-1].frame, pictures[-1].width, len(markers[-1].markers)) == ("table", 640, 25)
    cross = by_shape(scenes[-1])["X"]
    assert abs(cross.pose.x - PENTO_CV["X"].x) + abs(cross.pose.y - PENTO_CV["X"].y) < 0.002

    for position in [
        (cross.pose.x, cross.pose.y, 0.01, 0.0, 1.0),
        (0.24, 0.04, 0.01, 0.3, 1.0),
        (0.24, 0.04, 0.01, 0.3, 0.0),
        (0.0, 0.36, 0.05, 0.0, 0.0),
    ]:
        graph.send("joint_states", JointState(name=Joints._fields, position=position))
    graph.wait(lambda: by_shape(scenes[-1])["X"].y > 0.85, "the X in its new place")
    assert by_shape(scenes[-1])["X"].id == cross.id
