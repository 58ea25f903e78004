"""The default method: one small set of shared weights scores each candidate piece."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from pactref_ros.errors import UserError
from pactref_ros.language.mishearing import WordCounts
from pactref_ros.language.taggers import MentionFinder
from pactref_ros.language.words import tokenize
from pactref_ros.records import Scene, Utterance
from pactref_ros.resolver import verdict, weights
from pactref_ros.resolver.description import Description
from pactref_ros.resolver.discourse import Belief, Discourse, Entry, State
from pactref_ros.resolver.ear import Ear
from pactref_ros.resolver.experience import Counts, Experience
from pactref_ros.resolver.interface import Reading
from pactref_ros.resolver.lexicon import lexicon
from pactref_ros.resolver.mentions import Mention, Mentions
from pactref_ros.resolver.novelty import Echoes, Weighting
from pactref_ros.resolver.pacts import Lesson
from pactref_ros.resolver.scoring import Scored, Scorer
from pactref_ros.resolver.table import Vector
from pactref_ros.resolver.wording import Wording

FORMAT = 1
_FILE = "ranker.json"
_LIKELY = 0.05  # less likely referents are left out of the discourse
_ALTERNATIVES = 3
_AS_HEARD = 0.3  # the weight of doubtful words as they came, beside the likeliest ones


class _Version(msgspec.Struct):
    format: int


class _Stored(_Version):
    weights: dict[str, dict[str, float]]  # by feature, then context
    experience: Counts
    weighting: Weighting
    speech: WordCounts


@dataclass(frozen=True, eq=False)
class RankerModel:
    counts: Counts
    weights: Vector  # weights.FEATURES by weights.CONTEXTS
    weighting: Weighting = "rarity"
    speech: WordCounts = field(default_factory=WordCounts)

    def resolver(self, lang: str, finder: MentionFinder | None) -> "Ranker":
        """Without a finder, every utterance is one mention."""
        return Ranker(self, lang, finder)

    def save(self, folder: Path) -> None:
        named = {
            feature: {context: w for context, w in zip(weights.CONTEXTS, row, strict=True) if w}
            for feature, row in zip(weights.FEATURES, self.weights.tolist(), strict=True)
        }
        folder.mkdir(parents=True, exist_ok=True)
        stored = _Stored(FORMAT, named, self.counts, self.weighting, self.speech)
        (folder / _FILE).write_bytes(msgspec.json.encode(stored, order="sorted") + b"\n")

    @classmethod
    def load(cls, folder: Path) -> "RankerModel":
        path = folder / _FILE
        try:
            text = path.read_bytes()
            if msgspec.json.decode(text, type=_Version).format > FORMAT:
                raise UserError(f"{path} was made by a newer pactref: upgrade, or train it again")
            stored = msgspec.json.decode(text, type=_Stored)
            rows = [stored.weights[feature] for feature in weights.FEATURES]
        except FileNotFoundError:
            raise UserError(f"{path} is missing: `pactref train` makes it") from None
        except (msgspec.MsgspecError, KeyError, ValueError) as error:
            raise UserError(f"{path} is damaged ({error}): train it again") from None
        matrix = np.array([[row.get(context, 0.0) for context in weights.CONTEXTS] for row in rows])
        return cls(stored.experience, matrix, stored.weighting, stored.speech)


class Memo(NamedTuple):
    entry: Entry
    scored: Scored | None  # None where there was no candidate
    heard: str  # the sentence that it was found in, as the recogniser wrote it; empty if none


class _Taught(NamedTuple):
    lesson: Lesson
    entry: Entry
    before: tuple[Belief, str | None, frozenset[str]]


class Ranker:
    """Implements `Resolver`."""

    def __init__(self, model: RankerModel, lang: str, finder: MentionFinder | None) -> None:
        words = lexicon(lang)
        experience = Experience(model.counts, Path(lang).stem, words.nearest)
        echoes = Echoes(lang, model.weighting)
        wording = Wording(model.counts.wording, lang, echoes)
        self._scorer = Scorer(experience, wording, echoes, model.weights)
        self._mentions = Mentions(words, finder)
        self._discourse = Discourse()
        self._ear = Ear(model.speech, lang)

    def see(self, scene: Scene) -> None:
        self._scorer.see(scene)

    def read(self, utterance: Utterance, ruled_out: Set[str] = frozenset()) -> tuple[Reading, ...]:
        if self._ear.is_in_doubt and not utterance.mention:
            readings = self._read_with_guesses(utterance, ruled_out)
        else:
            readings = self._read(utterance, utterance.text, ruled_out)
        if utterance.alternatives:
            return self._with_alternatives(readings, utterance, ruled_out)
        if utterance.final:
            return verdict.doubted(readings, verdict.badly_heard(utterance.words))
        return readings

    def hear(self, readings: tuple[Reading, ...]) -> None:
        for text in dict.fromkeys(filter(None, (reading.memo.heard for reading in readings))):
            self._ear.hear(text)
        for reading in readings:
            self._discourse.enter(reading.memo.entry)

    def confirm(self, reading: Reading, piece: str) -> object:
        entry = reading.memo.entry
        taught = self._teach(entry, {piece: 1.0})
        self._discourse.revise(entry, {piece: 1.0}, piece, entry.refused - {piece})
        return taught

    def reject(self, reading: Reading, piece: str) -> object:
        entry = reading.memo.entry
        taught = self._teach(entry, {piece: -1.0})
        refused = entry.refused | {piece}
        rest = {name: p for name, p in reading.scores.items() if name not in refused}
        total = sum(rest.values())
        belief = {name: p / total for name, p in rest.items() if p > _LIKELY * total}
        self._discourse.revise(entry, belief, piece, refused)
        return taught

    def retract(self, lesson: object) -> None:
        assert isinstance(lesson, _Taught)
        self._scorer.pacts.retract(lesson.lesson)
        self._discourse.revise(lesson.entry, *lesson.before)

    def recall(self, text: str, pieces: Mapping[str, float]) -> None:
        mention = self._mentions.whole(text, "", self._scorer.looks, self._scorer.pacts.vocabulary)
        self._learn(_worded(mention), dict(pieces))

    def new_game(self) -> None:
        self._discourse = Discourse()

    def name_of(self, piece: str) -> str | None:
        return self._scorer.pacts.name_of(piece)

    def _teach(self, entry: Entry, pieces: dict[str, float]) -> _Taught:
        lesson = self._learn(entry.said, pieces)
        return _Taught(lesson, entry, (entry.belief, entry.shown, entry.refused))

    def _learn(self, said: Description, pieces: dict[str, float]) -> Lesson:
        looks = self._scorer.looks
        colours = {p: looks.best_colours[looks.index[p]] for p in pieces if p in looks.index}
        lesson = Lesson(said, pieces, colours)
        self._scorer.pacts.learn(lesson)
        return lesson

    def _read(self, utterance: Utterance, text: str, ruled_out: Set[str]) -> tuple[Reading, ...]:
        looks, names = self._scorer.looks, self._scorer.pacts.vocabulary
        earlier = self._discourse.state
        if utterance.mention:
            mention = self._mentions.whole(text, utterance.before, looks, names)
            return (self._reading(mention, utterance, earlier, ruled_out),)
        readings: list[Reading] = []
        for mention in self._mentions.find(text, utterance.before, looks, names, bool(ruled_out)):
            if readings:
                earlier = earlier.after(readings[-1].memo.entry)
            barred = ruled_out if mention.target else frozenset()
            readings.append(self._reading(mention, utterance, earlier, barred))
        return tuple(readings)

    def _read_with_guesses(self, utterance: Utterance, ruled_out: Set[str]) -> tuple[Reading, ...]:
        """The words as heard remain a hypothesis, and win if they make more sense at this table."""
        looks = self._scorer.looks
        names = self._scorer.pacts.vocabulary.words.keys() | looks.own_labels.keys()
        text, guesses = self._ear.restore(utterance.text, names)
        readings = self._read(utterance, text, ruled_out)
        if guesses and utterance.final:
            as_heard = self._read(utterance, utterance.text, ruled_out)
            if any(r.target and r.memo.scored and r.memo.scored.settled for r in as_heard):
                return as_heard  # the partner's own name for a piece
            readings = verdict.mixed([(1.0, readings), (_AS_HEARD, as_heard)])
        return verdict.doubted(readings, guesses)

    def _reading(
        self, mention: Mention, utterance: Utterance, earlier: State, ruled_out: Set[str]
    ) -> Reading:
        ids, text, target = self._scorer.looks.ids, mention.text, mention.target
        entry = Entry(_worded(mention), {}, utterance.time, utterance.speaker, mention.landmark)
        heard = "" if utterance.mention else utterance.text
        allowed = np.array([name not in ruled_out for name in ids]) if ruled_out else None
        if not ids or (allowed is not None and not allowed.any()):
            evidence = {"parts": {}, "words": [], "naming": bool(mention.said.terms)}
            memo = Memo(entry, None, heard)
            return Reading(text, dict.fromkeys(ids, 0.0), "ask", target, True, evidence, memo)
        scored = self._scorer.score(entry, earlier, mention.lead, allowed)
        probabilities = scored.probabilities(allowed)
        best = int(probabilities.argmax())
        scores = dict(zip(ids, probabilities.tolist(), strict=True))
        entry.belief = {name: p for name, p in scores.items() if p > _LIKELY}
        entry.shown = ids[best]
        action, nothing_fits = verdict.decide(mention, scored, probabilities, allowed)
        evidence = verdict.explain(mention, scored, best, ids, self._scorer.echoes)
        memo = Memo(entry, scored, heard)
        return Reading(text, scores, action, target, nothing_fits, evidence, memo)

    def _with_alternatives(
        self, readings: tuple[Reading, ...], utterance: Utterance, ruled_out: Set[str]
    ) -> tuple[Reading, ...]:
        """Mixes the recogniser's hypotheses, by confidence and by how much sense they make."""
        words = tokenize(utterance.text)
        heard: list[tuple[float, tuple[Reading, ...]]] = []
        for alternative in sorted(utterance.alternatives, key=lambda a: -a.confidence):
            other = tokenize(alternative.text)
            # A much longer one still holds the disfluencies that the filter took out of `text`.
            usable = other != words and abs(len(other) - len(words)) <= 1
            if usable and alternative.confidence > 0 and len(heard) < _ALTERNATIVES:
                heard.append(
                    (alternative.confidence, self._read(utterance, alternative.text, ruled_out))
                )
        if not heard:
            return readings
        own = max(1 - sum(confidence for confidence, _ in heard), heard[0][0])
        return verdict.mixed([(own, readings), *heard])


def _worded(mention: Mention) -> Description:
    if not mention.said.words:
        mention.said.words = tuple(tokenize(mention.text))
    return mention.said
