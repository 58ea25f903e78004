"""How common words and phrases are outside the dialogue."""

import gzip
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgspec

from pactref_ros.errors import UserError
from pactref_ros.language.words import fold

_YEARLY = re.compile(r"\d+,(\d+),\d+")  # the 2020 release's "year,matches,books"


@cache
def word_frequencies(code: str) -> dict[str, float]:
    """Share of all running words, by folded word, for those above one in a million.

    It reads wordfreq's documented file directly: importing the package alone takes five times
    as long, and the first answer waits for this.
    """
    package = find_spec("wordfreq")
    if package is None or package.origin is None:
        raise UserError("wordfreq is not installed: `pip install wordfreq`")
    path = Path(package.origin).parent / "data" / f"small_{code}.msgpack.gz"
    if not path.is_file():
        raise UserError(f"wordfreq has no list for {code!r}: see `frequencies` under [novelty]")
    header, *by_centibel = msgspec.msgpack.decode(gzip.decompress(path.read_bytes()))
    if header != {"format": "cB", "version": 1}:
        raise UserError(f"{path} has an unknown format: install wordfreq 3")
    frequencies: dict[str, float] = {}
    for centibels, words in reversed(list(enumerate(by_centibel))):
        folded = [word if word.isascii() and word.isalpha() else _fold(word) for word in words]
        frequencies.update(dict.fromkeys(folded, 10 ** (-centibels / 100)))
    return frequencies


_fold = fold.__wrapped__  # a whole dictionary would only flush the cache of spoken words


class NgramCounts:
    """Google Books counts, summed over years and letter case."""

    def __init__(self, source: Path) -> None:
        self._counts: Counter[str] = Counter()
        for path in sorted(source.iterdir()) if source.is_dir() else [source]:
            if not path.name.startswith("."):
                self._add(path)
        if not self._counts:
            raise UserError(f"{source} holds no n-gram counts")

    def count(self, words: Sequence[str], tags: Sequence[str]) -> int:
        """With its parts of speech ("cat_NOUN lady_NOUN") where the files have them."""
        tagged = " ".join(f"{word}_{tag}" for word, tag in zip(words, tags, strict=True))
        return self._counts[fold(tagged)] or self._counts[fold(" ".join(words))]

    def _add(self, path: Path) -> None:
        opener = gzip.open if path.suffix == ".gz" else open
        try:
            with opener(path, "rt", encoding="utf-8-sig") as lines:
                for number, line in enumerate(lines, 1):
                    if line.strip():
                        ngram, *fields = line.strip().split("\t")
                        self._counts[_fold(" ".join(ngram.split()))] += _matches(
                            fields, f"{path}, line {number}"
                        )
        except (OSError, EOFError, zlib.error, UnicodeError) as error:
            raise UserError(f"cannot read n-gram counts from {path} as UTF-8: {error}") from None


def _matches(fields: Sequence[str], where: str) -> int:
    fields = [field.strip() for field in fields]
    if len(fields) in (1, 3) and all(field.isdecimal() for field in fields):
        return int(fields[len(fields) // 2])  # a total, or the 2012 release's year, matches, books
    years = [found for field in fields if (found := _YEARLY.fullmatch(field))]
    if not fields or len(years) < len(fields):
        raise UserError(f"{where}: expected an n-gram, a tab, and its count or Google Books' years")
    return sum(int(year[1]) for year in years)
