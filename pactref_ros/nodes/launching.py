"""Turns the graph's description into the actions of `ros2 launch`."""

from collections.abc import Callable, Sequence
from typing import Any

from launch.actions import DeclareLaunchArgument, LogInfo, OpaqueFunction
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import LaunchContext, LaunchDescription
from pactref_ros.graph import BAD_SETUP, RESTART_DELAY, NodeSpec, SharedSettings
from pactref_ros.parameter_files import NODE_SETTINGS, defaults
from pactref_ros.settings import S, build, describe

PACKAGE = "pactref_ros"


def description(group: type[S], actions: Callable[[S], Sequence[Any]]) -> LaunchDescription:
    """One launch argument for each setting, checked before anything starts."""

    def start(context: LaunchContext) -> Sequence[Any]:
        given = context.launch_configurations
        settings = build(group, {name: given[name] for name in group.__struct_fields__})
        return [*_misplaced(context.argv, group.__struct_fields__), *actions(settings)]

    arguments = [
        DeclareLaunchArgument(
            setting.name,
            default_value=_as_typed(setting.default),
            description=setting.description,
            choices=list(setting.choices) or None,
        )
        for setting in describe(group)
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=start)])


def nodes(specs: Sequence[NodeSpec], graph: SharedSettings) -> list[Node]:
    actions = [_node(spec, graph.namespace) for spec in specs]
    if graph.rqt:
        # rqt caches its list of plugins, and so would not know a new one.
        plugin = ["--force-discover", "--standalone", "pactref_ros.gui.plugin.PactrefPlugin"]
        actions.append(
            Node(
                package="rqt_gui", executable="rqt_gui", namespace=graph.namespace, arguments=plugin
            )
        )
    return actions


def _misplaced(argv: Sequence[str], arguments: Sequence[str]) -> list[LogInfo]:
    """No error, because they may be meant for a launch file that includes ours."""
    others = {word.partition(":=")[0] for word in argv}.difference(arguments)
    return [
        LogInfo(msg=f"{name} is ignored here: set it for the {node} node in a file, params:=FILE")
        for node in NODE_SETTINGS
        for name in sorted(others.intersection(defaults(node)))
    ]


def _node(spec: NodeSpec, namespace: str) -> Node:
    # Without its type, a text such as "007" would be read as a number.
    values = {k: ParameterValue(v, value_type=type(v)) for k, v in spec.parameters.items()}
    return Node(
        package=PACKAGE,
        executable=f"{spec.name}_node",
        name=spec.name,
        namespace=namespace,
        parameters=[values] if values else [],
        output="screen",
        respawn=True,
        respawn_delay=RESTART_DELAY,
        on_exit=_fail_on_bad_setup,
    )


def _fail_on_bad_setup(event: Any, context: LaunchContext) -> None:
    # Left alone, `ros2 launch` would carry on without the node, and end with status 0.
    if event.returncode == BAD_SETUP and not context.is_shutdown:
        raise RuntimeError(f"{event.process_name} could not start: see its message above")


def _as_typed(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
