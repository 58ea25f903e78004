"""The paper's tables and figures, for any corpus about one set of pieces."""

from collections.abc import Iterator
from statistics import fmean, median, stdev
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict, replace
from tqdm import tqdm

from pactref_ros.corpus.types import Dialogue
from pactref_ros.evaluation import paper
from pactref_ros.evaluation.charts import Line, line_charts
from pactref_ros.evaluation.folds import PAPER_PAIRS, PAPER_TEST_PAIR, Fold
from pactref_ros.evaluation.paper import PACT, RETRAIN, Marks, System, drawn, measure
from pactref_ros.evaluation.parallel import in_parallel
from pactref_ros.evaluation.report import Cell, Chart, Section, Table
from pactref_ros.evaluation.statistics import interval, interval_text, mcnemar, p_text
from pactref_ros.evaluation.study import Study
from pactref_ros.resolver.paper_equations import Hyperparameters
from pactref_ros.resolver.paper_training import Features, experience_pairs

_MOVING_AVERAGE = 5  # mentions
_MOST_PANELS = 24
_MOST_TRAINING_PAIRS = 6

Splits = dict[str, list[Fold]]


class _Point(NamedTuple):
    """One system's accuracy in % over the random draws of one size."""

    mean: float
    spread: float
    least: float
    most: float
    median_p: float  # against the pact model


def experiment_1(study: Study) -> Iterator[Section]:
    for corpus, dialogues, splits in _corpora(study):
        rows: list[list[Cell]] = []
        ablations: list[list[Cell]] = []
        published = paper.PUBLISHED_TABLE_1 if _is_the_papers(study, dialogues) else {}
        for split, folds in splits.items():
            marks = {
                name: measure(
                    system, dialogues, tqdm(folds, name, leave=False, disable=None), study.settings
                )
                for name, system in _systems(study).items()
            }
            for name, own in marks.items():
                span = interval_text(*interval(own.counts, pooled=False))
                rows.append(
                    [
                        *(name, split, len(own.rights), 100 * own.accuracy, span),
                        None if name == PACT else p_text(mcnemar(marks[PACT].rights, own.rights)),
                        published.get(split, {}).get(name),
                        f"{own.seconds:.2f}",
                    ]
                )
            ablations += _ablations(study, dialogues, split, folds, marks[PACT])
        header = ("system", "split", "references", "accuracy", "95% interval", "McNemar p")
        settings = ", ".join(f"{name} {value}" for name, value in asdict(study.settings).items())
        table = _without_empty_columns((*header, "published", "CPU s"), rows)
        yield Section(
            f"The paper's Experiment 1 ({corpus})",
            "Hough et al. (2024): pact and experience models with bags of words in a linear SVC, "
            "against bags of words alone that are never updated (Static) or are fitted afresh "
            f"after each expression (Retrain). McNemar's exact test is against {PACT}: "
            f"* p ≤ 0.05, ** p ≤ 0.01, *** p ≤ 0.001. Settings: {settings}.",
            [
                Table(f"Table 1 ({corpus}): accuracy, %", *table, f"table1-{corpus}", printed=True),
                Table(
                    "The same model with parts left out, each trained afresh",
                    ("model", "split", "accuracy", "change", "McNemar p"),
                    ablations,
                    f"paper-ablations-{corpus}",
                ),
                _figure_4(study, dialogues, [*splits.values()][-1][0]),
            ],
        )


def experiment_2(study: Study) -> Iterator[Section]:
    for corpus, dialogues, splits in _corpora(study) if study.full else ():
        is_papers = _is_the_papers(study, dialogues)
        results = _draws(study, dialogues, splits, is_papers)
        rows: list[list[Cell]] = []
        panels: dict[str, list[Line]] = {split: [] for split, _, _ in results}
        for split in panels:
            sizes = sorted({pairs for s, pairs, _ in results if s == split})
            for style, name in enumerate(_systems(study)):
                published = paper.PUBLISHED_TABLE_2[split][name] if is_papers else ()
                points = [
                    _point(results[split, pairs, name], results[split, pairs, PACT], study.draws)
                    for pairs in sizes
                ]
                for pairs, (*figures, p) in zip(sizes, points, strict=True):
                    row: list[Cell] = [name, split, pairs, *figures]
                    row.append(None if name == PACT else p_text(p))
                    papers_draw = 100 * results[split, pairs, name][-1].accuracy
                    row += [papers_draw, published[pairs - 1]] if published else [None, None]
                    rows.append(row)
                means, spreads = [p.mean for p in points], [p.spread for p in points]
                panels[split].append(Line(sizes, means, name, style, spread=spreads))
                if published:
                    panels[split].append(Line(sizes, published, f"{name}, published", style, True))
        if not rows:
            continue
        header = ("system", "split", "pairs", "mean", "sd", "least", "most", "median McNemar p")
        yield Section(
            f"The paper's Experiment 2 ({corpus})",
            f"Training on a few pairs, drawn at random {study.draws} time(s) for each fold. The "
            "paper reports a single draw, with settings that were tuned on it. For its own corpus, "
            "that draw is inferred from its figures and run as well.",
            [
                Chart(
                    "Figure 5: accuracy by the number of training pairs, mean ± sd over draws",
                    f"figure5-{corpus}",
                    line_charts(panels, "training pairs", "accuracy, %"),
                ),
                Table(
                    f"Table 2 ({corpus}): accuracy over {study.draws} draw(s), %",
                    *_without_empty_columns((*header, "paper's draw", "published"), rows),
                    f"table2-{corpus}",
                    printed=True,
                ),
            ],
        )


