"""TAKE and TAKE-CV: in each episode, one speaker describes one piece of a new scene."""

from pathlib import Path

from pactref_ros.corpus.markup import parse
from pactref_ros.corpus.scenes import read_scene
from pactref_ros.corpus.textgrid import read_textgrid
from pactref_ros.corpus.types import Dialogue, Expression, Interval, Token, Turn
from pactref_ros.errors import UserError

_DESCRIBING = "INSTRUCT"  # later talk gives the answer away


def read_take(dialogue_id: str, transcripts: list[Path], scenes: Path) -> Dialogue:
    """A speaker's sessions follow each other on one clock."""
    turns: list[Turn] = []
    skipped = []
    for path in transcripts:
        tiers = read_textgrid(path)
        if missing := {"A-utts", "A-dialogue-acts", "Episode"} - tiers.keys():
            raise UserError(f"{path}: no tier named {min(missing)!r}")
        acts = [act for act in tiers["A-dialogue-acts"] if act.text == _DESCRIBING]
        descriptions = [
            utterance
            for utterance in tiers["A-utts"]
            if utterance.text and any(act.start <= utterance.middle <= act.end for act in acts)
        ]
        offset = turns[-1].end if turns else 0.0
        for episode in tiers["Episode"]:
            if episode.text:
                said = [u for u in descriptions if episode.start <= u.middle < episode.end]
                turn = _episode(said, scenes, f"{path.stem}_{episode.text}", len(turns), offset)
                if isinstance(turn, Turn):
                    turns.append(turn)
                else:
                    skipped.append(turn)
    return Dialogue(dialogue_id, tuple(turns), skipped=tuple(skipped))


def _episode(said: list[Interval], folder: Path, name: str, game: int, offset: float) -> Turn | str:
    """The episode's turn, or the reason why it has none."""
    scene_file, answer_file = folder / f"{name}.xml", folder / f"{name}-final-selected.txt"
    parts = [parse(utterance.text) for utterance in said]
    text = " ".join(part.text for part in parts if part.text)
    if not text:
        return "episode without a description"
    if not (scene_file.is_file() and answer_file.is_file()):
        return "episode without its scene or answer file"
    scene, answer = read_scene(scene_file), answer_file.read_text("utf-8", "replace").strip()
    if all(piece.id != answer for piece in scene.pieces):
        return "episode whose answer is not in the scene"
    words = tuple(Token(w.text, w.tag, 0, w.label) for part in parts for w in part.words)
    return Turn(
        speaker="A",
        start=said[0].start + offset,
        end=said[-1].end + offset,
        words=words,
        expressions=(Expression(text, answer, span=(0, len(words))),),
        scene=scene,
        text=text,
        game=game,
        acts=(_DESCRIBING,),
    )
