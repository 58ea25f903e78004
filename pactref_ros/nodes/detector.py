"""Camera frames in; the scene, RViz markers and an annotated image out."""

import time

import cv2
import numpy as np
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header
from visualization_msgs.msg import MarkerArray

from pactref_ros.nodes.base import WARN, Health, PactNode
from pactref_ros.nodes.cameras import DirectCamera, TopicCamera
from pactref_ros.nodes.images import to_message
from pactref_ros.nodes.markers import scene_markers
from pactref_ros.nodes.qos import LATCHED, NEWEST
from pactref_ros.records import Resolution, Scene
from pactref_ros.vision.calibration import Calibration, Lens
from pactref_ros.vision.detector import Detector, stale
from pactref_ros.vision.drawing import annotate
from pactref_ros.vision.settings import DetectorSettings


class DetectorNode(PactNode[DetectorSettings]):
    node_name = "detector"
    settings_type = DetectorSettings
    live_settings = frozenset({"timeout"})

    def setup(self) -> None:
        cv2.setNumThreads(1)
        path, source = self.settings.calibration, self.settings.camera
        self._calibration = Calibration.load(path) if path else None
        self._detector = Detector(self._calibration, memory=self.settings.memory)
        self._scene: Scene | None = None  # None while there is no fresh one
        self._scores: dict[str, float] = {}
        self._chosen: str | None = None
        self._frames, self._busy = 0, 0.0
        self._publish_scene = self.record_publisher("scene", LATCHED)
        self._markers = self.publisher(MarkerArray, "markers", NEWEST)
        self._annotated = self.publisher(Image, "image_annotated", NEWEST)
        self.subscribe_records("resolution", Resolution, self._note_scores)
        self.subscribe(CameraInfo, "camera_info", self._note_lens, qos_profile_sensor_data)
        self.every(0.1, self._check_silence, wall=True)
        self._camera = (
            TopicCamera(self, self._see)
            if source == "topic"
            else DirectCamera(self, self._see, source)
        )

    def start(self) -> None:
        self._last_frame, self._complaint = time.monotonic(), ""

    def stop(self) -> None:
        self._withdraw_scene()

    def teardown(self) -> None:
        self._camera.close()

    def health(self) -> Health:
        values = {"frames": self._frames, "ms a frame": round(1000 * self._busy, 1)}
        if self._complaint:
            return Health(WARN, self._complaint, values)
        message = f"{len(self._scene.pieces)} pieces" if self._scene else "waiting for a frame"
        return Health(message=message, values=values)

    def _see(self, image: np.ndarray, header: Header) -> None:
        began = time.monotonic()
        stamp = header.stamp.sec + header.stamp.nanosec / 1e9
        self._scene = scene = self._detector.see(image, stamp or self.now())
        self._publish_scene(scene)
        if self._markers.get_subscription_count():
            self._markers.publish(
                scene_markers(scene, self._calibration, header.stamp, self._scores, self._chosen)
            )
        if self._annotated.get_subscription_count():
            picture = annotate(image, scene, self._scores, self._chosen, self._detector.view)
            self._annotated.publish(to_message(picture, header))
        self._last_frame, self._complaint = time.monotonic(), ""
        self._frames += 1
        self._busy += (self._last_frame - began - self._busy) / min(self._frames, 30)

    def _note_scores(self, resolution: Resolution) -> None:
        if resolution.scores:
            self._scores, self._chosen = resolution.scores, resolution.piece

    def _note_lens(self, info: CameraInfo) -> None:
        if self._calibration and info.k[0]:  # an uncalibrated driver sends zeros
            size, model = (info.width, info.height), info.distortion_model
            self._detector.use_lens(
                Lens.from_camera_info(size, info.k.tolist(), list(info.d), model)
            )

    def _check_silence(self) -> None:
        timeout = self.settings.timeout
        if not self._complaint and time.monotonic() - self._last_frame > timeout:
            silence = f"no usable frame from {self._camera.name} for {timeout:g} s"
            self._complaint = "; ".join(filter(None, (silence, self._camera.advice)))
            self.get_logger().warning(self._complaint)
            self._withdraw_scene()

    def _withdraw_scene(self) -> None:
        if self._scene is not None:
            self._publish_scene(stale(self._scene))
            self._scene = None


NODE = DetectorNode
