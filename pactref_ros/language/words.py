"""Turns typed or recognised text into the same plain words."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_APOSTROPHE = re.compile("[\u2018\u2019\u02bc\u00b4`]")
_INVISIBLE = re.compile("[\u00ad\u200c\u200d\u2060\ufeff]")  # soft hyphen, joiners, byte-order mark
_BLOCK = 256  # letters
_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "'": None})

_Words = tuple[str, ...]


def tokenize(text: str) -> list[str]:
    """Lower-case words as a recogniser writes them: no punctuation, and no hyphens."""
    return list(_words_of(text)[0])


def fold_phrase(text: str) -> _Words:
    """The same words, each folded."""
    return _words_of(text)[1]


@lru_cache(maxsize=8)
def _words_of(text: str) -> tuple[_Words, _Words]:
    """Cached, since replies, places and mentions are all looked for in the same text."""
    cut = max(text.rfind(" ", 0, len(text) // _BLOCK * _BLOCK), 0)
    (words, folded), (last_words, last_folded) = _settled(text[:cut]), _split(text[cut:])
    return words + last_words, folded + last_folded


def _split(text: str) -> tuple[_Words, _Words]:
    words = tuple(chain.from_iterable(map(_words_in, text.split())))
    return words, tuple(map(fold, words))


_settled = lru_cache(maxsize=16)(_split)  # a long partial begins as the one before it did


@lru_cache(maxsize=1 << 15)
def _words_in(chunk: str) -> _Words:
    """Cached, since every partial repeats the words of the one before it."""
    plain = _INVISIBLE.sub("", _APOSTROPHE.sub("'", chunk))
    return tuple(_WORD.findall(unicodedata.normalize("NFKC", plain).lower()))


@lru_cache(maxsize=1 << 15)
def fold(word: str) -> str:
    """One spelling for comparing, whichever keyboard wrote the umlauts, accents and sharp s."""
    spelled = unicodedata.normalize("NFKC", word).casefold().translate(_DIGRAPHS)
    letters = unicodedata.normalize("NFD", spelled)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
