"""Lists the stretches of speech that may have been repaired, and describes each in numbers.

A repair has three parts: the reparandum, which is given up; an optional interregnum of editing
terms; and the repair itself, which tends to be a rough copy of the reparandum.

    take [the red] {no} the blue one

Nothing here knows a language: words are compared with each other, and by their classes.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pactref_ros.language.lexicon import ARTICLES, TELLING, UNKNOWN, Cue, Lexicon, bits
from pactref_ros.language.network import Flags, Floats, Ints

LONGEST = 8  # words of a reparandum
COMPARED = 6  # words of a repair
REACH_BACK = 13  # words from a repair's onset, fillers included
REACH_ON = 7

_COLOUR = bits("colour")
_DEFINITE = bits("determiner")
_NOMINAL = bits("letter", "quality")
_LETTER = bits("letter")
_PIECE = bits("piece")
_PLACE = bits("place")
_JOINING = bits("conjunction")
_NEGATION = bits("negation")
_FUSED = bits("fused")
_GRADED = bits("quality", "adjective", "unknown")
_STOP = bits("stop")
_CONTRACTION = bits("contraction")
_SOCIAL = bits("social")
_DESCRIPTIVE = bits("colour", "letter", "shape")
_LOOKS = bits("colour", "shape")
_VERBS = bits("auxiliary", "action", "verb", "contraction")
_BEFORE_NOUN = bits("determiner", "colour", "quality")
_LEADING_ON = bits("conjunction", "preposition", "fused", "place", "negation", "subordinator")
_FAMILIES = (ARTICLES, bits("person", "pronoun", "contraction"), bits("preposition", "fused"))
_FORMS = bits("letter", "shape")
_LOOSE = bits("adverb", "unknown", "social")  # two of these are seldom alternatives
_SHORT = 1 << 32  # above the mask of a word with up to four letters
_TINY = 1 << 16  # the same for two letters
_LENGTHS = np.arange(1, LONGEST + 1)
_AFTER = np.arange(COMPARED)

Description = tuple[int, int, int, int, int]


class _Words(NamedTuple):
    """Arrays of one shape. Where there is no word, all are zero, and `place` is far away."""

    identity: Ints
    letters: Ints  # the first seven bytes
    mask: Ints  # of those bytes
    classes: Ints
    replaces: Ints  # the classes that it can stand in for
    cue: Ints
    place: Ints
    tells: Ints  # 1 where it says which piece


class Candidates(NamedTuple):
    """A row for each possible reparandum. Indices count all words, fillers too."""

    start: Ints
    last: Ints
    onset: Ints  # of the repair
    slots: Ints
    numbers: Floats
    marked: Flags  # by an editing term or a filler
    copied: Flags  # the repair says all of it again
    similar: Flags  # the repair starts as it does, or holds its last word
    of_task: Flags  # it is corrected outright, or holds a colour or shape
    certain: Flags  # a repair, whatever the network says


def describer(lexicon: Lexicon) -> Callable[[str], Description]:
    """Maps a folded word to what `candidates` needs to know of it."""

    @lru_cache(maxsize=1 << 14)
    def describe(word: str) -> Description:
        letters = word.encode()[:7]
        classes = lexicon.classes(word)
        replaces = classes | sum(family for family in _FAMILIES if classes & family)
        if not classes & ~_FORMS:
            replaces |= _FORMS
        mask = (1 << 8 * len(letters)) - 1
        return hash(word), int.from_bytes(letters, "little"), mask, classes, replaces & ~_LOOSE

    return describe


def candidates(
    described: Sequence[Description], cues: Sequence[Cue], places: Ints, first: int = 0
) -> Candidates:
    """For repairs from index `first` on. A jump in the words' `places` separates utterances."""
    all_cues = np.array(cues, np.int64)
    spoken = np.flatnonzero(all_cues != Cue.FILLER.value)
    count = len(spoken)
    table = np.zeros((len(_Words._fields), count + LONGEST + 1), np.int64)
    table[:5, :count] = np.array(described, np.int64).reshape(-1, 5)[spoken].T
    table[5, :count] = all_cues[spoken]
    table[6, :count] = places[spoken]
    table[6, count:] = -(1 << 40)
    table[7] = _tells(_Words(*table))
    start, end, onset = _stretches(_Words(*table), count, first)
    pair = _Comparison(table, start, end, onset)
    index = np.append(spoken, -1)
    every = Candidates(
        index[start],
        index[end - 1],
        index[onset],
        index[pair.slots],
        pair.numbers(),
        marked=pair.corrected | pair.hedged | pair.hesitated,
        copied=pair.copied,
        similar=pair.parallel | pair.cut_off | pair.last_again,
        of_task=pair.corrected | (pair.classes & _LOOKS != 0),
        certain=pair.certain(),
    )
    harmless = np.flatnonzero(~pair.harmful())
    return Candidates._make(column[harmless] for column in every)


