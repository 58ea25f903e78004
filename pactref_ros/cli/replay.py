"""`pactref replay`: plays a bag through the real nodes, and scores their choices."""

from __future__ import annotations

import argparse
import json
import logging
import time
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pactref_ros import records
from pactref_ros.bags.fair_model import fair_graph, how_to_train
from pactref_ros.bags.playlist import playlist
from pactref_ros.bags.reader import Bag, Item
from pactref_ros.bags.score import Score
from pactref_ros.bags.settings import ReplaySettings
from pactref_ros.dialogue.report import State
from pactref_ros.errors import UserError
from pactref_ros.graph import replay_detector
from pactref_ros.nodes.launcher import Processes, private_domain, require_ros
from pactref_ros.settings import add_options, from_options
from pactref_ros.speech.settings import TOPIC, AsrSettings

if TYPE_CHECKING:
    from pactref_ros.nodes.client import Client

_log = logging.getLogger(__name__)

_SILENCE = 120.0  # seconds without a choice after which another's playback counts as over


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bag", help="a bag's folder, or a bare .db3 or .mcap file")
    shared = ("model", "method", "lang", "params", "namespace", "rqt")
    add_options(parser, ReplaySettings, only=("rate", *shared))
    add_options(parser, AsrSettings, only=("speech_model", "audio_rate", "vocabulary", "echo"))
    parser.add_argument("--json", action="store_true", help="print the figures as one JSON line")
    parser.add_argument(
        "--choices", type=Path, help="write each utterance's resolution to this file"
    )
    parser.add_argument(
        "--corpus",
        type=Path,
        action="append",
        default=[],
        metavar="ROOT",
        help="first train a model on this, without the bag's dialogue",
    )
    parser.add_argument(
        "--topic",
        action="append",
        default=[],
        metavar="OURS=YOURS",
        help="the bag's own name for a topic, such as text=/asr/result",
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--attach", action="store_true", help="play into nodes that already run")
    mode.add_argument(
        "--listen", action="store_true", help="only score: someone else plays the bag"
    )


def run(options: argparse.Namespace) -> None:
    require_ros()
    from pactref_ros.nodes.player import Player

    replay = from_options(options, ReplaySettings)
    topics = {ours: yours for ours, _, yours in (t.partition("=") for t in options.topic)}
    bag = Bag(Path(replay.bag), topics)
    with ExitStack() as stack:
        client = _start_nodes(bag, replay, options, stack)
        score = _score(options.choices, stack)
        player = Player(client, score)
        state = player.resolver_state()
        if replay.rqt:
            player.wait_for_window()
        items = bag if options.listen else _perceived(bag, client, state, options)
        steps = playlist(items, score, other_model=_is_another_model(bag, state))
        began = time.monotonic()
        if options.listen:
            player.listen(steps, _SILENCE)
        else:
            player.play(steps, replay.pace)
        figures = _figures(bag, score, state, time.monotonic() - began)
    print(json.dumps(figures) if options.json else _as_text(figures))


def _start_nodes(
    bag: Bag, replay: ReplaySettings, options: argparse.Namespace, stack: ExitStack
) -> Client:
    """Those that the replay needs and that do not run already. They end with the stack."""
    from pactref_ros.nodes.client import Client
    from pactref_ros.nodes.replay_camera import DETECTED

    specs = []
    if options.attach or options.listen:
        for name in ("model", "method", "lang", "corpus"):
            if getattr(options, name):
                raise UserError(f"--{name} cannot change nodes that already run: leave it out")
    else:
        specs = stack.enter_context(fair_graph(bag, replay, options.corpus))
        stack.enter_context(private_domain())
    processes = stack.enter_context(closing(Processes(replay.namespace)))
    processes.start_graph(specs)
    if specs and replay.rqt:
        processes.open_window()
    if bag.needs_detector and not options.listen:
        processes.start_graph([replay_detector(replay)], "-r", f"scene:={DETECTED}")
    return stack.enter_context(closing(Client(replay.namespace, processes.check)))


def _score(choices: Path | None, stack: ExitStack) -> Score:
    if choices is None:
        return Score()
    choices.touch(mode=0o600)  # it quotes what a person said
    file = stack.enter_context(choices.open("w", encoding="utf-8"))
    return Score(lambda resolution: print(records.dumps(resolution), file=file))


def _perceived(
    bag: Bag, client: Client, state: State, options: argparse.Namespace
) -> Iterable[tuple[float, Item]]:
    """The bag, with words in place of its sound and scenes in place of its frames."""
    from pactref_ros.nodes.replay_camera import detected

    items: Iterable[tuple[float, Item]] = bag
    if bag.has("audio"):
        from pactref_ros.bags.audio import recognised  # needs Vosk

        speech = from_options(options, AsrSettings)
        items = recognised(bag, replace(speech, source=TOPIC, lang=str(state.settings["lang"])))
    return detected(client, items) if bag.needs_detector else items


def _is_another_model(bag: Bag, state: State) -> bool:
    recorded = bag.state
    if recorded is None or (recorded.model, recorded.method) == (state.model, state.method):
        return False
    _log.info("recorded with another model or method: %s, %s", recorded.model, recorded.method)
    return True


def _figures(bag: Bag, score: Score, state: State, seconds: float) -> dict[str, object]:
    scored = score.summary()
    if bag.dialogue in state.trained_on:
        _log.warning("no accuracy: %s", how_to_train(bag.dialogue))
        scored.update({name: None for name in ("correct", "accuracy", "f1") if name in scored})
    return {
        "dialogue": bag.dialogue,
        **scored,
        "method": state.method,
        "model": state.model,
        "rendered": bag.about.rendered,
        "skipped": bag.skipped,
        "cut_short": bag.cut_short,
        "seconds": round(seconds, 2),
    }


def _as_text(figures: dict[str, object]) -> str:
    def shown(value: object) -> object:
        return f"{value:.4g}" if isinstance(value, float) else "-" if value is None else value

    return "\n".join(f"{name.replace('_', ' '):18}{shown(v)}" for name, v in figures.items())
