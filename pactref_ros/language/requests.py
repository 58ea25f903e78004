"""Rules for where a request puts a piece. They find nicknames, which no training can foresee.

Each takes the classes of all words, and the index of one.
"""

from pactref_ros.language.lexicon import ARTICLES, TELLING, UNKNOWN, bits

PHRASE = 4  # words from an article to its noun, and from a verb to the article
CONTEXT = 8  # words on each side that show whether the talk is about the puzzle

_DEFINITE = bits("determiner")
_PRONOUN = bits("pronoun")
_ACTION = bits("action")
_PLACE = bits("place")
_CLOSING = bits("quality", "colour", "letter")
_PART = bits("part")
_ADJECTIVES = bits("quality", "colour")
_ADJECTIVE = bits("adjective")
_HANDLING = bits("action", "place")
_PUZZLE_TALK = TELLING | _HANDLING | _PART
_SELDOM_LETTERS = bits("person", "question", "indefinite")  # "you", "why": only within a mention
_PADDING = bits("conjunction", "adverb", "social")
_LEADING_UP = _PADDING | bits("negation", "person", "auxiliary", "contraction")
_PREPOSITIONS = bits("preposition", "fused")
_NEUTRAL = _PADDING | _PREPOSITIONS | bits("negation")
_VERB = bits("verb")
_NOT_BEFORE_NOUN = bits("verb", "person", "noun", "part", "auxiliary", "unknown")
_QUESTION = bits("question")


def phrase_start(classes: list[int], noun: int) -> int:
    """The article before a noun and its adjectives; without one, the word itself."""
    for n in range(noun - 1, max(noun - PHRASE, -1), -1):
        if classes[n] & ARTICLES and not classes[noun] & _PRONOUN:
            return n
        if not classes[n] & (_ADJECTIVES | _ADJECTIVE | UNKNOWN):
            break
    return noun


def is_handled_pronoun(classes: list[int], n: int) -> bool:
    """As in "turn it". One that can be an article has to end the sentence."""
    handled = n > 0 and classes[n] & _PRONOUN and classes[n - 1] & _ACTION
    return bool(handled) and (not classes[n] & _DEFINITE or _ends(classes, n))


def is_nickname(classes: list[int], n: int) -> bool:
    if classes[n] != UNKNOWN:
        return False
    start = phrase_start(classes, n)
    before = classes[max(0, start - PHRASE) : start]
    opens = start <= PHRASE
    if start == n:  # "wibble, please"; "take wibble"
        asked = all(kind & _PADDING for kind in before) or before[-1] & _ACTION
        return opens and bool(asked) and _ends(classes, n)
    if not classes[start] & _DEFINITE:
        return False
    lead = next((kind for kind in reversed(before) if kind & _ACTION or not kind & _LEADING_UP), 0)
    if lead & _ACTION:  # "give me the wibble"
        return True
    if _ends(classes, n):  # "now the wibble"; "I'd like the wibble"; "where is the wibble"
        wanted = before[-1:] and (before[-1] & _VERB or before[0] & _QUESTION)
        return opens and (not lead or bool(wanted))
    handled = any(kind & (_HANDLING | _PART) for kind in classes[n + 1 : n + PHRASE])
    return opens and not lead and handled  # "the wibble goes left"


def is_elliptic(classes: list[int], n: int) -> bool:
    """As in "the other" and "the purple N": an adjective or a letter closes a definite phrase."""
    if not classes[n] & _CLOSING or not n or not classes[n - 1] & (_DEFINITE | _ADJECTIVES):
        return False
    start = phrase_start(classes, n)
    located = start > 0 and classes[start - 1] & _PREPOSITIONS
    closers = _PLACE | _PREPOSITIONS if classes[n] & TELLING else _PLACE
    closes = _ends(classes, n) or bool(classes[n + 1] & closers)
    return bool(classes[start] & _DEFINITE) and closes and not located


def is_used_as_name(classes: list[int], n: int) -> bool:
    """A word of a partner's name has other uses too. As a name it has an article, or is bare."""
    if phrase_start(classes, n) < n:
        return not classes[n] & _PART or _ends(classes, n)
    before = classes[max(0, n - PHRASE) : n]
    asked = all(kind & _PADDING for kind in before) or before[-1] & (_ACTION | _PREPOSITIONS)
    return bool(asked) and (_ends(classes, n) or bool(classes[n + 1] & _ACTION))


def closes_definite_phrase(classes: list[int], n: int) -> bool:
    """There, even "can" or "hand" is a noun."""
    return n > 0 and bool(classes[n - 1] & _DEFINITE) and _ends(classes, n)


def is_exclamation(classes: list[int], n: int) -> bool:
    """A word with neither an article nor a verb that asks for it."""
    return n <= PHRASE and all(kind & _PADDING for kind in classes[:n]) and _ends(classes, n)


def cannot_be_letter(classes: list[int], n: int) -> bool:
    """As in "I drink tea" and "bless you"; or "why", alone."""
    if n == 0:
        return bool(classes[n] & _SELDOM_LETTERS) and _ends(classes, n)
    return not classes[n - 1] & ~_NOT_BEFORE_NOUN and phrase_start(classes, n) == n


def is_mere_article(classes: list[int], n: int) -> bool:
    return bool(classes[n] & ARTICLES and not classes[n] & (_PRONOUN | TELLING))


def is_about_the_puzzle(classes: list[int], inside: list[bool], start: int) -> bool:
    """A pronoun or an unknown noun needs talk of the puzzle around it, or has to stand alone."""
    around = range(max(0, start - CONTEXT), min(len(classes), start + CONTEXT + 1))
    return any(
        classes[n] & _PUZZLE_TALK and (inside[n] or not classes[n] & _SELDOM_LETTERS)
        for n in around
    ) or all(inside[n] or classes[n] & _NEUTRAL for n in around)


def _ends(classes: list[int], n: int) -> bool:
    return all(kind & _PADDING for kind in classes[n + 1 : n + PHRASE])
