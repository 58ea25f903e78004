"""Plays `bag:=BAG` through the filter and the resolver, prints its score, and ends."""

from pathlib import Path
from typing import Any

from launch.actions import ExecuteProcess, Shutdown
from launch_ros.substitutions import ExecutableInPackage

from launch import LaunchContext, LaunchDescription
from pactref_ros.bags.reader import Bag
from pactref_ros.bags.settings import ReplaySettings
from pactref_ros.errors import UserError
from pactref_ros.graph import replay_graph
from pactref_ros.nodes import launching


def _actions(replay: ReplaySettings) -> list[object]:
    if not replay.bag:
        raise UserError("say which bag to play: bag:=BAG")
    bag = Bag(Path(replay.bag).expanduser())

    def finished(event: Any, context: LaunchContext) -> list[object]:
        if event.returncode and not context.is_shutdown:
            raise RuntimeError("the replay failed: see its message above")
        return [] if replay.rqt else [Shutdown(reason="the bag has ended")]

    player = ExecuteProcess(
        name="player",
        cmd=[
            ExecutableInPackage("pactref", launching.PACKAGE),
            *("replay", "--attach", "--json", f"--rate={replay.rate}"),
            "--rqt" if replay.rqt else "--no-rqt",
            *(f"--namespace={replay.namespace}", f"--params={replay.params}", "--", str(bag.path)),
        ],
        output="screen",
        on_exit=finished,
    )
    specs = replay_graph(replay, bag.recorded_settings())
    return [*launching.nodes(specs, replay), player]


def generate_launch_description() -> LaunchDescription:
    return launching.description(ReplaySettings, _actions)
