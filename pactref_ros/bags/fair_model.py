"""Finds a replay a model that has not seen the bag's dialogue."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from pactref_ros.bags.reader import Bag
from pactref_ros.dialogue.settings import DialogueSettings
from pactref_ros.errors import UserError
from pactref_ros.graph import NodeSpec, SharedSettings, replay_graph
from pactref_ros.resolver.model import Model

_log = logging.getLogger(__name__)


@contextmanager
def fair_graph(bag: Bag, graph: SharedSettings, corpus: Sequence[Path]) -> Iterator[list[NodeSpec]]:
    """The replay's nodes. With a `corpus`, their model is trained now and lasts for the block."""
    if corpus and graph.model:
        raise UserError("give --model or --corpus, not both")
    specs = replay_graph(graph, bag.recorded_settings())
    resolver = next(spec for spec in specs if spec.name == "resolver").settings(DialogueSettings)
    if not corpus:
        if bag.dialogue in Model.load(resolver.model).dialogues:
            raise UserError(how_to_train(bag.dialogue))
        yield specs
        return
    with TemporaryDirectory() as folder:
        _trained_without(bag.dialogue, corpus, resolver).save(Path(folder))
        yield replay_graph(replace(graph, model=folder), bag.recorded_settings())


def how_to_train(dialogue: str) -> str:
    return (
        f"the model was trained on {dialogue}. Run `pactref train ROOT --exclude {dialogue} "
        "-o DIR` and give `--model DIR`, or let `pactref replay --corpus ROOT` do both"
    )


def _trained_without(dialogue: str, corpus: Sequence[Path], resolver: DialogueSettings) -> Model:
    # These are slow to import, and most replays need neither.
    from pactref_ros.corpus.sources import OwnFiles, read_sources
    from pactref_ros.resolver.model_training import train_model

    others = [d for d in read_sources(corpus, OwnFiles(resolver.lang)) if d.id != dialogue]
    _log.info("training a model without %s", dialogue)
    methods = [] if resolver.method == "default" else [resolver.method]
    return train_model(others, *methods, lang=resolver.lang)