def _stretches(words: _Words, count: int, wanted: int) -> tuple[Ints, Ints, Ints]:
    """Short ones anywhere; longer ones before a cue or a word like their first, or if cut off."""
    identity, _, mask, classes, replaces, cue, place, _ = words
    end = np.arange(1, max(count, 1))
    plain = np.flatnonzero(cue == 0)
    after_terms = plain[np.searchsorted(plain, end)]
    interregnum = (after_terms > end) & (cue[end - 1] == 0) & (after_terms < count)
    onset = np.concatenate([end, after_terms[interregnum]])[:, None]
    end = np.concatenate([end, end[interregnum]])[:, None]
    start = np.maximum(end - _LENGTHS, -1)
    first = identity[start]
    same = first == identity[onset]
    unfinished = (classes[end - 1] == UNKNOWN) & (mask[end - 1] < _SHORT)
    likely = (_LENGTHS <= 2) | unfinished | (place[onset] - place[end - 1] > 1) | same
    likely |= (replaces[start] & replaces[onset] != 0) | (first == identity[onset + 1])
    likely &= (place[onset] - place[start] < REACH_BACK) & (same | (cue[onset] == 0))
    rows, columns = np.nonzero(likely & (place[onset] >= wanted))
    return start[rows, columns], end[rows, 0], onset[rows, 0]


