"""The paper's model as a resolver: a linear classifier with one class for each kind of piece."""

from collections.abc import Mapping, Sequence, Set
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import numpy as np

from pactref_ros.errors import UserError
from pactref_ros.language.words import tokenize
from pactref_ros.records import Piece, Scene, Utterance
from pactref_ros.resolver.interface import Reading
from pactref_ros.resolver.ngram import Gram, Lidstone, ngrams
from pactref_ros.resolver.paper_equations import (
    Array,
    Hyperparameters,
    Pacts,
    bag_weight,
    joint_score,
    lambda_r,
    words_of,
    z_scored_cross_entropy,
)

if TYPE_CHECKING:
    from pactref_ros.language.taggers import MentionFinder

FORMAT = 1
_FILE = "paper.json"
_TAKE_ABOVE = 0.5  # the best piece is likelier than all the others together


class _Header(msgspec.Struct):
    format: int


class PaperModel(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    settings: Hyperparameters
    referents: tuple[str, ...]  # shapes, or the ids of pieces that have none
    experience: tuple[tuple[tuple[Gram, float], ...], ...]  # n-gram counts by referent
    entropy_weights: tuple[tuple[float, ...], ...]  # [scored referent][class]
    word_weights: dict[str, tuple[float, ...]]
    intercepts: tuple[float, ...]
    sharpness: float  # turns the classifier's margins into probabilities

    def __post_init__(self) -> None:
        rows = (*self.entropy_weights, *self.word_weights.values(), self.intercepts)
        if {len(row) for row in (*rows, self.experience, self.entropy_weights)} != {
            len(self.referents)
        }:
            raise ValueError("its tables do not match its referents")

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _FILE).write_bytes(msgspec.json.encode(self))

    @staticmethod
    def load(folder: Path) -> "PaperModel":
        path = folder / _FILE
        try:
            stored = path.read_bytes()
            if msgspec.json.decode(stored, type=_Header).format > FORMAT:
                raise UserError(f"{path} is from a newer pactref: upgrade, or train it again")
            return msgspec.json.decode(stored, type=PaperModel)
        except (OSError, msgspec.MsgspecError, UnicodeError) as error:
            raise UserError(f"{path} is missing or damaged ({error}): train it again") from None

    def resolver(self, lang: str, finder: "MentionFinder | None" = None) -> "PaperResolver":
        """The model knows only the words that it was trained on, whatever `lang` is."""
        return PaperResolver(self, finder)


def kinds_of(piece: Piece) -> dict[str, float]:
    """The classes that a piece may belong to, with their probabilities."""
    return piece.shapes() or {piece.id: 1.0}


class _Lesson(NamedTuple):
    words: tuple[str, ...]
    referents: dict[int, float]


