"""Reads ROS parameter files for our nodes.

ROS would skip a misspelt name, or a node named without its namespace, and say nothing. An
experiment would then run with other settings than its author thinks.
"""

import pkgutil
from collections.abc import Iterator
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path

import yaml

from pactref_ros.errors import UserError
from pactref_ros.settings import Settings, build, describe

Parameters = dict[str, str | bool | int | float]

NODE_SETTINGS = {
    "asr": "pactref_ros.speech.settings:AsrSettings",
    "disfluency": "pactref_ros.language.settings:DisfluencySettings",
    "detector": "pactref_ros.vision.settings:DetectorSettings",
    "resolver": "pactref_ros.dialogue.settings:DialogueSettings",
    "arm": "pactref_ros.arm.settings:ArmSettings",
    "table": "pactref_ros.sim.settings:TableSettings",
    "recorder": "pactref_ros.bags.settings:RecorderSettings",
}
_EVERY_NODE: Parameters = {"use_sim_time": False, "autostart": True}
_TABLE = "ros__parameters"


def settings_of(node: str) -> type[Settings]:
    group: type[Settings] = pkgutil.resolve_name(NODE_SETTINGS[node])
    return group


def defaults(node: str) -> Parameters:
    return {setting.name: setting.default for setting in describe(settings_of(node))} | _EVERY_NODE


def read_parameters(file: Path, namespace: str) -> dict[str, Parameters]:
    """By node. Tables for other packages' nodes are left to them."""
    found: dict[str, Parameters] = {}
    try:
        # Composed, not loaded: a node may stand twice, and the partner 007 is not the number 7.
        for key, table in _tables("", yaml.compose(file.read_bytes())):
            nodes = _named(key, namespace)
            for name, value in table.value if nodes else ():
                for node in _having(str(name.value), nodes):
                    found.setdefault(node, {})[name.value] = _value(node, name.value, value)
        if not found:
            raise UserError(f"it sets nothing for a node in the namespace {namespace}")
    except (yaml.YAMLError, UserError, RecursionError) as error:
        raise UserError(f"parameter file {file}: {' '.join(str(error).split())}") from None
    return found


def _tables(key: str, node: yaml.Node | None) -> Iterator[tuple[str, yaml.MappingNode]]:
    """A namespace may be a level of its own."""
    if not isinstance(node, yaml.MappingNode):
        raise UserError(f"it needs a node's name, `{_TABLE}:` under that, and then the values")
    for name, child in node.value:
        if name.value == _TABLE and key and isinstance(child, yaml.MappingNode):
            yield key, child
        else:
            yield from _tables(f"{key}/{str(name.value).strip('/')}", child)


def _named(key: str, namespace: str) -> list[str]:
    where, _, name = key.rpartition("/")
    if name not in NODE_SETTINGS and (near := get_close_matches(name, NODE_SETTINGS, 1, 0.85)):
        raise UserError(f"there is no node {name}: did you mean {near[0]}?")
    if where and not fnmatchcase(f"/{namespace.strip('/')}", where):
        return []
    return [node for node in NODE_SETTINGS if fnmatchcase(node, name)]


def _having(name: str, nodes: list[str]) -> list[str]:
    if having := [node for node in nodes if name in defaults(node)]:
        return having
    near = get_close_matches(name, {known for node in nodes for known in defaults(node)}, 1)
    hint = f": did you mean {near[0]}?" if near else ""
    raise UserError(f"{name} is no parameter of {nodes[0] if len(nodes) == 1 else 'a node'}{hint}")


def _value(node: str, name: str, value: yaml.Node) -> str | bool | int | float:
    if not isinstance(value, yaml.ScalarNode):
        raise UserError(f"{name} takes a single value")
    if isinstance(defaults(node)[name], bool):
        if (truth := yaml.SafeLoader.bool_values.get(value.value.lower())) is None:
            raise UserError(f"{name} is true or false")
        return bool(truth)
    checked: str | int | float = getattr(build(settings_of(node), {name: value.value}), name)
    return checked
