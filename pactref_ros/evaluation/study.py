"""Plans and runs an evaluation: one model for each fold, and every protocol played to it."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from pactref_ros.corpus.types import Dialogue
from pactref_ros.dialogue.settings import DialogueSettings
from pactref_ros.errors import UserError
from pactref_ros.evaluation.folds import TEST, Fold, folds
from pactref_ros.evaluation.outcomes import Outcome, Run
from pactref_ros.evaluation.parallel import in_parallel
from pactref_ros.evaluation.protocols import CONDITIONS, Condition, play
from pactref_ros.language import training as language_training
from pactref_ros.language.taggers import Taggers
from pactref_ros.resolver import paper_training, ranker_training
from pactref_ros.resolver.model import Method, Model
from pactref_ros.resolver.paper_equations import Hyperparameters
from pactref_ros.resolver.paper_training import has_fixed_pieces
from pactref_ros.settings import build

_log = logging.getLogger(__name__)


ABLATIONS: dict[str, dict[str, Any]] = {
    **{
        f"ranker without {part}": {"without": {part}}
        for part in ("pact", "experience", "discourse", "novelty")
    },
    "ranker with Algorithm 1's weights": {"weighting": "paper"},
}


class _Test(NamedTuple):
    protocol: str
    split: str
    method: str
    dialogue: str


def _model_method(method: str) -> str:
    return "ranker" if method in ABLATIONS else method


@dataclass(frozen=True)
class Study:
    dialogues: Sequence[Dialogue]
    methods: tuple[str, ...] = ("ranker", "paper")
    protocols: tuple[str, ...] = ("paper",)
    held_out: tuple[str, ...] = ()
    full: bool = False  # also Experiment 2, and corpora whose pieces change with each episode
    ablations: bool = False
    retrain: bool = True
    draws: int = 5
    most_folds: int = 10
    lang: str = "de"
    settings: Hyperparameters = field(default_factory=Hyperparameters)
    model: Model | None = None  # tested as it is, instead of training one for each fold
    jobs: int = 1

    @cached_property
    def corpora(self) -> dict[str, list[Dialogue]]:
        """The dialogues that have something to score."""
        corpora: dict[str, list[Dialogue]] = {}
        for dialogue in self.dialogues:
            if any(dialogue.references()):
                corpora.setdefault(dialogue.corpus, []).append(dialogue)
        return corpora

    @cached_property
    def fixed_corpora(self) -> dict[str, list[Dialogue]]:
        """Those about one set of pieces, in which pacts can form."""
        return {c: group for c, group in self.corpora.items() if all(map(has_fixed_pieces, group))}

    def folds(self, corpus: str) -> list[Fold]:
        return folds([d.id for d in self.corpora[corpus]], self.held_out, self.most_folds)

    @cached_property
    def runs(self) -> list[Run]:
        """Computed on first use. This is where the time goes."""
        plan = self._plan()
        _log.info("testing %d model(s)", len(plan))
        worker = replace(self)  # without what has been cached
        tasks = [(worker, training, tests) for training, tests in plan.items()]
        runs: dict[tuple[str, str, str, str], Run] = {}
        for results in in_parallel(Study._train_and_test, tasks, self.jobs, "models"):
            for test, outcomes in results:
                corpus = test.dialogue.partition("/")[0]
                key = corpus, test.protocol, test.split, test.method
                pooled = corpus not in self.fixed_corpora
                runs.setdefault(key, Run(*key, pooled=pooled)).outcomes += outcomes
        for run in runs.values():
            distinct = {(outcome.dialogue, outcome.reference) for outcome in run.outcomes}
            run.repeats = len(run.outcomes) // max(len(distinct), 1) or 1
        corpora, protocols = list(self.corpora), list(CONDITIONS)
        return sorted(
            (run for run in runs.values() if run.outcomes),
            key=lambda run: (corpora.index(run.corpus), protocols.index(run.protocol), run.split),
        )

    def check(self) -> None:
        """Raises UserError at once, rather than after minutes, if nothing can be tested."""
        self._plan()

    def _plan(self) -> dict[tuple[str, ...], list[_Test]]:
        """The tests, by the dialogues that their model is trained on."""
        plan: dict[tuple[str, ...], list[_Test]] = {}
        tested = self.corpora if self.full or not self.fixed_corpora else self.fixed_corpora
        for corpus, group in tested.items():
            for fold in self._folds_to_run(corpus):
                for protocol in self.protocols:
                    if not self._applies(CONDITIONS[protocol], corpus, group):
                        continue
                    for training in self._training_sets(corpus, fold, CONDITIONS[protocol]):
                        for method in self._methods_for(corpus, protocol, training):
                            tests = (_Test(protocol, fold.split, method, d) for d in fold.tested)
                            plan.setdefault(training, []).extend(tests)
        if plan:
            return plan
        if not self.corpora:
            raise UserError("there is no referring expression to score")
        if self.model and not any(map(self._folds_to_run, tested)):
            raise UserError(
                "the model was trained on every one of these dialogues: leave out --model, "
                "or train one with --exclude"
            )
        if sum(map(len, self.corpora.values())) == 1 and not self.model:
            raise UserError(
                "one dialogue cannot be both trained on and tested: add more, or PentoRef, "
                "or test a trained model with --model"
            )
        raise UserError("these methods and protocols do not apply to this data")

    def _folds_to_run(self, corpus: str) -> list[Fold]:
        if self.model is None:
            return self.folds(corpus)
        unseen = tuple(d.id for d in self.corpora[corpus] if d.id not in self.model.dialogues)
        return [Fold(TEST, unseen, ())] if unseen else []

    def _applies(self, condition: Condition, corpus: str, group: list[Dialogue]) -> bool:
        if corpus not in self.fixed_corpora:
            return condition == CONDITIONS["paper"]
        if condition.variant == "repainted":
            return any(piece.colour for piece in group[0].turns[0].scene.pieces)
        if condition.training != "all":
            return not self.model and (condition.training == "one pair" or len(self.corpora) > 1)
        return not condition.tracker or all(dialogue.frames for dialogue in group)

    def _training_sets(
        self, corpus: str, fold: Fold, condition: Condition
    ) -> list[tuple[str, ...]]:
        if self.model:
            return [self.model.dialogues]
        others = {d.id for d in self.dialogues if d.corpus != corpus and d.id not in self.held_out}
        if condition.training == "all":
            sets = [{*fold.training, *others}]
        else:
            extra = set() if condition.training == "one pair" else others
            sets = [{pair, *extra} for pair in fold.training]
        return [tuple(d.id for d in self.dialogues if d.id in names) for names in sets if names]

    def _methods_for(self, corpus: str, protocol: str, training: tuple[str, ...]) -> list[str]:
        fixed = {d.id for group in self.fixed_corpora.values() for d in group}
        paper_fits = corpus in self.fixed_corpora and (self.model or fixed.intersection(training))
        methods = [method for method in self.methods if method != "paper" or paper_fits]
        ablated = self.ablations and "ranker" in methods and not self.model
        first = next(name for name in CONDITIONS if name in self.protocols)
        if ablated and protocol == first and corpus in self.fixed_corpora:
            methods += ABLATIONS
        return methods

    def _models(self, dialogues: list[Dialogue], tests: list[_Test]) -> dict[str, Model]:
        """By method. Taggers are slow to train, and only whole utterances ever reach them."""
        whole = any(CONDITIONS[test.protocol].whole for test in tests)
        taggers = language_training.train(dialogues, self.lang) if whole else Taggers.shipped()
        names = tuple(dialogue.id for dialogue in dialogues)
        models = {}
        for method in dict.fromkeys(test.method for test in tests):
            part: Method
            if method == "paper":
                part = paper_training.train(dialogues, self.settings)
            else:
                part = ranker_training.train(dialogues, self.lang, **ABLATIONS.get(method, {}))
            models[method] = Model(names, taggers, {_model_method(method): part})
        return models

    def _train_and_test(
        self, training: tuple[str, ...], tests: list[_Test]
    ) -> list[tuple[_Test, list[Outcome]]]:
        by_id = {dialogue.id: dialogue for dialogue in self.dialogues}
        models = {} if self.model else self._models([by_id[name] for name in training], tests)
        results = []
        for test in tests:
            settings = build(
                DialogueSettings, {"lang": self.lang, "method": _model_method(test.method)}
            )
            model = self.model or models[test.method]
            dialogue, condition = by_id[test.dialogue], CONDITIONS[test.protocol]
            corpus = self.corpora[dialogue.corpus]
            results.append((test, play(model, settings, dialogue, condition, corpus)))
        return results
