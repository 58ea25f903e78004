"""Stores networks by name, as plain arrays in one file."""

import zlib
from dataclasses import fields
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from pactref_ros.errors import UserError
from pactref_ros.language.network import Network

FORMAT = 1
_WEIGHTS = [field.name for field in fields(Network) if field.name != "features"]


def save_networks(path: Path, **networks: Network) -> None:
    arrays: dict[str, Any] = {"format": FORMAT}
    for name, network in networks.items():
        arrays[f"{name}.features"] = network.features
        arrays.update({f"{name}.{part}": getattr(network, part).astype("f2") for part in _WEIGHTS})
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(path, **arrays)


def load_networks(path: Path, *names: str) -> list[Network]:
    if not path.is_file():
        raise UserError(f"{path} is missing: `pactref train` makes a model")
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            if (version := int(arrays["format"])) != FORMAT:
                raise UserError(
                    f"{path} has format {version}, and this version reads format {FORMAT}: "
                    "update pactref_ros, or train the model again"
                )
            return [
                Network(
                    arrays[f"{name}.features"],
                    *(arrays[f"{name}.{part}"].astype("f") for part in _WEIGHTS),
                )
                for name in names
            ]
    except (BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError):
        raise damaged(path) from None


def damaged(path: Path) -> UserError:
    return UserError(f"{path} is damaged: train the model again")
