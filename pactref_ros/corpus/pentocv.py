"""PENTO-CV: eight pairs build puzzles from one set of twelve pieces."""

import re
from pathlib import Path

from pactref_ros.corpus.elan import read_elan
from pactref_ros.corpus.markup import parse
from pactref_ros.corpus.scenes import IDEAL_SCENE
from pactref_ros.corpus.types import Dialogue, Interval, Phase, Turn
from pactref_ros.corpus.words import corpus_words
from pactref_ros.errors import UserError
from pactref_ros.records import SHAPES

_PART = re.compile(r"\d+_(\d+)_[sb]")  # half of the session, game, selection or building


def read_pentocv(dialogue_id: str, transcripts: list[Path], frames: Path) -> Dialogue:
    tiers = read_elan(transcripts[0])
    if missing := {"A-utts", "B-utts", "Part"} - tiers.keys():
        raise UserError(f"{transcripts[0]}: no tier named {min(missing)!r}")
    anaphors = corpus_words("de").anaphors
    games = [(part.start, int(m[1])) for part in tiers["Part"] if (m := _PART.match(part.text))]
    turns = []
    skipped = []
    for speaker in "AB":
        acts = tiers.get(f"{speaker}-utts-action-layer", [])
        for utterance in tiers[f"{speaker}-utts"]:
            words, expressions, text, unclosed = parse(utterance.text, SHAPES, anaphors)
            skipped += ["mention that is never closed"] * unclosed
            if words:
                turns.append(
                    Turn(
                        speaker=speaker,
                        start=utterance.start,
                        end=utterance.end,
                        words=words,
                        expressions=expressions,
                        scene=IDEAL_SCENE,
                        text=text,
                        phase=_phase(utterance, tiers["Part"]),
                        game=max((n for start, n in games if start < utterance.end), default=0),
                        acts=_acts(utterance, acts),
                    )
                )
    turns.sort(key=lambda turn: turn.end)
    return Dialogue(dialogue_id, tuple(turns), frames if frames.is_dir() else None, tuple(skipped))


def _phase(utterance: Interval, parts: list[Interval]) -> Phase:
    label = next((part.text for part in reversed(parts) if part.overlap(utterance) > 0), "")
    return "selection" if label.endswith("_s") else "building" if label.endswith("_b") else "other"


def _acts(utterance: Interval, acts: list[Interval]) -> tuple[str, ...]:
    start, end = utterance.start, utterance.end
    return tuple(
        act.text
        for act in acts
        if act.start < end and start < act.end and act.text
        if start <= act.middle <= end or act.start <= utterance.middle <= act.end
    )
