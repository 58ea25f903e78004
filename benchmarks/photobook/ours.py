"""PhotoBook through the product's own resolver. Each photograph is a piece with its own label."""

from collections.abc import Iterable, Iterator
from functools import cache

from benchmarks.photobook.reader import Game
from benchmarks.photobook.scores import LANG
from pactref_ros.corpus.types import Dialogue, Expression, Turn
from pactref_ros.records import Piece, Scene, Utterance
from pactref_ros.resolver import ranker_training
from pactref_ros.resolver.novelty import Weighting
from pactref_ros.resolver.ranker import RankerModel

# A chain has one utterance a round at most, so the discourse would learn that whatever was just
# mentioned is never meant. That is true of the extraction, and false of people.
_ARTEFACT = frozenset({"discourse"})


def train(
    games: Iterable[Game], weighting: Weighting = "rarity", without: Iterable[str] = ()
) -> RankerModel:
    dialogues = [dialogue(game) for game in games]
    return ranker_training.train(dialogues, LANG, _ARTEFACT.union(without), weighting)


def ranks(model: RankerModel, games: Iterable[Game]) -> Iterator[int]:
    """Of each scored line's target; a tie counts against it. Every game has a new partner."""
    for game in games:
        resolver = model.resolver(LANG, None)
        for line in game:
            resolver.see(_scene(line.candidates))
            (reading,) = resolver.read(Utterance(line.text, speaker=line.speaker, mention=True))
            if line.scored:
                right = reading.scores[str(line.target)]
                yield sum(p >= right for p in reading.scores.values())
            resolver.confirm(reading, str(line.target))


@cache
def _scene(candidates: tuple[int, ...]) -> Scene:
    return Scene(tuple(Piece(str(image), shape=f"photo{image}") for image in candidates))


def dialogue(game: Game) -> Dialogue:
    turns = tuple(
        Turn(
            line.speaker,
            start=line.message,
            end=line.message,
            words=(),
            expressions=(Expression(line.text, str(line.target)),),
            scene=_scene(line.candidates),
            text=line.text,
        )
        for line in game
    )
    return Dialogue(f"photobook/{game[0].game}", turns)
