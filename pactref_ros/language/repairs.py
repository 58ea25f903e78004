"""Lists the stretches of speech that may have been repaired, and describes each in numbers.

A repair has three parts: the reparandum, which is given up; an optional interregnum of editing
terms; and the repair itself, which tends to be a rough copy of the reparandum.

    take [the red] {no} the blue one

Nothing here knows a language: words are compared with each other, and by their classes.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pactref_ros.language.lexicon import UNKNOWN, Cue, Lexicon, bits
from pactref_ros.language.network import Floats, Ints

LONGEST = 8  # words of a reparandum
COMPARED = 6  # words of a repair
REACH_BACK = 13  # words from a repair's onset, fillers included
REACH_ON = 7

_DESCRIPTIVE = bits("colour", "letter", "shape")
_JOINING = bits("conjunction")
_VERBS = bits("auxiliary", "action", "verb", "contraction")
_NEGATION = bits("negation")
_STOP = bits("stop")
_SOCIAL = bits("social")
_ARTICLES = bits("determiner", "indefinite")
_SUBJECTS = bits("person", "pronoun", "contraction")
_LOOSE = bits("adverb", "unknown", "social")  # two of these are seldom alternatives
_LENGTHS = np.arange(1, LONGEST + 1)
_AFTER = np.arange(COMPARED)

Flags = NDArray[np.bool_]


class Candidates(NamedTuple):
    """Indices count all words, fillers too."""

    start: Ints
    last: Ints  # of the reparandum
    onset: Ints  # of the repair
    slots: Ints
    numbers: Floats
    marked: Flags  # by an editing term or a filler
    copied: Flags  # the repair says all of it again
    similar: Flags  # the repair starts as it does, or holds its last word


def describer(lexicon: Lexicon) -> Callable[[str], tuple[int, int, int, int, int]]:
    """For a word: its identity, first letters, their mask, classes, and what it can replace."""

    @lru_cache(maxsize=1 << 14)
    def describe(word: str) -> tuple[int, int, int, int, int]:
        letters = word.encode()[:7]
        kinds = classes = lexicon.classes(word)
        for family in (_ARTICLES, _SUBJECTS, bits("preposition", "fused"), bits("letter", "shape")):
            if classes & family and not (family & _DESCRIPTIVE and classes & ~family):
                kinds |= family
        mask = (1 << 8 * len(letters)) - 1
        return hash(word), int.from_bytes(letters, "little"), mask, classes, kinds & ~_LOOSE

    return describe


def candidates(
    described: Sequence[tuple[int, ...]], cues: Sequence[Cue], places: Ints
) -> Candidates:
    """`places` numbers the words; a jump in it separates utterances."""
    all_cues = np.array(cues, np.int64)
    spoken = np.flatnonzero(all_cues != Cue.FILLER)
    table = np.zeros((7, len(spoken) + LONGEST + 1), np.int64)  # the padding stands for no word
    table[:5, : len(spoken)] = np.array(described, np.int64).reshape(-1, 5)[spoken].T
    table[5, : len(spoken)] = all_cues[spoken]
    table[6] = -(1 << 40)
    table[6, : len(spoken)] = places[spoken]
    start, end, onset = _enumerate(table, len(spoken))
    index = np.append(spoken, -1)
    slots, numbers, allowed, marked, copied, similar = _compare(table, start, end, onset)
    found: list[Any] = [index[start], index[end - 1], index[onset], index[slots], numbers]
    return Candidates._make(column[allowed] for column in (*found, marked, copied, similar))


def _enumerate(table: Ints, count: int) -> tuple[Ints, Ints, Ints]:
    """Short stretches anywhere, and longer ones before a cue or a word like their first."""
    word, _, _, _, kinds, cue, place = table
    end = np.arange(1, max(count, 1))
    plain = np.flatnonzero(cue == 0)
    after_terms = plain[np.searchsorted(plain, end)]
    interregnum = (after_terms > end) & (cue[end - 1] == 0) & (after_terms < count)
    onset = np.concatenate([end, after_terms[interregnum]])[:, None]
    end = np.concatenate([end, end[interregnum]])[:, None]
    start = np.maximum(end - _LENGTHS, -1)
    first = word[start]
    same = first == word[onset]
    likely = (_LENGTHS <= 2) | (place[onset] - place[end - 1] > 1) | same
    likely |= (kinds[start] & kinds[onset] != 0) | (first == word[onset + 1])
    likely &= (place[onset] - place[start] < REACH_BACK) & (same | (cue[onset] == 0))
    rows, columns = np.nonzero(likely)
    return start[rows, columns], end[rows, 0], onset[rows, 0]


def _compare(
    table: Ints, start: Ints, end: Ints, onset: Ints
) -> tuple[Ints, Floats, Flags, Flags, Flags, Flags]:
    cue, place = table[5:]
    length = end - start
    rows = np.arange(len(start))
    inside = length[:, None] >= _LENGTHS
    old = np.where(inside, start[:, None] + (_LENGTHS - 1), -1)
    new = onset[:, None] + _AFTER
    heard = np.abs(place[new] - place[onset, None]) <= REACH_ON
    new = np.where(heard, new, -1)
    before = np.where(place[onset] - place[start - 1] <= REACH_BACK, start - 1, -1)
    old_word, old_letters, old_mask, old_classes, old_kinds, old_cue, _ = table[:, old]
    new_word, new_letters, _, _, new_kinds, _, _ = table[:, new]

    # Each of these is indexed by candidate, word of the reparandum, and word of the repair.
    same = (old_word[:, :, None] == new_word[:, None]) & inside[:, :, None]
    begun = (old_letters[:, :, None] == new_letters[:, None] & old_mask[:, :, None]) & ~same
    begun &= inside[:, :, None]
    alike = old_kinds[:, :, None] & new_kinds[:, None] != 0
    in_step, begun_in_step, alike_in_step = (m.diagonal(0, 1, 2) for m in (same, begun, alike))
    last = length - 1
    facing = np.minimum(last, COMPARED - 1)
    again = same.any(axis=2)
    last_begun = begun[rows, last]
    cut_off = last_begun.any(axis=1)
    matches = in_step.sum(axis=1)
    compared = facing + 1
    repeated = matches == compared
    dropped = inside & ~again
    lost = dropped.sum(axis=1)
    last_classes = old_classes[rows, last]
    classes = np.bitwise_or.reduce(old_classes, axis=1)
    lost_classes = np.bitwise_or.reduce(old_classes * dropped, axis=1)
    terms = np.cumsum(cue == Cue.CORRECTION)
    corrected = terms[onset - 1] > terms[end - 1]
    hedged = (onset > end) & ~corrected
    hesitated = place[onset] - place[end - 1] > onset - end + 1
    copied = lost == (cut_off & ~again[rows, last])
    flags = [
        corrected,
        hedged,
        hesitated,
        repeated,
        copied,
        cut_off,
        before < 0,
        again[rows, last],
        same[rows, last, facing],
        last_begun[rows, facing],
        alike[rows, last, facing],
        alike[rows, last].any(axis=1),
        (old_letters[rows, last] ^ new_letters[rows, facing]) & 0xFF == 0,
        (old_letters[rows, last] ^ new_letters[rows, facing]) & 0xFFFFFF == 0,
        (matches == last) & ~in_step[rows, facing],
        (in_step | alike_in_step | begun_in_step).sum(axis=1) == compared,
        same[:, 1:, 0].any(axis=1),  # a later start fits too
        alike[:, 1:, 0].any(axis=1),
        table[0, before] == old_word[rows, last],  # the whole copy starts earlier
        table[4, before] & old_kinds[rows, last] != 0,
        table[0, before] == new_word[:, 0],
        table[4, before] & new_kinds[:, 0] != 0,
        place[end - 1] - place[start] > last,  # a filler within
        place[onset + 1] - place[onset] == 2,
        old_cue.max(axis=1) == Cue.CORRECTION,
        classes & _JOINING != 0,
        classes & _VERBS != 0,
        lost_classes & _VERBS != 0,
        lost_classes & _DESCRIPTIVE != 0,
        lost_classes & UNKNOWN != 0,
        ~heard[rows, facing],
    ]
    numbers = np.concatenate(
        [
            np.array([*flags, matches / compared, matches / 3, lost / 3, lost / length], "f").T,
            inside[:, 1:6],
            in_step[:, :3],
            begun_in_step[:, :2],
            alike_in_step[:, :3],
            same[:, 0, 1:4],
            same[:, 1, 2:4],
        ],
        axis=1,
    )
    slots = np.array([before, start, old[rows, last - 1], end - 1, onset, new[:, 1]]).T

    # Whatever the network says, these would change what was asked for.
    replaces = (
        (old_classes & _DESCRIPTIVE != 0) & (old_classes & ~_DESCRIPTIVE == 0) & dropped
    ).any(axis=1)
    broken_off = (last_classes == UNKNOWN) | cut_off
    listed = ~corrected & (
        (last_classes & _JOINING != 0) | ~(hesitated | broken_off | (onset > end))
    )
    either = hedged & (table[3, end] & _JOINING != 0)
    negated = table[3, before] & _NEGATION != 0
    reply = (before < 0) & (old_classes[:, 0] & _SOCIAL != 0) & dropped[:, 0] & ~begun[:, 0, 0]
    allowed = ~(replaces & (listed | either | negated)) & ~reply & (lost_classes & _STOP == 0)
    similar = in_step[:, 0] | alike_in_step[:, 0] | cut_off | again[rows, last]
    return slots, numbers, allowed, corrected | hesitated | hedged, copied, similar
