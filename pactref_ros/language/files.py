"""Finds a language's data file and reads one section of it."""

from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from pactref_ros.errors import UserError

_FOLDER = Path(__file__).parent / "data"

T = TypeVar("T")


def section(lang: str, name: str, form: type[T]) -> T:
    """The table `[name]` of a language's file, checked against `form`."""
    try:
        return msgspec.convert(_tables(lang).get(name, {}), form)
    except msgspec.ValidationError as error:
        raise UserError(f"language {lang}, section [{name}]: {error}") from None


@cache
def _tables(lang: str) -> dict[str, Any]:
    if not (_FOLDER / lang).is_dir():
        raise UserError(f"unknown language {lang!r}: give de, en or the path of a language file")
    text = "\n".join(p.read_text("utf-8-sig") for p in sorted((_FOLDER / lang).glob("*.toml")))
    return msgspec.toml.decode(text, type=dict[str, Any])
