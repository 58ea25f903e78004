"""Reads PhotoBook's referring utterances: the automatic chains, and those labelled by people."""

import gzip
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import msgspec

from pactref_ros.errors import UserError


class Line(msgspec.Struct, frozen=True):
    game: int
    message: int  # position in the game
    speaker: str
    text: str = msgspec.field(name="text_published")
    target: int
    candidates: tuple[int, ...]  # the six images that the speaker saw
    domain: str
    split: str

    @property
    def scored(self) -> bool:
        """People also talk about images that only their partner sees. That is history alone."""
        return self.target in self.candidates


Game = list[Line]  # in the order spoken


@dataclass(frozen=True)
class PhotoBook:
    folder: Path
    train: list[Game]
    val: list[Game]
    test: list[Game]
    gold: list[Game]  # in the domains that have training data

    def lines(self) -> list[Line]:
        return lines_of([*self.train, *self.val, *self.test, *self.gold])


def read_photobook(folder: Path) -> PhotoBook:
    chains, gold = _read(folder / "chains_v2.jsonl.gz"), _read(folder / "gold.jsonl.gz")
    gold_games = {line.game for line in gold}
    domains = {line.domain for line in chains}

    def split(name: str) -> list[Game]:
        return _games(line for line in chains if line.split == name and line.game not in gold_games)

    known = _games(line for line in gold if line.domain in domains)
    return PhotoBook(folder, split("train"), split("val"), split("test"), known)


def lines_of(games: Iterable[Game]) -> list[Line]:
    return [line for game in games for line in game]


def _games(lines: Iterable[Line]) -> list[Game]:
    ordered = sorted(lines, key=lambda line: (line.game, line.message))
    return [list(game) for _, game in groupby(ordered, key=lambda line: line.game)]


def _read(path: Path) -> list[Line]:
    try:
        return msgspec.json.Decoder(Line).decode_lines(gzip.decompress(path.read_bytes()))
    except (OSError, EOFError, zlib.error, msgspec.MsgspecError) as error:
        raise UserError(f"cannot read {path}: {error}") from None
