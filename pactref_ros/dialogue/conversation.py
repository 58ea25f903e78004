"""The grounding loop: fluent words, scenes and feedback in; choices and goals out.

It reads no clock, so a node, a bag and an evaluation make the same choices.
"""

import logging
from collections.abc import Iterator

from pactref_ros.dialogue.feedback import take_feedback
from pactref_ros.dialogue.floor import Floor, Goal, Output, within
from pactref_ros.dialogue.hearing import take_utterance
from pactref_ros.dialogue.ledger import UtteranceIds
from pactref_ros.dialogue.settings import DialogueSettings
from pactref_ros.errors import UserError
from pactref_ros.records import Feedback, Game, Input, Partner, Scene, Utterance
from pactref_ros.resolver.partners import PartnerResolver

_log = logging.getLogger(__name__)

_EARLIEST = 60.0  # seconds by which feedback may overtake its choice


class Conversation(Floor):
    resolver: PartnerResolver

    def __init__(
        self,
        resolver: PartnerResolver,
        lang: str,
        settings: DialogueSettings | None = None,
        *,
        guess_again: bool = True,
        id_prefix: str = "u",
    ) -> None:
        """Without `guess_again`, a `feedback` no is not followed by the next guess."""
        super().__init__(resolver, lang, settings or DialogueSettings())
        self.ids = UtteranceIds(id_prefix)
        self._guess_again = guess_again

    def handle(self, record: Input) -> list[Output]:
        return list(self.stream(record))

    def stream(self, record: Input) -> Iterator[Output]:
        """Like `handle`, but an abort comes out before the work on the next guess begins."""
        if isinstance(record, Scene):
            self.scene = record
            self.resolver.see(record)
            return
        self.now = _arrival(record)
        match record:
            case Utterance():
                utterance = self.ids.identify(record)
                yield from take_utterance(self, utterance.id or "", utterance)
            case Feedback() if self.ledger.is_early(record):
                self.ledger.wait(record)
            case Feedback():
                yield from take_feedback(self, record, self._guess_again)
            case Game():
                self.clear()
                yield Goal(None)
                self.resolver.new_game()
            case Partner():
                self.clear()
                self.ledger.close()
                yield Goal(None)
                self.resolver.change_partner(record.name, record.pacts)
        for feedback in self.ledger.due():
            if not within(_EARLIEST, _arrival(feedback), self.now):
                _log.warning("feedback skipped: it came long before its choice")
                continue
            try:
                yield from take_feedback(self, feedback, self._guess_again)
            except UserError as error:
                _log.warning("feedback skipped: %s", error)


def _arrival(record: Input) -> float | None:
    return record.time if record.received is None else record.received
