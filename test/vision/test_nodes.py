import os
from pathlib import Path

import cv2
import pytest
from builtin_interfaces.msg import Time
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CompressedImage, Image, JointState
from std_msgs.msg import Header
from visualization_msgs.msg import MarkerArray

from pactref_ros.nodes import image_transport
from pactref_ros.nodes.images import to_message
from pactref_ros.nodes.markers import scene_markers
from pactref_ros.nodes.qos import NEWEST
from pactref_ros.records import SHAPES
from pactref_ros.sim.camera import Camera
from pactref_ros.sim.table import PENTO_CV, Table
from pactref_ros.sim.world import CALIBRATION, DEPTH, Joints, Solid


def by_shape(scene):
    return {piece.best_shape(): piece for piece in scene.pieces}


def test_the_gantry_carries_a_piece_and_the_detector_keeps_its_id(graph):
    scenes = graph.collect_records("scene")
    pictures = graph.collect(Image, "image_annotated", NEWEST)
    markers = graph.collect(MarkerArray, "markers", NEWEST)
    graph.start(table={}, detector={"calibration": "sim", "timeout": 600.0})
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
    graph.wait(lambda: by_shape(scenes[-1]).get("X", cross).y > 0.85, "the X in its new place")
    assert by_shape(scenes[-1])["X"].id == cross.id


def stream(graph, topic, message, done):
    def sent():
        message.header.stamp = graph.node.get_clock().now().to_msg()
        graph.send(topic, message)
        graph.pause(0.1)
        return done()

    graph.wait(sent, f"a scene from {topic}")


def test_both_kinds_of_camera_work_and_silence_withdraws_the_scene(graph):
    scenes = graph.collect_records("scene")
    graph.publisher(Image, "image_raw", qos_profile_sensor_data)
    graph.start(detector={"calibration": "sim", "timeout": 1.0})
    table = Table(camera=Camera((320, 240)))
    stream(graph, "image_raw", Image(encoding="depth"), lambda: "encoding 'depth'" in graph.log())
    stream(graph, "image_raw", to_message(table.render(), Header()), lambda: scenes)
    assert all(piece.pose for piece in scenes[0].pieces)

    graph.wait(lambda: not any(p.visible or p.pose for p in scenes[-1].pieces), "a stale scene")
    graph.wait(lambda: "/pactref/image_raw" in graph.status("detector").message, "a warning")
    assert "best-effort" in graph.status("detector").message

    jpeg = CompressedImage(format="jpeg", data=cv2.imencode(".jpg", table.render())[1].tobytes())
    stream(graph, "image_raw/compressed", jpeg, lambda: scenes[-1].pieces[0].visible)
    assert by_shape(scenes[-1]).keys() == set(SHAPES)


@pytest.mark.skipif(
    not image_transport.can_receive_by_udp(), reason="net.core.rmem_max is below 4 MiB"
)
def test_large_best_effort_frames_arrive_from_a_driver_without_a_profile(graph):
    scenes = graph.collect_records("scene")
    graph.publisher(Image, "image_raw", qos_profile_sensor_data)
    graph.start(detector={"timeout": 600.0})
    frame = to_message(Table(camera=Camera((1280, 720))).render(), Header())
    for number in range(1, 11):
        graph.send("image_raw", frame)
        graph.wait(lambda number=number: len(scenes) == number, "a scene for each frame")


@pytest.mark.parametrize(
    ("limit", "variable", "profile"),
    [
        (4194304, "UNRELATED", "fastdds_detector.xml"),
        (212992, "UNRELATED", "fastdds_images.xml"),
        (4194304, "ROS_LOCALHOST_ONLY", "fastdds_images.xml"),
        (4194304, "FASTRTPS_DEFAULT_PROFILES_FILE", "1"),
    ],
)
def test_the_profile_suits_the_machine_and_the_user(
    monkeypatch, tmp_path, limit, variable, profile
):
    (tmp_path / "rmem_max").write_text(f"{limit}\n")
    monkeypatch.setattr(image_transport, "_SOCKET_LIMIT", tmp_path / "rmem_max")
    with monkeypatch.context() as patch:
        patch.setattr(os, "environ", environment := {variable: "1"})
        image_transport.make_room_for_images("detector")
    assert [Path(v).name for k, v in environment.items() if "PROFILES" in k] == [profile]
    assert ("sysctl" in image_transport.loss_advice()) == (limit == 212992)


def test_a_video_file_serves_as_the_camera(graph, tmp_path):
    video = cv2.VideoWriter(
        str(tmp_path / "table.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 1, (640, 480)
    )
    frame = Table().render()
    for _ in range(60):
        video.write(frame)
    video.release()
    scenes = graph.collect_records("scene")
    graph.start(detector={"camera": str(tmp_path / "table.avi"), "timeout": 600.0})
    graph.wait(lambda: scenes, "a scene")
    assert (len(scenes[0].pieces), scenes[0].frame, scenes[0].pieces[0].pose) == (12, None, None)
    assert graph.processes.end("detector") == 0


@pytest.mark.parametrize("calibration", [CALIBRATION, None])
def test_markers_put_five_cubes_where_the_piece_is(calibration):
    solid = Solid("F", "red", 0.2, 0.1, yaw=0.7, mirrored=True)
    body = scene_markers(Table({"a": solid}).scene(), calibration, Time(), {}, None).markers[1]
    turned = complex(body.pose.orientation.w, body.pose.orientation.z) ** 2
    middle = complex(body.pose.position.x, body.pose.position.y)
    unit = 1 if calibration else DEPTH
    cubes = [unit * (middle + turned * complex(point.x, point.y)) for point in body.points]
    assert cubes == pytest.approx([complex(*cell) for cell in solid.cells()])
