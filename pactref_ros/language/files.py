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
    path = _FOLDER / f"{lang.lower()}.toml" if lang.isalpha() else Path(lang).expanduser()
    if not path.is_file():
        known = ", ".join(sorted(file.stem for file in _FOLDER.glob("*.toml")))
        raise UserError(f"unknown language {lang!r}: give {known} or the path of a language file")
    try:
        return msgspec.toml.decode(path.read_text("utf-8-sig"), type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UserError(f"{lang} is not a language file (TOML, in UTF-8): {error}") from None
