"""Groups tokens into noun phrases, and leaves the words between them as they are."""

from collections.abc import Sequence

from pactref_ros.resolver.description import Description
from pactref_ros.resolver.lexicon import Token

_ADJECTIVES = {
    "colour",
    "shade",
    "other",
    "same",
    "passing",
    "ordinal",
    "extreme",
    "nearest",
    "farthest",
}
_NOUNS = {"shape", "label", "word", "thing", "target", "reference"}
_WITHIN_PHRASE = {("not", "colour"), *(("filler", kind) for kind in _ADJECTIVES)}

Chunk = Description | Token


def chunks(tokens: Sequence[Token], words: Sequence[str]) -> list[Chunk]:
    """A phrase about a region ("the top left corner") comes back as tokens of place."""
    found: list[Chunk] = []
    at = 0
    while at < len(tokens):
        end = _phrase_end(tokens, at)
        phrase = tokens[at:end]
        if not phrase:
            found.append(tokens[at])
        elif _is_region(phrase, tokens[at - 1] if at else None):
            found += (t for t in phrase if t.kind in ("place", "extreme", "region", "ordinal"))
        else:
            found.append(_described(phrase, words))
        at = max(end, at + 1)
    return found


def _phrase_end(tokens: Sequence[Token], start: int) -> int:
    opening = tokens[start].kind
    if opening == "pronoun":
        return start + 1
    end = at = start + (opening == "determiner")
    has_noun = False
    while at < len(tokens):
        kind = tokens[at].kind
        following = tokens[at + 1].kind if at + 1 < len(tokens) else ""
        if kind in _NOUNS:
            # An unknown word may be an adjective, unless a noun came before it.
            has_noun = has_noun or kind in ("shape", "thing")
        elif kind == "region" and at > start and tokens[at - 1].value == "long":
            return at + 1  # "the long side"
        elif has_noun and tokens[at].at >= tokens[at - 1].end:
            break
        elif kind == "region" and at > start:
            return at + 1
        elif kind in ("place", "extreme"):
            if opening != "determiner" and following not in ("thing", "shape", "colour"):
                break
            if kind == "place" and opening != "determiner" and following != "thing":
                break
            if (
                at > start + 1
                and following not in _NOUNS | {"region"}
                and _has_looks(tokens[start:at])
            ):
                break
        elif kind == "not" and at > start and tokens[at - 1].kind == "colour":
            break  # "neither red nor green"
        elif at > start and (kind, following) in _WITHIN_PHRASE:
            at += 1
            continue
        elif kind not in _ADJECTIVES:
            break
        at += 1
        end = at
    return end


def _has_looks(tokens: Sequence[Token]) -> bool:
    return any(token.kind in ("colour", "shape") for token in tokens)


def _is_region(phrase: Sequence[Token], before: Token | None) -> bool:
    last = phrase[-1]
    led_in = before is not None and before.kind in ("preposition", "of")
    if last.kind == "region":
        bare = all(token.kind in ("determiner", "region") for token in phrase)
        return last.value != "corner" or not (_has_looks(phrase) or (bare and before is None))
    only_places = all(token.kind in ("determiner", "place", "extreme") for token in phrase)
    return led_in and only_places and last.kind != "determiner"


def _described(phrase: Sequence[Token], words: Sequence[str]) -> Description:
    described = Description(phrase[0].at, phrase[-1].end)
    before = phrase[0]
    for token in phrase:
        kind, value = token.kind, token.value
        spoken = " ".join(words[token.at : token.end])
        if kind == "colour" and before.kind == "shade":
            del described.terms["shade", before.value]
            described.terms[kind, f"{before.value} {value}"] = " ".join(
                words[before.at : token.end]
            )
        elif kind == "colour" and before.kind == "not":  # "the non-red cross"
            described.excluded.append(Description(token.at, token.end, {(kind, value): spoken}))
        elif kind in ("colour", "shade", "shape", "label", "word"):
            described.terms[kind, value] = spoken
        elif kind == "region":
            described.terms["shape", "angle"] = spoken
        elif kind in ("determiner", "pronoun"):
            described.gender = value
            described.article = spoken
            described.marks.add(kind)
        elif kind == "thing":
            described.noun = spoken
        elif value == "middle":
            described.places.append(value)
        elif kind in ("place", "extreme"):
            described.extremes.append(value)
        elif kind == "ordinal":
            described.rank = int(value)
        elif kind != "filler":
            described.marks.add(kind)
        if kind in ("place", "extreme"):
            described.where.append(token.at)
        before = token
    return described