class PaperResolver:
    """As in the paper, it has no discourse and learns nothing from a no."""

    def __init__(self, model: PaperModel, finder: "MentionFinder | None") -> None:
        self._model, self._finder = model, finder
        self._index = {name: i for i, name in enumerate(model.referents)}
        self._experience = [Lidstone(model.settings.k_ex, dict(c)) for c in model.experience]
        self._entropy_weights = np.array(model.entropy_weights)
        self._pacts = Pacts(len(model.referents), model.settings)
        self._pieces: tuple[Piece, ...] = ()
        self._names: dict[str, list[str]] = {}

    def see(self, scene: Scene) -> None:
        self._pieces = scene.pieces

    def read(self, utterance: Utterance, ruled_out: Set[str] = frozenset()) -> tuple[Reading, ...]:
        """The first mention is taken to be the target."""
        words = tokenize(utterance.text)
        if not (words and words_of(utterance.text) and self._pieces):
            return ()
        if utterance.mention or self._finder is None:
            texts = [utterance.text]
        else:
            texts = [" ".join(words[span.start : span.end]) for span in self._finder.find(words)]
        return tuple(
            self._reading(text, ruled_out if i == 0 else frozenset(), target=i == 0)
            for i, text in enumerate(texts)
        )

    def hear(self, readings: tuple[Reading, ...]) -> None:
        pass

    def confirm(self, reading: Reading, piece: str) -> object:
        lesson = self._teach(reading.text, {piece: 1.0})
        self._names.setdefault(piece, []).append(reading.text)
        return lesson, piece, reading.text

    def reject(self, reading: Reading, piece: str) -> object:
        return None

    def retract(self, lesson: object) -> None:
        if isinstance(lesson, tuple):
            (words, referents), piece, text = lesson
            for referent, weight in referents.items():
                self._pacts.teach(words, referent, -weight)
            names = self._names[piece]
            del names[-1 - names[::-1].index(text)]

    def recall(self, text: str, pieces: Mapping[str, float]) -> None:
        self._teach(text, pieces)
        if len(pieces) == 1:
            self._names.setdefault(next(iter(pieces)), []).append(text)

    def new_game(self) -> None:
        pass

    def name_of(self, piece: str) -> str | None:
        names = self._names.get(piece)
        return names[-1] if names else None

    def _teach(self, text: str, pieces: Mapping[str, float]) -> _Lesson:
        lesson = _Lesson(words_of(text), {})
        for piece, shares in zip(self._pieces, self._shares(), strict=True):
            if piece.id in pieces and shares.any():
                referent = int(shares.argmax())
                lesson.referents[referent] = lesson.referents.get(referent, 0) + pieces[piece.id]
        for referent, weight in lesson.referents.items():
            self._pacts.teach(lesson.words, referent, weight)
        return lesson

    def _shares(self) -> Array:
        """[piece][referent]. A piece of a kind that the model never saw has none."""
        shares = np.zeros((len(self._pieces), len(self._index)))
        for row, piece in zip(shares, self._pieces, strict=True):
            for kind, p in kinds_of(piece).items():
                if kind in self._index:
                    row[self._index[kind]] = p
        return shares

    def _margins(self, words: Sequence[str]) -> tuple[Array, Array, Array]:
        """The classifier's margins; the part that the pacts add; and each word's own part."""
        model, settings = self._model, self._model.settings
        grams = ngrams(words, settings.n_ex)
        p_ex = np.array([sum(ex.log_probabilities(grams)) for ex in self._experience])
        weight = lambda_r(np.array(self._pacts.o_r), settings.lam, settings.stable)
        joint = joint_score(p_ex, np.array(self._pacts.p_pact(words)), weight)
        entropies = z_scored_cross_entropy(np.array([joint, p_ex]), len(words))
        with_pacts, without = entropies @ self._entropy_weights
        unknown = (0.0,) * len(self._index)
        lexical = np.array([model.word_weights.get(word, unknown) for word in words])
        lexical *= bag_weight(words)
        return with_pacts + lexical.sum(axis=0) + model.intercepts, with_pacts - without, lexical

    def _reading(self, text: str, ruled_out: Set[str], *, target: bool) -> Reading:
        margins, pact, lexical = (self._model.sharpness * m for m in self._margins(words_of(text)))
        ids, shares = [piece.id for piece in self._pieces], self._shares()
        allowed = np.array([piece not in ruled_out for piece in ids], dtype=float)
        odds = allowed * (shares @ np.exp(margins - margins.max()))
        nothing_fits = not odds.any()
        odds = allowed if nothing_fits else odds
        scores = odds / (odds.sum() or 1)
        parts = {"pact": shares @ pact, "experience": shares @ (margins - margins.mean() - pact)}
        pulls = (lexical - lexical.mean(axis=1, keepdims=True)) @ shares[scores.argmax()]
        return Reading(
            text=text,
            scores=dict(zip(ids, scores.tolist(), strict=True)),
            action="take" if scores.max() > _TAKE_ABOVE and not nothing_fits else "ask",
            target=target,
            nothing_fits=nothing_fits,
            evidence={
                "parts": {
                    name: dict(zip(ids, part.round(3).tolist(), strict=True))
                    for name, part in parts.items()
                },
                "words": [
                    {"text": word, "weight": pull, "novel": word not in self._model.word_weights}
                    for word, pull in zip(words_of(text), pulls.round(3).tolist(), strict=True)
                ],
            },
        )
