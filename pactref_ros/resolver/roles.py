"""Decides which phrases describe the target, which a landmark, and which a further piece."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pactref_ros.resolver.concepts import DIRECTIONS
from pactref_ros.resolver.description import Description, Relation
from pactref_ros.resolver.lexicon import Token
from pactref_ros.resolver.phrases import Chunk, chunks

_OPPOSITE = {"left": "right", "right": "left", "top": "bottom", "bottom": "top"}
_SPATIAL = {"place", "extreme", "region", "relation", "back_relation"}
_NEW_CLAUSE = {"is", "take", "put", "next", "and", "or", "not", "relation", "back_relation"}
_DISTANCES = {"nearest": ("near", "bottom"), "farthest": ("far", "top")}  # from a piece; from me
_MOST_PHRASES = 8  # landmarks, exclusions or further pieces; no real utterance has more


class Roles(NamedTuple):
    target: Description
    others: list[Description]  # landmarks and further pieces, in spoken order
    named: bool  # some phrase stands for the target itself


def single(tokens: Sequence[Token], words: Sequence[str]) -> Description:
    """The words are known to be about one piece."""
    parts = chunks(tokens, words)
    if len(parts) == 1 and isinstance(parts[0], Description) and not parts[0].distance():
        return parts[0]
    return _Reader(None).read(parts).target


def several(
    tokens: Sequence[Token], words: Sequence[str], refers: Callable[[Description], bool]
) -> Roles:
    """A whole utterance, in which `refers` tells the phrases that are about a piece."""
    return _Reader(refers).read(chunks(tokens, words))


class _Reader:
    """Reads from left to right, and keeps what is waiting for the next noun phrase."""

    def __init__(self, refers: Callable[[Description], bool] | None) -> None:
        self._refers = refers
        self._target = Description(1 << 30, 0)
        self._current = self._target  # the piece that the clause is about
        self._named = False
        self._asked = False  # and a verb has asked for it
        self._others: list[Description] = []
        self._places: list[Token] = []  # may yet turn out to be a relation's direction
        self._relation: Relation | None = None  # waits for its landmark
        self._joinable: Relation | None = None  # an "and" may add a landmark to it
        self._landmark: Description | None = None  # the latest, while it is still being described
        self._inverse = False  # the target is the landmark of the waiting relation
        self._negated = False
        self._placing = False  # from here on, places say where the piece should go
        self._details: list[Description] | None = None  # after "with", which is about a part
        self._likened = False  # "like" or "we call it" has just been said
        self._comparing = False  # "further" has been said
        self._lead = ""  # kind of the last token that was no filler

    def read(self, parts: Sequence[Chunk]) -> Roles:
        for part in parts:
            if isinstance(part, Description):
                self._phrase(part)
                self._asked = self._asked or (self._named and self._lead in ("take", "put"))
                self._lead, self._likened = "phrase", self._likened and part.is_pronoun()
            elif part.kind != "filler":
                self._token(part)
                self._lead, self._likened = part.kind, False
            elif part.value == "like":
                self._likened = True
            elif part.value == "further":
                self._comparing = True
        self._end_details()
        self._settle_places()
        self._relate_to_shown()
        target = self._target
        if mark := target.distance():
            target.extremes.append(_DISTANCES[mark][1])
        if self._negated and self._lead == "not" and len(parts) == 2:
            target = Description(target.at, target.end + 1, excluded=[target])
        if target.rank > 1 and not target.extremes:
            target.extremes = [place for place in target.places if place in DIRECTIONS][:1]
            target.places = [place for place in target.places if place not in target.extremes]
        return Roles(target, self._others[:_MOST_PHRASES], self._named)

    def _relate_to_shown(self) -> None:
        """In "the one left of it", "the one below" and "further left", no landmark is named."""
        target, relation = self._target, self._relation
        if self._placing or self._others or target.relations:
            return
        if relation and relation.far and not self._inverse:
            target.marks.add("farthest")  # "furthest away"
        elif relation and (self._inverse or (relation.directions and not target.terms)):
            target.relations.append(relation)
        elif self._comparing and not self._named and target.places:
            directions = tuple(place for place in target.places if place in DIRECTIONS)
            target.relations.append(Relation(directions, []))
            target.places = []

    def _token(self, token: Token) -> None:
        joins = self._lead == "phrase" and token.kind in ("preposition", "of")
        if joins and (mark := self._current.distance()):
            self._current.marks.remove(mark)  # "the nearest piece to the cross"
            token = token._replace(kind="relation", value=_DISTANCES[mark][0])
        kind = token.kind
        if kind in _SPATIAL and not self._placing:
            self._current.where += range(token.at, token.end)
        if kind == "back_relation" and self._details and self._details[-1].is_definite():
            landmark, self._details = self._details[-1], None  # "with the U to its left"
            self._begin_relation(token)
            self._phrase(landmark)
            return
        if kind in _NEW_CLAUSE:
            self._end_details(keep_places="relation" in kind)
        if kind in ("place", "extreme", "region"):
            if self._lead == "of" or (self._relation and kind == "region"):
                self._drop_relation()
            self._places.append(token)
        elif kind in ("relation", "back_relation") or (kind == "of" and self._lead == "place"):
            self._begin_relation(token)
        elif kind == "with":
            self._settle_places()
            if self._named:
                self._details = self._details or []
        elif kind == "not":
            self._settle_places()
            self._negated = True
        elif kind == "put":
            self._settle_places()
            self._placing = self._refers is not None
        elif kind in ("is", "take", "and", "or", "next"):
            self._settle_places()
            if kind == "is" and self._landmark and "clause" not in self._landmark.marks:
                self._landmark = None
            elif kind != "is":
                self._negated = self._negated and kind == "take"
                self._landmark = None
                self._placing = self._placing and kind != "take"
        elif kind == "which" and self._landmark:
            self._landmark.marks.add("clause")

    def _begin_relation(self, token: Token) -> None:
        directions = list(self._relation.directions) if self._relation else []
        taken = 0
        while self._places and taken < 2 and self._places[-1].value in DIRECTIONS:
            place = self._places[-1]
            is_sideways = not DIRECTIONS[place.value][1]
            if token.at - place.end > 1 + taken or not (is_sideways or token.kind == "of"):
                break
            directions.append(self._places.pop().value)
            taken += 1
        self._settle_places()
        if token.value in DIRECTIONS:
            directions.append(token.value)
        is_far = token.value == "far"
        self._relation = Relation(
            tuple(dict.fromkeys(directions)),
            [],
            negated=self._negated and not is_far,
            between=token.value == "between",
            far=is_far and not self._negated,
        )
        self._joinable = self._relation if self._relation.between else None
        self._inverse = token.kind == "back_relation"
        self._negated, self._landmark = False, None

    def _drop_relation(self) -> None:
        """In "left of the table" there is no landmark, only a place."""
        if self._relation:
            self._places += (Token("place", name, 0, 0) for name in self._relation.directions)
        self._relation = None

    def _settle_places(self) -> None:
        if not self._places:
            return
        piece = self._current
        if not self._placing and self._details is None:
            piece.end = max(piece.end, *(token.end for token in self._places))
            piece.at = min([piece.at, *(token.at for token in self._places if token.end)])
            for token in self._places:
                if token.value != "area":
                    (piece.avoided if self._negated else piece.places).append(token.value)
                if token.kind == "extreme" and not self._negated:
                    piece.marks.add("far")
        self._places, self._negated = [], False

    def _phrase(self, phrase: Description) -> None:
        self._settle_places()
        bare = not phrase.marks & {"determiner", "pronoun"}
        if self._details is not None and not self._relation:
            self._details.append(phrase)
        elif self._relation and phrase.points_back() and not (self._placing or self._others):
            self._inverse = True
        elif self._refers and not self._refers(phrase) and not self._awaits(phrase):
            if self._relation and not bare and not self._inverse:
                self._relation = None
        elif self._relation:
            self._related(phrase, self._relation)
        elif self._joinable and self._lead == "and":
            self._add_landmark(phrase, self._joinable)
            self._joinable = None
        elif self._negated and (phrase.terms or phrase.is_located() or not self._named):
            if len(self._current.excluded) < _MOST_PHRASES:
                self._current.absorb(Description(phrase.at - 1, phrase.end, excluded=[phrase]))
            self._negated = False
        elif self._landmark and self._goes_on(self._landmark, phrase):
            self._landmark.absorb(phrase)
        elif self._is_further(phrase):
            phrase.marks.add("pointed at" if self._lead == "preposition" else "further")
            if self._lead == "or":
                self._target.marks.add("undecided")
            if self._lead == "take" and not self._asked:  # "there are two Us, take the red one"
                self._others.append(self._target)
                self._target = phrase
            else:
                self._others.append(phrase)
            self._current = self._current if "pointed at" in phrase.marks else phrase
        else:
            self._current = self._target if "target" in phrase.marks else self._current
            if not (self._named and phrase.is_pronoun()):
                self._current.absorb(phrase)
            self._named, self._landmark = True, None

    def _awaits(self, phrase: Description) -> bool:
        """Shape words also name parts and gaps, so a missed one counts only where one is due."""
        if self._likened and self._named and phrase.values("word") and not self._placing:
            return True
        lacks_shape = self._named and not self._placing and not self._current.values("shape")
        is_due = self._relation or self._negated or lacks_shape or self._lead in ("is", "of")
        return bool(is_due and phrase.values("shape") and not self._placing)

    def _end_details(self, keep_places: bool = False) -> None:
        """In "the bar with a square on top", neither the square nor the top is the piece's own."""
        if self._details is None:
            return
        piece = self._landmark or self._current
        is_all = not piece.terms and len(self._details) == 1  # "the piece with the T shape"
        for phrase in self._details:
            is_piece = phrase.is_definite() and (phrase.values("colour") or phrase.values("shape"))
            if is_piece and not is_all and self._refers and self._refers(phrase):
                self._others.append(phrase)  # "flush with the red one"
                continue
            if self._placing:
                continue
            piece.end = max(piece.end, phrase.end)
            for (kind, value), spoken in phrase.terms.items():
                piece.terms["word" if kind == "shape" and not is_all else kind, value] = spoken
        self._details = None
        if not keep_places:
            self._places = []

    def _related(self, phrase: Description, relation: Relation) -> None:
        is_target = "target" in phrase.marks or ("pronoun" in phrase.marks and self._named)
        if is_target and not phrase.terms:
            self._inverse = True
            return
        if self._inverse:
            flipped = tuple(_OPPOSITE[direction] for direction in relation.directions)
            relation = relation._replace(directions=flipped)
        if not self._placing and len(self._current.relations) < _MOST_PHRASES:
            self._current.relations.append(relation)
        self._add_landmark(phrase, relation)
        self._relation, self._inverse = None, False

    def _add_landmark(self, phrase: Description, relation: Relation) -> None:
        relation.landmarks.append(phrase)
        self._others.append(phrase)
        self._landmark = phrase

    def _goes_on(self, landmark: Description, phrase: Description) -> bool:
        """Whether a phrase still describes the landmark before it."""
        if "target" in phrase.marks or "pronoun" in phrase.marks:
            return False
        if "clause" in landmark.marks or not landmark.terms:
            return True
        clash = landmark.values("colour") and phrase.values("colour")
        return "determiner" not in phrase.marks and not clash

    def _is_further(self, phrase: Description) -> bool:
        """Whether a phrase brings in another piece, rather than saying more about this one."""
        if self._refers is None or "target" in phrase.marks:
            return False
        if self._lead == "preposition" and (phrase.is_definite() or not self._named):
            return True
        is_listed = self._lead in ("and", "or") and not phrase.article  # "red and purple"
        if is_listed and phrase.values("colour") and self._current.values("colour"):
            return True
        if not self._named or not phrase.is_definite():
            return False
        if self._current.is_pronoun() and phrase.values("colour"):  # "it touches the red one"
            return self._lead not in ("is", "phrase")
        if not phrase.terms or not self._current.terms or self._lead == "is":
            return False
        return (
            self._placing
            or self._lead in ("and", "or", "next", "take", "region")
            or any(
                phrase.values(kind)
                and self._current.values(kind)
                and not set(phrase.values(kind)) & set(self._current.values(kind))
                for kind in ("colour", "shape")
            )
        )
