"""A damaged file is read or refused with a message, and never crashes the reader."""

import random
from contextlib import suppress

import pytest
from annotation_files import eaf, naming_table, textgrid
from talk import TABLE

from pactref_ros.bags.contents import FORMAT, About
from pactref_ros.bags.reader import Bag
from pactref_ros.bags.writer import BagWriter
from pactref_ros.corpus.annotations import read_annotations
from pactref_ros.corpus.table import read_table
from pactref_ros.errors import UserError
from pactref_ros.records import Utterance

TIERS = {"A": [(1, 2, 'nimm (das + das) <ref id="X"> {F äh} rote "Kreuz" </ref>'), (3, 4.5, "ja")]}
SPLINTERS = [b"", b"\n", b'"', b"<", b"-1", b"1e999", b"nan", b"\x00", b"\xff", b",", b"9" * 30]


def bag(folder, storage, suffix):
    with BagWriter(folder / "whole", About(FORMAT), storage) as writer:
        for record in (TABLE, Utterance("the red cross"), Utterance("yes")):
            writer.record(1.0, record)
    return (folder / "whole" / f"whole.{suffix}").read_bytes()


def annotations(path):
    return read_annotations(path, (), ()).said


FORMATS = {
    "eaf": (lambda _: eaf(TIERS).encode(), annotations),
    "TextGrid": (lambda _: textgrid(TIERS).encode(), annotations),
    "csv": (lambda _: naming_table(rounds=1).encode(), lambda path: read_table(path, {}).said),
    "mcap": (lambda folder: bag(folder, "mcap", "mcap"), lambda path: list(Bag(path))),
    "db3": (lambda folder: bag(folder, "sqlite3", "db3"), lambda path: list(Bag(path))),
}


@pytest.mark.parametrize("rounds", [300, pytest.param(10_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("suffix", FORMATS)
def test_mutations(tmp_path, suffix, rounds):
    make, read = FORMATS[suffix]
    whole, path, dice = make(tmp_path), tmp_path / f"file.{suffix}", random.Random(suffix)
    path.write_bytes(whole)
    assert read(path)
    # SQLite's pages are mostly empty.
    places = [at for at in range(len(whole)) if any(whole[at : at + 4])]
    for _ in range(rounds):
        data = bytearray(whole)
        for at in dice.sample(places, dice.randint(1, 3)):
            splinter = dice.choice([*SPLINTERS, dice.randbytes(1)])
            data[at : at + dice.choice([len(splinter), len(splinter), 0, 5])] = splinter
        path.write_bytes(data)
        with suppress(UserError):
            read(path)
