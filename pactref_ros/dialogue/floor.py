"""The state that words and feedback both work on: which choice stands, and what was said of it."""

from collections.abc import Iterator
from dataclasses import dataclass

from pactref_ros.dialogue.interpreter import Interpreter, target_of
from pactref_ros.dialogue.ledger import Ledger, Turn
from pactref_ros.dialogue.placement import Place
from pactref_ros.dialogue.settings import DialogueSettings
from pactref_ros.dialogue.trial import Choice, Trial
from pactref_ros.records import Mention, Resolution, Scene, Utterance
from pactref_ros.resolver.interface import Reading, Resolver


@dataclass(frozen=True)
class Goal:
    """The trial that the robot should act on from now on; None to let go of the last one."""

    trial: Trial | None


@dataclass(frozen=True)
class Halt:
    on: bool


# A Trial comes out whenever its final words or its verdicts have changed.
Output = Resolution | Goal | Halt | Trial


class Floor:
    def __init__(self, resolver: Resolver, lang: str, settings: DialogueSettings) -> None:
        self.resolver, self.settings = resolver, settings
        self.interpreter = Interpreter(resolver, lang)
        self.ledger = Ledger()
        self.scene = Scene(())
        self.now: float | None = None
        self.halted = False  # by a spoken stop, or by whoever sets this
        self.clear()

    def clear(self) -> None:
        self.current: Trial | None = None  # what "the latest choice" belongs to
        self.answered: Trial | None = None
        self.last_turn: Turn | None = None

    def revise(
        self,
        turn: Turn,
        request: Utterance,
        target: Reading,
        repairs: tuple[Trial, ...] = (),
        place: Place | None = None,
    ) -> Choice:
        trial = turn.trial = turn.trial or Trial(request, target, turn.started)
        trial.request, trial.reading, trial.repairs = request, target, repairs
        trial.place = place or (repairs[-1].place if repairs else None)
        choice = self.ledger.choose(turn, trial, target, self.now)
        said_yes_to = trial.confirmed_by
        if said_yes_to and said_yes_to.piece == trial.confirmed != choice.piece:
            trial.retract(said_yes_to)  # that yes was to half a sentence
        return choice

    def next_guess(self, turn: Turn, trial: Trial) -> Choice | None:
        target = target_of(self.interpreter.read(trial.request, trial.ruled_out))
        return self.ledger.choose(turn, trial, target, self.now) if target else None

    def announce(
        self, turn: Turn, choice: Choice | None, readings: tuple[Reading, ...] = ()
    ) -> Resolution:
        if choice:
            identity = choice.id
            readings = readings if target_of(readings) else (*readings, choice.reading)
        elif turn.resolution and turn.resolution.piece is None:
            identity = turn.resolution.choice
        else:
            identity = self.ledger.new_id(turn)
        choices = [choice if choice and r.target else self._aside(turn, r) for r in readings]
        return Resolution(
            choice=identity,
            utterance=turn.id,
            time=turn.utterance.time,
            final=turn.utterance.final,
            piece=choice.piece if choice else None,
            action=choice.reading.action if choice and choice.piece else "none",
            scores=choice.reading.scores if choice else {},
            mentions=tuple(Mention(c.reading.text, c.piece, c.id) for c in choices),
            evidence=choice.reading.evidence if choice else {},
        )

    def judge(
        self, choice: Choice, right: bool, piece: str | None = None, *, spoken: bool = False
    ) -> Iterator[Trial]:
        piece = piece or choice.piece
        if piece is None:
            return
        trial = self.answered = choice.trial
        if right:
            trial.confirm(choice, piece)
        else:
            trial.reject(piece)
        trial.answered, trial.said_yes = self.now, right and spoken
        yield from self.settle(trial)

    def settle(self, trial: Trial) -> Iterator[Trial]:
        for changed in [*trial.pass_on_confirmation(), trial]:
            if self.settings.learning:
                changed.teach(self.resolver)
            if changed.request.final:
                yield changed

    def _aside(self, turn: Turn, reading: Reading) -> Choice:
        """A mention beside the target has a choice of its own, which feedback can name."""
        trial = Trial(turn.utterance, reading, turn.started)
        return self.ledger.choose(turn, trial, reading, self.now)


def within(seconds: float, then: float | None, now: float | None) -> bool:
    """Records without times all count as one moment."""
    return then is None or now is None or abs(now - then) <= seconds
