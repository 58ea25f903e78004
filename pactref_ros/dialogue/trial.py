"""One mention, the choices made for it, and what the partner said of them."""

from __future__ import annotations

import heapq
from dataclasses import dataclass, field

from pactref_ros.dialogue.placement import Place
from pactref_ros.records import Utterance, likeliest
from pactref_ros.resolver.interface import Reading, Resolver

# A repair that the first words rule out by this many nats is a change of mind, not their meaning.
_CONTRADICTION = 3.0


@dataclass(eq=False)
class Choice:
    id: str
    trial: Trial
    reading: Reading
    piece: str | None
    made: float | None
    time: float | None  # when it was last published

    @property
    def margin(self) -> float:
        best, second, *_ = [*heapq.nlargest(2, self.reading.scores.values()), 0.0, 0.0]
        return best - second

    @property
    def refusal(self) -> frozenset[str]:
        """The pieces that are ruled out after a no to it."""
        return self.trial.ruled_out.union(filter(None, [self.piece]))


@dataclass(frozen=True, eq=False)
class Name:
    """What the partner has said that they call the piece. It is learned once that is confirmed."""

    reading: Reading
    only_for: str | None = None  # the piece that was shown when they said "it"


@dataclass(eq=False)
class Trial:
    """Verdicts are a state, not a log, so feedback counts once however often and late it comes."""

    request: Utterance
    reading: Reading  # the first one of the final words: lessons are about this
    started: float | None
    repairs: tuple[Trial, ...] = ()  # the attempts that these words put right
    inherited: frozenset[str] = frozenset()  # the pieces refused in those
    place: Place | None = None
    name: Name | None = None
    choices: list[Choice] = field(default_factory=list)
    final_choice: str = ""  # the id of the first choice on the final words
    rejected: list[str] = field(default_factory=list)
    confirmed: str | None = None
    confirmed_by: Choice | None = None
    answered: float | None = None
    said_yes: bool = False  # the last answer was a spoken yes
    _lessons: dict[tuple[bool, str, Name | None], object] = field(default_factory=dict)

    @property
    def choice(self) -> Choice:
        return self.choices[-1]

    @property
    def ruled_out(self) -> frozenset[str]:
        return self.inherited.union(self.rejected)

    @property
    def has_feedback(self) -> bool:
        return self.confirmed is not None or bool(self.rejected)

    def confirm(self, choice: Choice, piece: str) -> None:
        self.confirmed, self.confirmed_by = piece, choice
        if piece in self.rejected:
            self.rejected.remove(piece)

    def reject(self, piece: str) -> None:
        if self.confirmed == piece:
            self.confirmed = self.confirmed_by = None
        if piece not in self.rejected:
            self.rejected.append(piece)

    def retract(self, choice: Choice | None = None) -> None:
        """Undo the feedback on one choice, or on all."""
        if choice in (None, self.confirmed_by):
            self.confirmed = self.confirmed_by = None
        self.rejected = [p for p in self.rejected if choice is not None and p != choice.piece]

    def teach(self, resolver: Resolver) -> None:
        """Bring what the resolver has learned into line with the verdicts. Only finals teach."""
        if not self.request.final:
            return
        wanted: list[tuple[bool, str, Name | None]] = [(False, p, None) for p in self.rejected]
        if self.confirmed is not None:
            wanted.append((True, self.confirmed, None))
            if self.name and self.name.only_for in (None, self.confirmed):
                wanted.append((True, self.confirmed, self.name))
        for verdict in reversed([v for v in self._lessons if v not in wanted]):
            resolver.retract(self._lessons[verdict])
            del self._lessons[verdict]
        for right, piece, name in wanted:
            if (right, piece, name) not in self._lessons:
                learn = resolver.confirm if right else resolver.reject
                self._lessons[right, piece, name] = learn((name or self).reading, piece)

    def pass_on_confirmation(self) -> list[Trial]:
        """After "the cactus", "no, the green W" and "yes", the cactus is the green W too."""
        changed = []
        for earlier in self.repairs:
            if earlier.confirmed_by is not None and earlier.confirmed_by.trial is not self:
                continue
            earlier.confirmed = earlier.confirmed_by = None
            if self.confirmed_by and self.confirmed and earlier._could_mean(self.confirmed):
                earlier.confirm(self.confirmed_by, self.confirmed)
            changed.append(earlier)
        return changed

    def _could_mean(self, piece: str) -> bool:
        experience = self.reading.evidence.get("parts", {}).get("experience")
        if not experience:
            return piece in self.reading.scores
        return experience.get(piece, -float("inf")) > max(experience.values()) - _CONTRADICTION


def best_piece(reading: Reading) -> str | None:
    piece = likeliest(reading.scores)
    return piece if piece is not None and reading.scores[piece] > 0 else None
