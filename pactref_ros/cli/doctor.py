import argparse
from collections.abc import Callable, Mapping
from contextlib import closing

from pactref_ros.arm.settings import ArmSettings
from pactref_ros.errors import UserError
from pactref_ros.graph import GraphSettings, NodeSpec, live_graph
from pactref_ros.nodes.launcher import require_ros
from pactref_ros.settings import add_options, from_options
from pactref_ros.speech.settings import MICROPHONE, AsrSettings
from pactref_ros.vision.settings import DetectorSettings

Check = Callable[[Mapping[str, NodeSpec]], str]


def configure(parser: argparse.ArgumentParser) -> None:
    add_options(parser, GraphSettings)
    parser.set_defaults(camera="0", speech="microphone")
    parser.epilog = (
        "It checks the set-up that `pactref run` would start, but here the defaults are the "
        "camera 0 and the microphone."
    )


def run(options: argparse.Namespace) -> int:
    nodes = {spec.name: spec for spec in live_graph(from_options(options, GraphSettings))}
    checks: dict[str, Check] = {
        "ROS": _ros,
        "model": _model,
        "microphone": _microphone,
        "speech model": _speech_model,
        "camera": _camera,
        "calibration": _calibration,
        "arm": _arm,
    }
    faults = 0
    for name, check in checks.items():
        try:
            verdict = f"ok    {check(nodes)}"
        except (UserError, OSError, ImportError) as error:
            verdict, faults = f"MEND  {error}", faults + 1
        print(f"{name:13}{verdict}", flush=True)
    return 1 if faults else 0


def _ros(_: Mapping[str, NodeSpec]) -> str:
    require_ros()
    from pactref_ros.nodes.checks import check_ros

    return check_ros()


def _model(nodes: Mapping[str, NodeSpec]) -> str:
    from pactref_ros.dialogue.offline import Listener
    from pactref_ros.dialogue.settings import DialogueSettings
    from pactref_ros.resolver.model import Model

    settings = nodes["resolver"].settings(DialogueSettings)
    model = Model.load(settings.model)
    Listener(model, settings).close()
    return f"{model.method} {model.version}, in {settings.lang}"


def _microphone(nodes: Mapping[str, NodeSpec]) -> str:
    from pactref_ros.speech.checks import check_microphone

    settings = nodes["asr"].settings(AsrSettings) if "asr" in nodes else None
    if settings is None or settings.source != MICROPHONE:
        return "not opened: the words come from elsewhere"
    return check_microphone(settings)


def _speech_model(nodes: Mapping[str, NodeSpec]) -> str:
    from pactref_ros.speech.checks import check_model

    if "asr" not in nodes:
        return "none: the words are typed"
    return check_model(nodes["asr"].settings(AsrSettings))


def _camera(nodes: Mapping[str, NodeSpec]) -> str:
    from pactref_ros.vision.calibration import Calibration
    from pactref_ros.vision.capture import Capture
    from pactref_ros.vision.detector import Detector

    settings = nodes["detector"].settings(DetectorSettings) if "detector" in nodes else None
    if settings is None or settings.camera == "topic":
        return "not opened: another node provides it"
    try:
        with closing(Capture(settings.camera)) as capture:
            frame = capture.read()
    except UserError as error:
        raise UserError(f"{error}: plug it in, or name another with --camera") from None
    if frame is None:
        raise UserError(f"{settings.camera} gives no frame: close other programs that use it")
    calibration = Calibration.load(settings.calibration) if settings.calibration else None
    pieces = Detector(calibration).see(frame, 0.0).pieces
    return f"{frame.shape[1]}x{frame.shape[0]}, with {len(pieces)} pieces in view"


def _calibration(nodes: Mapping[str, NodeSpec]) -> str:
    from pactref_ros.vision.calibration import Calibration

    path = nodes["detector"].settings(DetectorSettings).calibration if "detector" in nodes else ""
    if not path:
        return "none, so no poses and no arm: `pactref calibrate` makes one, for --calibration"
    return f"{path} maps to the frame {Calibration.load(path).frame}"


def _arm(nodes: Mapping[str, NodeSpec]) -> str:
    from pactref_ros.arm.checks import check_arm

    if "arm" not in nodes:
        return "none: check a gantry with --arm grbl --port PORT"
    return check_arm(nodes["arm"].settings(ArmSettings))
