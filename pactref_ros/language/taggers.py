"""The two trained networks, and how they are stored: plain arrays in one file."""

import zlib
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from pactref_ros.errors import UserError
from pactref_ros.language.disfluency import DisfluencyFilter
from pactref_ros.language.formation import vocabulary
from pactref_ros.language.lexicon import Lexicon, WordsForm, lexicon_of
from pactref_ros.language.mentions import MentionFinder, Span
from pactref_ros.language.network import Network

__all__ = ["DisfluencyFilter", "MentionFinder", "Span", "Taggers"]

FORMAT = 1
SHIPPED = Path(__file__).parents[1] / "models" / "default" / "language"
_FILE = "taggers.npz"
_WEIGHTS = [field.name for field in fields(Network) if field.name != "features"]


@dataclass(frozen=True, eq=False)
class Taggers:
    repairs: Network
    mentions: Network

    def disfluency_filter(self, lang: str) -> DisfluencyFilter:
        return DisfluencyFilter(self.repairs, lexicon_of(lang))

    def mention_finder(self, lang: str) -> MentionFinder:
        return MentionFinder(self.mentions, lexicon_of(lang), vocabulary(lang).frequency)

    def save(self, folder: Path) -> None:
        arrays: dict[str, Any] = {"format": FORMAT}
        for part, network in (("repairs", self.repairs), ("mentions", self.mentions)):
            arrays[f"{part}.features"] = network.features
            arrays.update({f"{part}.{n}": getattr(network, n).astype("f2") for n in _WEIGHTS})
        Path(folder).mkdir(parents=True, exist_ok=True)
        np.savez_compressed(Path(folder, _FILE), **arrays)

    @staticmethod
    def load(folder: Path) -> "Taggers":
        path = Path(folder, _FILE)
        if not path.is_file():
            raise UserError(f"{path} is missing: `pactref train` makes a model")
        try:
            with path.open("rb") as file, np.load(file) as arrays:
                if (version := int(arrays["format"])) != FORMAT:
                    raise UserError(
                        f"{path} has format {version}, and this version reads format {FORMAT}: "
                        "update pactref_ros, or train the model again"
                    )
                repairs, mentions = (
                    Network(
                        arrays[f"{part}.features"],
                        *(arrays[f"{part}.{name}"].astype("f") for name in _WEIGHTS),
                    )
                    for part in ("repairs", "mentions")
                )
            # Arrays of the wrong shape should fail here, and not at the first word.
            DisfluencyFilter(repairs, Lexicon(WordsForm())).tag(["1", "1"])
            MentionFinder(mentions, Lexicon(WordsForm())).find(["1"])
        except (BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError):
            raise UserError(f"{path} is damaged: train the model again") from None
        return Taggers(repairs, mentions)

    @staticmethod
    @cache
    def shipped() -> "Taggers":
        return Taggers.load(SHIPPED)

    @staticmethod
    def of_model(folder: str) -> "Taggers":
        """Those in a model's folder, without reading its other parts; if none, those that ship."""
        return Taggers.load(Path(folder).expanduser() / SHIPPED.name if folder else SHIPPED)
