"""Repairs that swap one word for its opposite: "the left, uh, right cross".

Networks see only word classes, and cannot tell these from "the top, uh, left cross".
"""

from collections.abc import Sequence

from pactref_ros.language.lexicon import ARTICLES, TELLING, UNKNOWN, Cue, Lexicon, bits
from pactref_ros.language.repairs import REACH_BACK, REACH_ON
from pactref_ros.language.words import fold

_LONGEST = 4  # words of a reparandum
_NAMING = TELLING | UNKNOWN
_NUMBER = bits("number")  # "one" stands in for a noun, and is none itself
_NEGATION = bits("negation")
_JOINING = bits("conjunction")
_LEADING_ON = bits("preposition", "fused")
_COLOUR = bits("colour")
_SHAPE = bits("shape", "letter")
_NARROWING = _SHAPE | bits("quality")  # "the other green one" need not be of the same shape


def swapped(words: Sequence[str], cues: Sequence[Cue], onset: int, lexicon: Lexicon) -> range:
    """The reparandum, if the repair at `onset` is its copy up to an opposite word."""
    if not onset or cues[onset]:
        return range(0)
    if not cues[onset - 1]:  # without a pause, only "a the"
        doubled = lexicon.opposed(words[onset - 1], words[onset])
        return range(onset - bool(doubled and lexicon.classes(words[onset]) & ARTICLES), onset)
    end, earliest = onset, max(0, onset - REACH_BACK + _LONGEST + 1)
    while end > earliest and cues[end - 1]:
        end -= 1
    if not end or cues[end - 1]:
        return range(0)
    listed = any(lexicon.classes(word) & _JOINING for word in words[end:onset])
    if Cue.CORRECTION not in cues[end:onset] and (listed or Cue.FILLER not in cues[end:onset]):
        return range(0)
    new = _repair(words, cues, onset)
    for start in range(end - 1, max(end - _LONGEST, 0) - 1, -1):
        old = words[start:end]
        same = next(
            (n for n, pair in enumerate(zip(old, new, strict=False)) if len({*pair}) > 1), -1
        )
        if same < 0 or not lexicon.opposed(old[same], new[same]):
            continue
        rest = list(old[same + 1 :])
        copied = rest == new[same + 1 : len(old)]
        named = same and all(lexicon.classes(word) & _NAMING for word in rest)
        negated = same and start and lexicon.classes(words[start - 1]) & _NEGATION
        if (copied or named) and not negated:
            return range(start, end)
    return range(0)


def still_meant(
    words: Sequence[str], cues: Sequence[Cue], given_up: range, onset: int, lexicon: Lexicon
) -> set[int]:
    """After "the right cross, no, the left one", it is still "the cross"."""
    if Cue.CORRECTION in cues[onset : onset + REACH_ON]:
        return set()  # the repair may be given up in its turn
    new = _repair(words, cues, onset)
    opposites = [
        (n, m) for m, w in enumerate(new) for n in given_up if lexicon.opposed(words[n], w)
    ]
    opposites = [(n, m) for n, m in opposites if not lexicon.classes(words[n]) & ARTICLES]
    if not opposites or any(_names(word, lexicon) for word in new[: opposites[0][1] + 2]):
        return set()
    kept: set[int] = set()
    for n in given_up:
        classes = lexicon.classes(words[n])
        if kept and (classes & _LEADING_ON or n > max(kept) + _LONGEST):
            break
        if (classes & ARTICLES and not kept) or (kept and _names(words[n], lexicon)):
            kept.add(n)
    kept -= {n for n, _ in opposites}
    return kept if len(kept) > 1 else set()


def with_noun(given_up: Sequence[str], repair: Sequence[str], lexicon: Lexicon) -> list[str] | None:
    """After "the red cross", the repair "the blue one" may be short for "the blue cross"."""
    old = [lexicon.classes(fold(word)) for word in given_up]
    new = [lexicon.classes(fold(word)) for word in repair[: 2 * _LONGEST]]
    noun = next((n for n in range(1, len(old)) if old[n] & _SHAPE and old[n - 1] & _COLOUR), None)
    colour = next((n for n, classes in enumerate(new[:_LONGEST]) if classes & _COLOUR), None)
    if noun is None or colour is None or any(kind & _NARROWING for kind in new[:colour]):
        return None
    following = new[colour + 1] if colour + 1 < len(new) else 0
    if following & _NAMING and not following & _NUMBER:
        return None
    return [
        *repair[: colour + 1],
        given_up[noun],
        *repair[colour + 1 + bool(following & _NUMBER) :],
    ]


def _repair(words: Sequence[str], cues: Sequence[Cue], onset: int) -> list[str]:
    ahead = range(onset, min(len(words), onset + REACH_ON))
    return [words[n] for n in ahead if cues[n] != Cue.FILLER]


def _names(word: str, lexicon: Lexicon) -> bool:
    classes = lexicon.classes(word)
    return bool(classes & _NAMING and not classes & _NUMBER)