class _Comparison:
    """Each reparandum (`old`) beside its repair (`new`). Every array has a row a candidate."""

    def __init__(self, table: Ints, start: Ints, end: Ints, onset: Ints) -> None:
        words = _Words(*table)
        place = words.place
        self.length = end - start
        self.inside = self.length[:, None] >= _LENGTHS
        old = np.where(self.inside, start[:, None] + (_LENGTHS - 1), -1)
        new = onset[:, None] + _AFTER
        new = np.where(np.abs(place[new] - place[onset, None]) <= REACH_ON, new, -1)
        before = np.where(place[onset] - place[start - 1] <= REACH_BACK, start - 1, -1)
        self.rows = rows = np.arange(len(start))
        self.last = last = self.length - 1
        self.facing = np.minimum(last, COMPARED - 1)  # the repair's word opposite the last one
        self.ends = (rows, last, self.facing)
        self.slots = np.array([before, start, old[rows, last - 1], end - 1, onset, new[:, 1]]).T
        self.old, self.new, self.before, self.final, self.opposite = (
            _Words(*table.take(indices, axis=1))
            for indices in (old, new, before, end - 1, new[rows, self.facing])
        )

        terms = np.cumsum(words.cue == Cue.CORRECTION.value)
        self.corrected = terms[onset - 1] > terms[end - 1]
        self.hedged = (onset > end) & ~self.corrected
        self.hesitated = place[onset] - self.final.place > onset - end + 1
        self.joined = words.classes[end] & _JOINING != 0

        # These three are indexed by candidate, word of the reparandum and word of the repair.
        inside = self.inside[:, :, None]
        self.same = (self.old.identity[:, :, None] == self.new.identity[:, None]) & inside
        beginnings = self.new.letters[:, None] & self.old.mask[:, :, None]
        self.begun = (self.old.letters[:, :, None] == beginnings) & ~self.same & inside
        self.alike = self.old.replaces[:, :, None] & self.new.replaces[:, None] != 0

        again = self.same.any(axis=2)
        self.dropped = self.inside & ~again
        self.lost = self.dropped.sum(axis=1)
        self.matches = self.same.diagonal(0, 1, 2).sum(axis=1)
        self.repeated = self.matches > self.facing
        self.last_again = again[rows, last]
        self.cut_off = self.begun[rows, last].any(axis=1)
        self.copied = self.lost == (self.cut_off & ~self.last_again)
        self.parallel = self.same[:, 0, 0] | self.alike[:, 0, 0]
        self.later_start = self.same[:, 1:, 0].any(axis=1)
        self.classes = np.bitwise_or.reduce(self.old.classes, axis=1)
        self.lost_classes = np.bitwise_or.reduce(self.old.classes * self.dropped, axis=1)
        self.old_tells = self.old.tells.any(axis=1)
        self.new_tells = self.new.tells[:, :3].any(axis=1)

    def numbers(self) -> Floats:
        """The network's input, beside the words in `slots`."""
        final, opposite, before = self.final, self.opposite, self.before
        ends = self.ends
        in_step = [match.diagonal(0, 1, 2) for match in (self.same, self.begun, self.alike)]
        differing_letters = final.letters ^ opposite.letters
        columns = [
            self.corrected,
            self.hedged,
            self.hesitated,
            self.repeated,
            self.copied,
            self.cut_off,
            self.last_again,
            self.later_start,
            self.alike[:, 1:, 0].any(axis=1),
            self.same[ends],
            self.begun[ends],
            self.alike[ends],
            self.alike[self.rows, self.last].any(axis=1),
            differing_letters & 0xFF == 0,
            differing_letters & 0xFFFFFF == 0,
            (self.matches == self.last) & ~self.same[ends],
            (in_step[0] | in_step[1] | in_step[2]).sum(axis=1) > self.facing,
            before.classes == 0,
            opposite.classes == 0,
            before.identity == final.identity,  # the whole copy starts earlier
            before.replaces & final.replaces != 0,
            before.identity == self.new.identity[:, 0],
            before.replaces & self.new.replaces[:, 0] != 0,
            final.place - self.old.place[:, 0] > self.last,  # a filler within
            self.new.place[:, 1] - self.new.place[:, 0] == 2,
            self.old.cue.max(axis=1) == Cue.CORRECTION.value,
            self.classes & _JOINING != 0,
            self.classes & _VERBS != 0,
            self.lost_classes & _VERBS != 0,
            self.lost_classes & _DESCRIPTIVE != 0,
            self.lost_classes & UNKNOWN != 0,
            (final.classes & opposite.classes & _COLOUR != 0) & ~self.last_again,
            final.replaces & self.new.replaces[:, 0] & ARTICLES != 0,
            self.corrected & (self.old_tells != self.new_tells),
            self.matches / (self.facing + 1),
            self.matches / 3,
            self.lost / 3,
            self.lost / self.length,
        ]
        blocks = [self.inside[:, 1:6], self.same[:, 0, 1:4], self.same[:, 1, 2:4]]
        blocks += [match[:, :3] for match in in_step]
        return np.concatenate([np.array(columns, np.float32).T, *blocks], axis=1)

    def certain(self) -> Flags:
        """Two descriptions around a correction, or two words of one kind around a filler."""
        final, opposite = self.final, self.opposite
        rivals = final.classes & opposite.classes & (_COLOUR | _DEFINITE) != 0
        rivals |= final.replaces & opposite.replaces & _FORMS * final.tells * opposite.tells != 0
        swapped = self.hesitated & rivals & (self.last == 0) & (final.classes & _LEADING_ON == 0)
        described: Flags = self.corrected & self.parallel & self.old_tells & self.new_tells
        return described | swapped

    def harmful(self) -> Flags:
        """Whatever the network says, removing these could change what was asked for."""
        final, before, corrected = self.final, self.before, self.corrected
        short = (final.classes == UNKNOWN) & (final.mask < _SHORT) & (final.tells == 0)
        restarts = self.parallel & self.new_tells
        is_fragment = np.where(final.tells, restarts & self.begun[self.ends], self.cut_off)
        broken_off = short | (is_fragment & (final.classes & _LEADING_ON == 0))
        paused = (self.hesitated | self.hedged) & restarts & (final.classes & _LEADING_ON == 0)
        listed = ~(corrected | broken_off | paused)  # the red one, the blue one
        either = self.hedged & self.joined  # the red one or the blue one
        negated = before.classes & _NEGATION != 0  # not the red one, no, the blue one
        loses_piece = (self.old.tells & self.dropped).any(axis=1)

        # "The T at the top" and "P piece" hold no word that was cut off.
        letter = (self.last == 0) & (final.classes & _LETTER != 0)
        letter &= (before.classes & _BEFORE_NOUN != 0) | (self.opposite.classes & _PIECE != 0)
        letter &= ~(corrected | self.repeated | (self.hesitated & self.parallel))

        reply = (before.classes == 0) & (self.old.classes[:, 0] & _SOCIAL != 0)
        reply &= self.dropped[:, 0] & ~self.begun[:, 0, 0]
        editing_term = (self.old.cue[:, 0] != 0) & ~self.repeated
        stop = self.lost_classes & _STOP != 0

        # A correction replaces a piece with a piece and a place with a place, and no more.
        place_only = (self.classes & _PLACE != 0) & ~self.old_tells & (self.classes & UNKNOWN == 0)
        too_short = place_only & self.parallel & (self.new.tells[:, 1] != 0)
        too_long = self.later_start & ~self.parallel
        half_phrase = (before.classes & _BEFORE_NOUN != 0) & (self.old.tells[:, 0] != 0)
        half_phrase &= self.new.classes[:, 0] & _DEFINITE != 0
        misfit = corrected & (too_short | too_long | half_phrase)
        changed: Flags = loses_piece & (listed | either | negated)
        related = self.old_tells & (final.classes & _LEADING_ON != 0)  # the T beside the T
        superlative = (self.old.classes[:, 0] & _FUSED != 0) & (final.classes & _GRADED != 0)
        related |= superlative & (self.last == 1) & self.parallel & listed  # am nächsten am
        changed |= related & ~(corrected | self.repeated | broken_off)
        other_place = (
            self.hesitated
            & self.same[:, 0, 0]
            & (final.classes & self.opposite.classes & _PLACE != 0)
        )
        # In "there there's" no place is lost.
        contracted = self.begun[self.ends] & (self.opposite.classes & _CONTRACTION != 0)
        mended = corrected | other_place | broken_off | contracted
        changed |= (self.lost_classes & _PLACE != 0) & ~mended
        return changed | letter | reply | editing_term | stop | misfit


def _tells(words: _Words) -> Flags:
    """Words for looks; and after an article or adjective, nicknames and letters with other uses."""
    classes = words.classes
    tells: Flags = ((classes != 0) & (classes & ~TELLING == 0)) | (classes & _PIECE != 0)
    nominal = (classes & _NOMINAL != 0) | ((classes == UNKNOWN) & (words.mask >= _TINY))
    introduced = (classes[:-1] & _BEFORE_NOUN != 0) & (np.abs(np.diff(words.place)) <= 2)
    tells[1:] |= nominal[1:] & introduced
    return tells