def naming_histories(study: Study) -> Iterator[Section]:
    tables = []
    for dialogue in (d for group in study.fixed_corpora.values() for d in group):
        references = sorted(dialogue.references(), key=lambda reference: reference.piece)
        tables.append(
            Table(
                f"{dialogue.id}: {len(references)} expressions",
                ("piece", "speaker", "end time, s", "expression"),
                [(r.piece, r.turn.speaker, r.turn.end, r.expression.text) for r in references],
                folded=True,
            )
        )
    if tables:
        text = "What each pair called each piece, in order, as in the paper's Figures 2 and 3."
        yield Section("Naming histories", text, tables)


def _corpora(study: Study) -> Iterator[tuple[str, list[Dialogue], Splits]]:
    if study.model or "paper" not in study.methods:
        return
    for corpus, dialogues in study.fixed_corpora.items():
        splits: Splits = {}
        for fold in study.folds(corpus):
            if fold.training:
                splits.setdefault(fold.split, []).append(fold)
        if splits:
            yield corpus, dialogues, splits


def _systems(study: Study) -> dict[str, System]:
    return {name: s for name, s in paper.SYSTEMS.items() if study.retrain or name != RETRAIN}


def _is_the_papers(study: Study, dialogues: list[Dialogue]) -> bool:
    names = tuple(dialogue.id for dialogue in dialogues)
    held_out = [name for name in names if name in study.held_out]
    return names == PAPER_PAIRS and held_out == [PAPER_TEST_PAIR] and study.most_folds >= 7


def _without_empty_columns(
    header: tuple[str, ...], rows: list[list[Cell]]
) -> tuple[list[str], list[list[Cell]]]:
    kept = [i for i in range(len(header)) if any(row[i] is not None for row in rows)]
    return [header[i] for i in kept], [[row[i] for i in kept] for row in rows]


def _ablations(
    study: Study, dialogues: list[Dialogue], split: str, folds: list[Fold], whole: Marks
) -> Iterator[list[Cell]]:
    settings = study.settings
    for name, system, changed in (
        ("no pact models (λ = 0)", paper.pact, replace(settings, lam=0.0)),
        ("no rise of λ (stable = 1)", paper.pact, replace(settings, stable=1)),
        ("no bags of words", paper.without_bags, settings),
        ("no classifier: equation 3", paper.equation_3, settings),
        ("no classifier: equation 1", paper.equation_1, settings),
    ):
        marks = measure(system, dialogues, folds, changed)
        change = 100 * (marks.accuracy - whole.accuracy)
        p = mcnemar(whole.rights, marks.rights)
        yield [name, split, 100 * marks.accuracy, change, p_text(p)]


def _draws(
    study: Study, dialogues: list[Dialogue], splits: Splits, is_papers: bool
) -> dict[tuple[str, int, str], list[Marks]]:
    """By split, number of training pairs and system. On PENTO-CV the paper's draw comes last."""
    tuned = paper.EXPERIMENT_2_SETTINGS if is_papers and study.settings == Hyperparameters() else {}
    tasks = {
        (split, pairs, name, draw): (
            *(system, dialogues, drawn(folds, pairs, draw)),
            tuned.get(pairs, study.settings),
        )
        for split, folds in splits.items()
        for pairs in range(1, min(_MOST_TRAINING_PAIRS + 1, *(len(f.training) for f in folds)))
        for name, system in _systems(study).items()
        for draw in [*range(study.draws), *[None] * is_papers]
    }
    results: dict[tuple[str, int, str], list[Marks]] = {}
    done = in_parallel(measure, list(tasks.values()), study.jobs, "Experiment 2")
    for (split, pairs, name, _), marks in zip(tasks, done, strict=True):
        results.setdefault((split, pairs, name), []).append(marks)
    return results


def _point(own: list[Marks], pact: list[Marks], draws: int) -> _Point:
    figures = [100 * marks.accuracy for marks in own[:draws]]
    p = median(mcnemar(pact[draw].rights, own[draw].rights) for draw in range(draws))
    spread = stdev(figures) if draws > 1 else 0.0
    return _Point(fmean(figures), spread, min(figures), max(figures), p)


def _figure_4(study: Study, dialogues: list[Dialogue], fold: Fold) -> Chart:
    features, name = Features(dialogues, study.settings), fold.tested[0]
    entropies = features.cross_entropies(name, experience_pairs(fold.training))
    labels = features.labels([name])
    panels = {}
    for referent in sorted(np.argsort(-np.bincount(labels), kind="stable")[:_MOST_PANELS]):
        own = entropies[labels == referent]
        mentions = range(1, len(own) + 1)
        if not mentions:
            continue
        means = np.array([own[max(n - _MOVING_AVERAGE, 0) : n].mean(axis=0) for n in mentions]).T
        others = np.delete(means, referent, axis=0)
        panels[features.referents[referent]] = [
            *(Line(mentions, other, "the other pieces' models", None, True) for other in others),
            Line(mentions, means[referent], "the model of the piece that is meant"),
        ]
    return Chart(
        f"Figure 4: z-scored cross-entropy in {name}, averaged over the last {_MOVING_AVERAGE} "
        "mentions of each piece",
        f"figure4-{dialogues[0].corpus}",
        line_charts(panels, "mention", "cross-entropy, z (lower fits better)", columns=4),
    )
