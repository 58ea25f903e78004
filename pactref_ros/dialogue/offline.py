"""The filter and the conversation in one process, without ROS."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from pactref_ros.dialogue.conversation import Conversation
from pactref_ros.dialogue.settings import DialogueSettings
from pactref_ros.records import Input, Partner, Resolution, Utterance
from pactref_ros.resolver.model import Model
from pactref_ros.resolver.partners import PartnerResolver
from pactref_ros.resolver.store import default_store


def store_of(settings: DialogueSettings) -> Path | None:
    if not settings.remember:
        return None
    return Path(settings.store).expanduser() if settings.store else default_store()


def open_conversation(
    model: Model, settings: DialogueSettings, store: Path | None = None, *, guess_again: bool = True
) -> Conversation:
    """The caller closes its `resolver`. Without a `store`, nothing is read from disk or written."""
    resolver = PartnerResolver(
        lambda: model.resolver(settings.lang, settings.method), store, settings.run
    )
    # Late feedback for a node that has since restarted must not meet a new choice of the same id.
    prefix = f"u-{secrets.token_hex(3)}-" if store and guess_again else "u"
    conversation = Conversation(
        resolver, settings.lang, settings, guess_again=guess_again, id_prefix=prefix
    )
    if settings.partner and not resolver.resumed:
        conversation.handle(Partner(settings.partner))
    return conversation


class Listener:
    """Takes records one by one, and answers each utterance with its resolution."""

    def __init__(
        self,
        model: Model,
        settings: DialogueSettings,
        store: Path | None = None,
        *,
        guess_again: bool = True,
    ) -> None:
        self._filter = model.taggers.disfluency_filter(settings.lang)
        self.conversation = open_conversation(model, settings, store, guess_again=guess_again)

    def handle(self, record: Input) -> Resolution | None:
        if not isinstance(record, Utterance):
            self.conversation.handle(record)
            return None
        outputs = self.conversation.handle(self._filter.clean(record))
        return next(output for output in outputs if isinstance(output, Resolution))

    def close(self) -> None:
        self.conversation.resolver.close()


def resolve_all(model: Model, records: Iterable[Input], lang: str) -> Iterator[Resolution]:
    with closing(Listener(model, DialogueSettings(lang=lang))) as listener:
        yield from filter(None, map(listener.handle, records))
