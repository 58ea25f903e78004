"""Reads a closed vocabulary, in the spelling that the speech model has."""

import logging
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path

import msgspec

from pactref_ros.errors import UserError
from pactref_ros.language.files import section

_log = logging.getLogger(__name__)


class _Replies(msgspec.Struct):
    stop_anywhere: list[str] = []
    opening: dict[str, list[str]] = {}


def read_vocabulary(path: str, lang: str, knows: Callable[[str], bool]) -> list[str]:
    """The file's words, and the stop words, which must stay hearable."""
    try:
        text = Path(path).expanduser().read_text("utf-8-sig")
    except UnicodeError:
        raise UserError(f"vocabulary {path}: save it as UTF-8") from None
    # Case folding would turn a sharp s into a spelling that the models lack.
    plain = unicodedata.normalize("NFC", text).lower().replace("\u2019", "'")
    words = list(dict.fromkeys(re.findall(r"\w+(?:'\w+)*", plain)))
    known = list(filter(knows, words))
    if not known:
        raise UserError(f"vocabulary {path}: it has no word that the speech model knows")
    if unknown := [word for word in words if not knows(word)]:
        _log.warning("vocabulary %s: the model cannot hear %s", path, ", ".join(unknown))
    replies = section(lang, "replies", _Replies)
    stops = " ".join([*replies.stop_anywhere, *replies.opening.get("stop", [])]).split()
    return list(dict.fromkeys([*known, *filter(knows, stops)]))
