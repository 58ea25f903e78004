"""What the robot does about the conversation's goal: show, ask, hover, take."""

from collections.abc import Iterator
from dataclasses import dataclass

from pactref_ros.arm.commands import Command
from pactref_ros.dialogue.conversation import Conversation
from pactref_ros.dialogue.floor import Goal
from pactref_ros.dialogue.free_spot import free_spot, landed
from pactref_ros.dialogue.picks import Pick, Picks
from pactref_ros.dialogue.placement import Place
from pactref_ros.dialogue.questions import Questions
from pactref_ros.dialogue.trial import Trial
from pactref_ros.records import Piece, Pose

_SLOWEST = 0.2  # share of the top speed, so that the arm still arrives when in great doubt
_CONFIRMED_HOVER = 0.3  # seconds
_CARRYING = 60.0  # seconds for which a taken piece's place is kept free for it


@dataclass(frozen=True)
class Guess:
    piece: str  # empty to withdraw it
    pose: Pose | None = None


@dataclass(frozen=True)
class Say:
    text: str


Act = Guess | Pick | Say | Command


@dataclass
class _Errand:
    trial: Trial
    piece: str
    id: str
    last: Command | None = None
    wish: tuple[Place | None, str | None] | None = None  # what the last take was asked for


class Behaviour:
    def __init__(self, conversation: Conversation, lang: str) -> None:
        self._conversation = conversation
        self._questions = Questions(lang)
        self._errand: _Errand | None = None
        self._taken: _Errand | None = None
        self._landings: dict[str, tuple[float, Piece]] = {}
        self._asked = ""
        self._picks = Picks(conversation)
        self._picking: list[_Errand] = []

    def saw_scene(self, now: float) -> Iterator[Act]:
        self._picks.seen_at = now
        return self.tick(now)

    def follow(self, goal: Goal, now: float) -> Iterator[Act]:
        trial = goal.trial
        if trial is None:
            yield from self._let_go(now)
            return
        choice = trial.choice
        piece = trial.confirmed or choice.piece
        final, sure = trial.request.final, trial.confirmed is not None
        if piece in trial.rejected:
            piece = None
        if final and not sure:
            yield from self._ask(trial, piece)
        if piece is None or (choice.reading.nothing_fits and not sure):
            yield from self._let_go(now)
        elif sure or final or choice.margin >= self._conversation.settings.commit_margin:
            yield from self._pursue(trial, piece, now)

    def take_failed(self, piece: str) -> Iterator[Act]:
        self._landings.pop(piece, None)
        yield Say(self._questions.phrases.take_failed)

    def tick(self, now: float) -> Iterator[Act]:
        """Publishes each pick once its piece is in clear view."""
        self._picking = [errand for errand in self._picking if errand.id in self._picks]
        for errand in self._picking:
            # Feedback can reach a confirmed piece when the talk has moved on to the next.
            if errand.wish and errand.wish[1] not in (None, errand.trial.confirmed):
                yield from self._cancel(errand, now)
        yield from self._picks.due(now)

    def _ask(self, trial: Trial, piece: str | None) -> Iterator[Act]:
        choice, scene = trial.choice, self._conversation.scene
        if choice.id == self._asked or (piece and choice.reading.action == "take"):
            return
        self._asked = choice.id
        found = next((p for p in scene.pieces if p.id == piece), None)
        sentences = []
        if found is None or choice.reading.nothing_fits:
            sentences.append(self._questions.phrases.nothing_fits)
        # Even a poor guess is named, because a yes would take it.
        if found:
            name_of = self._conversation.resolver.name_of
            sentences.append(self._questions.about(found, scene, trial.request.text, name_of))
        yield Say(" ".join(sentences))

    def _pursue(self, trial: Trial, piece: str, now: float) -> Iterator[Act]:
        settings, choice, errand = self._conversation.settings, trial.choice, self._errand
        seen = self._picks.in_view(piece, now)
        if errand is None or (errand.trial, errand.piece) != (trial, piece):
            if self._taken and (self._taken.trial, self._taken.piece) == (trial, piece):
                return  # one confirmation, one pick
            if errand and errand.trial in (trial, *trial.repairs):
                yield from self._cancel(errand, now)
            errand = self._errand = _Errand(trial, piece, f"{choice.id}/{piece}")
            yield Guess(piece, seen.pose if seen else None)
        # Half a sentence may still turn to another piece.
        sure = trial.confirmed is not None and trial.request.final
        bold = settings.take_unconfirmed and trial.request.final and choice.reading.action == "take"
        bold = bold and not (trial.rejected or trial.name)  # to name a piece is not to ask for it
        if seen is None:
            if sure and errand is not self._taken:
                yield Say(self._questions.phrases.not_seen)
                self._picks.not_seen(piece, now)
                self._taken = errand
            return
        speed = 1.0 if sure else min(1.0, max(_SLOWEST, choice.reading.scores.get(piece, 0.0)))
        if sure or bold:
            hover = _CONFIRMED_HOVER if sure else settings.longest_hover * (1 - choice.margin)
            yield from self._take(errand, seen, speed, hover, now)
        elif errand.last is None or abs(errand.last.speed - speed) > 0.05:
            errand.last = Command("hover", now, errand.id, piece, speed)
            yield errand.last

    def _take(
        self, errand: _Errand, piece: Piece, speed: float, hover: float, now: float
    ) -> Iterator[Act]:
        trial, settings = errand.trial, self._conversation.settings
        wish = (trial.place, trial.confirmed)
        first = errand is not self._taken
        if not first and errand.wish in (None, wish):
            return
        errand.wish = wish
        default = (settings.place_x, settings.place_y)
        self._landings = {k: v for k, v in self._landings.items() if 0 <= now - v[0] < _CARRYING}
        on_their_way = [lying for _, lying in self._landings.values()]
        spot = free_spot(self._conversation.scene, piece, trial.place, default, on_their_way)
        if first:
            self._taken = errand
            self._picking.append(errand)
            self._picks.add(errand.id, piece.id, now, now if trial.confirmed else now + hover)
        if spot is not None:
            self._landings[piece.id] = (now, landed(piece, spot))
            errand.last = Command("take", now, errand.id, piece.id, speed, hover, spot)
            yield errand.last
        elif piece.x is not None:
            yield Say(self._questions.phrases.no_room)
        yield from self.tick(now)

    def _let_go(self, now: float) -> Iterator[Act]:
        if self._errand:
            yield from self._cancel(self._errand, now)
            yield Guess("")
        self._errand = None

    def _cancel(self, errand: _Errand, now: float) -> Iterator[Act]:
        unpicked = errand.id in self._picks
        if errand is self._taken or unpicked:
            self._landings.pop(errand.piece, None)
        self._picks.give_up(errand.id, "the request was withdrawn")
        # Where a no turns out to be misheard, the confirmation is still owed its pick.
        if errand is self._taken and (unpicked or errand.trial.confirmed != errand.piece):
            self._taken = None
        if errand.last:
            yield Command("cancel", now, errand.id)
