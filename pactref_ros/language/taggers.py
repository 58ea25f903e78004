"""A model's two networks, and the filter and finder that are made from them."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pactref_ros.language.disfluency import DisfluencyFilter
from pactref_ros.language.formation import vocabulary
from pactref_ros.language.lexicon import Lexicon, WordsForm, lexicon_of
from pactref_ros.language.mentions import MentionFinder, Span
from pactref_ros.language.network import Network
from pactref_ros.language.network_files import damaged, load_networks, save_networks

__all__ = ["DisfluencyFilter", "MentionFinder", "Span", "Taggers"]

_MODELS = Path(__file__).parents[1] / "models"
SHIPPED = _MODELS / "default" / "language"
TALK = _MODELS / "talk"  # by language code; they have seen no dialogue, so every model shares them
_FILE = "taggers.npz"


@dataclass(frozen=True, eq=False)
class Taggers:
    repairs: Network
    mentions: Network

    def disfluency_filter(self, lang: str) -> DisfluencyFilter:
        lexicon = lexicon_of(lang)
        return DisfluencyFilter(self.repairs, lexicon, _talk_network(lexicon.form.code))

    def mention_finder(self, lang: str) -> MentionFinder:
        return MentionFinder(self.mentions, lexicon_of(lang), vocabulary(lang).frequency)

    def save(self, folder: Path) -> None:
        save_networks(Path(folder, _FILE), repairs=self.repairs, mentions=self.mentions)

    @staticmethod
    def load(folder: Path) -> "Taggers":
        path = Path(folder, _FILE)
        repairs, mentions = load_networks(path, "repairs", "mentions")
        try:  # arrays of the wrong shape should fail here, and not at the first word
            DisfluencyFilter(repairs, Lexicon(WordsForm())).tag(["1", "1"])
            MentionFinder(mentions, Lexicon(WordsForm())).find(["1"])
        except (LookupError, TypeError, ValueError):
            raise damaged(path) from None
        return Taggers(repairs, mentions)

    @staticmethod
    @cache
    def shipped() -> "Taggers":
        return Taggers.load(SHIPPED)

    @staticmethod
    def of_model(folder: str) -> "Taggers":
        """Those in a model's folder, without reading its other parts; if none, those that ship."""
        return Taggers.load(Path(folder).expanduser() / SHIPPED.name if folder else SHIPPED)


@cache
def _talk_network(code: str) -> Network | None:
    path = TALK / f"{code}.npz"
    return load_networks(path, "repairs")[0] if path.is_file() else None
