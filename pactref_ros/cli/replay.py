import argparse
import json
import logging
import tempfile
import time
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from pactref_ros import records
from pactref_ros.bags.playlist import playlist
from pactref_ros.bags.reader import Bag, Item
from pactref_ros.bags.score import Score
from pactref_ros.bags.settings import ReplaySettings
from pactref_ros.errors import UserError
from pactref_ros.graph import SharedSettings, replay_detector, replay_graph
from pactref_ros.nodes.launcher import Processes, private_domain, require_ros
from pactref_ros.resolver.model import Model
from pactref_ros.settings import add_options, from_options
from pactref_ros.speech.settings import TOPIC, AsrSettings

_log = logging.getLogger(__name__)

_SILENCE = 120.0  # seconds without a choice after which another's playback counts as over


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bag", help="a bag's folder, or a bare .db3 or .mcap file")
    add_options(parser, ReplaySettings, only=("rate",))
    add_options(
        parser, SharedSettings, only=("model", "method", "lang", "params", "namespace", "rqt")
    )
    add_options(parser, AsrSettings, only=("speech_model", "audio_rate"))
    parser.add_argument("--json", action="store_true", help="print the figures as one JSON line")
    parser.add_argument(
        "--choices", type=Path, help="write each utterance's resolution to this file"
    )
    parser.add_argument(
        "--corpus", type=Path, metavar="ROOT", help="first train a model without the bag's dialogue"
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
    bag = Bag(
        Path(options.bag),
        {ours: yours for ours, _, yours in (t.partition("=") for t in options.topic)},
    )
    with ExitStack() as stack:
        score = Score()
        if options.choices:
            file = stack.enter_context(options.choices.open("w", encoding="utf-8"))
            score = Score(lambda resolution: print(records.dumps(resolution), file=file))
        figures = _replay(bag, score, options, stack)
    if options.json:
        print(json.dumps(figures))
    else:
        for name, value in figures.items():
            shown = f"{value:.4g}" if isinstance(value, float) else value
            print(f"{name.replace('_', ' '):18}{'-' if value is None else shown}")


def _replay(
    bag: Bag, score: Score, options: argparse.Namespace, stack: ExitStack
) -> dict[str, Any]:
    from pactref_ros.nodes.client import Client
    from pactref_ros.nodes.player import Player
    from pactref_ros.nodes.replay_camera import DETECTED, detected

    graph = from_options(options, SharedSettings)
    processes = Processes(graph.namespace)
    if not (options.attach or options.listen):
        specs = replay_graph(
            _fair_graph(bag, graph, options.corpus, stack), bag.recorded_settings()
        )
        stack.enter_context(private_domain())
        stack.enter_context(closing(processes)).start_graph(specs)
        if graph.rqt:
            processes.open_window()
    if bag.needs_detector and not options.listen:
        stack.enter_context(closing(processes))
        processes.start_graph([replay_detector(graph)], "-r", f"scene:={DETECTED}")
    client = stack.enter_context(closing(Client(graph.namespace, processes.check)))
    player = Player(client, score)
    state = player.resolver_state()
    if graph.rqt:
        player.wait_for_window()
    other = bag.state is not None and (bag.state.model, bag.state.method) != (
        state.model,
        state.method,
    )
    items: Iterable[tuple[float, Item]] = bag
    if bag.has("audio"):
        from pactref_ros.bags.audio import recognised

        lang = str(state.settings["lang"])
        speech = AsrSettings(
            source=TOPIC,
            lang=lang,
            speech_model=options.speech_model,
            audio_rate=options.audio_rate,
        )
        items = recognised(items, speech)
    if bag.needs_detector and not options.listen:
        items = detected(client, items)
    steps = playlist(items, score, other_model=other)
    began = time.monotonic()
    if options.listen:
        player.listen(steps, _SILENCE)
    else:
        player.play(steps, from_options(options, ReplaySettings).pace)
    figures: dict[str, Any] = {"dialogue": bag.dialogue, **score.summary()}
    if bag.dialogue in state.trained_on:
        _log.warning("no accuracy: %s", _how_to_train(bag.dialogue))
        figures.update({name: None for name in ("correct", "accuracy", "f1") if name in figures})
    return figures | {
        "method": state.method,
        "model": state.model,
        "rendered": bag.about.rendered,
        "skipped": bag.skipped,
        "cut_short": bag.cut_short,
        "seconds": round(time.monotonic() - began, 2),
    }


def _fair_graph(
    bag: Bag, graph: SharedSettings, corpus: Path | None, stack: ExitStack
) -> SharedSettings:
    """With a model that has not seen its dialogue."""
    dialogue = bag.dialogue
    if corpus and graph.model:
        raise UserError("give --model or --corpus, not both")
    if corpus:
        from pactref_ros.corpus.pentoref import read_corpus
        from pactref_ros.resolver.model_training import train_model

        _log.info("training a model without %s", dialogue)
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        others = [other for other in read_corpus(corpus) if other.id != dialogue]
        train_model(others, graph.method or "ranker").save(Path(folder))
        return replace(graph, model=folder)
    if dialogue in Model.load(graph.model).dialogues:
        raise UserError(_how_to_train(dialogue))
    return graph


def _how_to_train(dialogue: str) -> str:
    return (
        f"the model was trained on {dialogue}. Run `pactref train ROOT --exclude {dialogue} "
        "-o DIR` and give `--model DIR`, or let `pactref replay --corpus ROOT` do both"
    )
