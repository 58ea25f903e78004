"""What an utterance says about one piece."""

from dataclasses import dataclass, field
from typing import NamedTuple

Term = tuple[str, str]  # a token's kind and value, such as ("colour", "light blue")


class Relation(NamedTuple):
    """The piece lies in these directions from its landmarks; with none, near or between them.

    Without a landmark, it is relative to the piece that was last shown.
    """

    directions: tuple[str, ...]
    landmarks: list["Description"]
    negated: bool = False
    between: bool = False
    far: bool = False


@dataclass(slots=True)
class Description:
    at: int  # index of its first word
    end: int
    terms: dict[Term, str] = field(default_factory=dict)  # colours, shapes, words: as spoken
    words: tuple[str, ...] = ()  # all of the mention; empty for a phrase within one
    gender: str = ""
    article: str = ""  # as spoken
    noun: str = ""  # a noun that fits any piece, as spoken
    marks: set[str] = field(default_factory=set)  # "other", "pronoun", "target", "reference", ...
    places: list[str] = field(default_factory=list)  # directions, "middle", "corner" and "edge"
    avoided: list[str] = field(default_factory=list)  # places where it is not
    extremes: list[str] = field(default_factory=list)  # "the leftmost", "the left one"
    where: list[int] = field(default_factory=list)  # indices of the words of place
    stray: list[str] = field(default_factory=list)  # words that may be misheard ones, folded
    rank: int = 1  # "the second from the left"
    relations: list[Relation] = field(default_factory=list)
    excluded: list["Description"] = field(default_factory=list)  # "not the red one"

    def values(self, kind: str) -> list[str]:
        return [value for of_kind, value in self.terms if of_kind == kind]

    def is_located(self) -> bool:
        return bool(self.places or self.avoided or self.extremes or self.relations)

    def is_definite(self) -> bool:
        return "determiner" in self.marks and self.gender != "indefinite"

    def is_pronoun(self) -> bool:
        """It leans on the discourse alone, as "it" and a bare "daneben" do."""
        located = self.places or self.avoided or self.extremes
        related = any(relation.landmarks for relation in self.relations)
        says_more = self.terms or self.noun or self.stray or self.excluded or located or related
        return not (says_more or "passing" in self.marks)

    def points_back(self) -> bool:
        """As "it" and "that" do."""
        is_one_word = self.end - self.at == 1 and self.is_definite()
        return self.is_pronoun() and (is_one_word or "pronoun" in self.marks)

    def distance(self) -> str | None:
        """In "the nearest piece", the superlative that has yet to say from what."""
        return min(self.marks & {"nearest", "farthest"}, default=None)

    def absorb(self, other: "Description") -> None:
        """Take in a further phrase about the same piece."""
        self.at, self.end = min(self.at, other.at), max(self.end, other.end)
        self.terms.update(other.terms)
        self.gender = self.gender or other.gender
        self.article = self.article or other.article
        self.where += other.where
        self.noun = self.noun or other.noun
        self.marks |= other.marks
        self.places += other.places
        self.avoided += other.avoided
        self.extremes += other.extremes
        self.rank = max(self.rank, other.rank)
        self.relations += other.relations
        self.excluded += other.excluded
