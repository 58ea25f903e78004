"""Which nodes run, with which parameters. The launch files and `pactref run` both read this."""

import re
import secrets
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from pactref_ros.errors import UserError
from pactref_ros.parameter_files import Parameters, defaults, read_parameters
from pactref_ros.settings import S, Settings, build

NAMESPACE = "pactref"
BAD_SETUP = 2  # a node's exit status where starting it again would not help
RESTART_DELAY = 0.5  # seconds before a node that crashed is started again


def _text(description: str) -> Meta:
    return Meta(description=description)


class SharedSettings(Settings, frozen=True):
    """An empty value leaves the matter to the YAML files."""

    lang: Annotated[str, _text("Language: de (the default), en, or a language file.")] = ""
    model: Annotated[str, _text("Folder made by `pactref train`.")] = ""
    method: Annotated[str, _text("ranker or paper, where the model has both.")] = ""
    params: Annotated[str, _text("A YAML file of parameters, read after those in config/.")] = ""
    namespace: Annotated[str, _text("Namespace of the nodes and topics.")] = NAMESPACE
    rqt: Annotated[bool, _text("Open the window with the scores.")] = False

    def __post_init__(self) -> None:
        check_namespace(self.namespace)


class GraphSettings(SharedSettings, frozen=True):
    camera: Annotated[
        str,
        _text(
            "sim, topic (reads `image_raw`), a webcam's number or device, a video or image file, "
            "or none (another detector publishes `scene`)."
        ),
    ] = "sim"
    speech: Annotated[
        str, _text("text (typed on `text`), mic or microphone, topic (reads `audio`), or a file.")
    ] = "text"
    microphone: Annotated[str, _text("The microphone's number or part of its name.")] = ""
    speech_model: Annotated[str, _text("Folder of a Vosk model.")] = ""
    calibration: Annotated[str, _text("File made by `pactref calibrate`.")] = ""
    arm: Annotated[
        Literal["auto", "sim", "none", "grbl", "trajectory"],
        _text("The arm. auto is sim on the simulated table, and none on a real one."),
    ] = "auto"
    port: Annotated[str, _text("Serial port of the GRBL gantry.")] = ""
    partner: Annotated[str, _text("The first partner's name, under which pacts are kept.")] = ""
    store: Annotated[str, _text("File of stored pacts.")] = ""
    record: Annotated[str, _text("Record the run as a bag in this new folder.")] = ""
    use_sim_time: Annotated[bool, _text("Take the time from `/clock`.")] = False


class NodeSpec(NamedTuple):
    name: str
    parameters: Parameters  # those that differ from the defaults

    def settings(self, group: type[S]) -> S:
        fields = group.__struct_fields__
        return build(group, {k: v for k, v in self.parameters.items() if k in fields})


def live_graph(graph: GraphSettings) -> list[NodeSpec]:
    simulated = graph.camera == "sim"
    calibration = "sim" if simulated else graph.calibration
    if simulated and graph.calibration not in ("", "sim"):
        raise UserError("the simulated table has a calibration of its own: name a camera too")
    if graph.arm not in ("auto", "none") and not calibration:
        raise UserError("an arm needs a calibration: see `pactref calibrate --help`")
    if graph.arm in ("grbl", "trajectory") and simulated:
        raise UserError("a real arm cannot work on the simulated table: name a camera")
    run = secrets.token_hex(4)
    nodes: dict[str, Parameters] = _dialogue_nodes(graph)
    nodes["resolver"].update(partner=graph.partner, store=graph.store, run=run)
    if graph.speech != "text":
        source = "microphone" if graph.speech == "mic" else graph.speech
        nodes["asr"] = {
            "source": source,
            "device": graph.microphone,
            "lang": graph.lang,
            "speech_model": graph.speech_model,
            "wait_for": "disfluency resolver",
        }
    if simulated:
        nodes["table"] = {}
    if graph.camera != "none":
        camera = "topic" if simulated else graph.camera
        nodes["detector"] = {"camera": camera, "calibration": calibration}
    arm = {"auto": "sim" if simulated else "none"}.get(graph.arm, graph.arm)
    if arm != "none":
        nodes["arm"] = {"backend": arm, "calibration": calibration, "port": graph.port}
    if graph.record:
        nodes["recorder"] = {"bag": graph.record, "run": run}
    return _specs(nodes, graph, graph.use_sim_time)


def replay_graph(graph: SharedSettings, recorded: Parameters) -> list[NodeSpec]:
    """No arm, and a resolver that keeps no pacts and is set up as `recorded`, unless told."""
    nodes = _dialogue_nodes(graph)
    nodes["resolver"]["remember"] = False
    _, resolver = _specs(nodes, graph, True, recorded)
    nodes["disfluency"]["lang"] = (defaults("resolver") | resolver.parameters)["lang"]
    return _specs(nodes, graph, True, recorded)


def replay_detector(graph: SharedSettings) -> NodeSpec:
    """For a bag's frames, which come as slowly as the replay does: silence is no fault here."""
    return _specs({"detector": {"camera": "topic", "timeout": 600.0}}, graph, True)[0]


def check_namespace(namespace: str) -> None:
    parts = namespace.strip("/").split("/") if namespace.strip("/") else []
    if not all(re.fullmatch(r"[A-Za-z_]\w*", part, re.ASCII) for part in parts):
        rule = "letters, digits and _, with no digit first"
        raise UserError(f"{namespace!r} cannot be a ROS namespace: its parts are made of {rule}")


def config_folder() -> Path:
    """In a checkout, or in the share folder of the prefix that the package is installed in."""
    above = Path(__file__).resolve().parents
    installed = (prefix / "share" / "pactref_ros" / "config" for prefix in above)
    for folder in (above[1] / "config", *installed):
        if (folder / "resolver.yaml").is_file():
            return folder
    raise UserError("the package's config folder is missing: install pactref_ros again")


def _dialogue_nodes(graph: SharedSettings) -> dict[str, Parameters]:
    return {
        "disfluency": {"lang": graph.lang, "model": graph.model},
        "resolver": {"lang": graph.lang, "model": graph.model, "method": graph.method},
    }


def _specs(
    nodes: dict[str, Parameters],
    graph: SharedSettings,
    use_sim_time: bool,
    recorded: Parameters | None = None,
) -> list[NodeSpec]:
    """config/ gives way to a bag's settings, those to the user's file, and that to arguments."""
    file = Path(graph.params).expanduser()
    if graph.params and not file.is_file():
        raise UserError(f"there is no parameter file {graph.params}")
    own = read_parameters(file, graph.namespace) if graph.params else {}
    specs = []
    for name, given in nodes.items():
        values = read_parameters(config_folder() / f"{name}.yaml", graph.namespace).get(name, {})
        values |= recorded if recorded and name == "resolver" else {}
        values |= own.get(name, {})
        values |= {key: value for key, value in given.items() if value != ""}
        values |= {"use_sim_time": True} if use_sim_time else {}
        usual = defaults(name)
        specs.append(NodeSpec(name, {k: v for k, v in values.items() if v != usual[k]}))
    return specs
