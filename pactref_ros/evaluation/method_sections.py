"""The methods side by side, and a closer look at each under the first protocol."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from statistics import fmean

from pactref_ros.evaluation.charts import Line, line_charts
from pactref_ros.evaluation.outcomes import Outcome, Run
from pactref_ros.evaluation.protocols import CONDITIONS
from pactref_ros.evaluation.report import Cell, Chart, Section, Table
from pactref_ros.evaluation.statistics import interval_text, mcnemar, p_text
from pactref_ros.evaluation.study import ABLATIONS, Study

_BINS = 10
_LEAST_IN_BIN = 5
_LAST_MENTION = 15  # later ones are counted with it
_LARGEST_MATRIX = 30
_WORDS_SHOWN = 3


def data(study: Study) -> Iterator[Section]:
    rows = []
    for dialogue in study.dialogues:
        anaphoric = Counter(r.expression.anaphor for r in dialogue.references(anaphors=True))
        role = "held out" if dialogue.id in study.held_out else ""
        rows.append((dialogue.id, role, anaphoric[False], anaphoric[True]))
    blocks = [
        Table("Dialogues", ("dialogue", "role", "expressions", "anaphors"), rows, "dialogues")
    ]
    if skipped := Counter((d.corpus, reason) for d in study.dialogues for reason in d.skipped):
        counts = [(*kind, count) for kind, count in skipped.items()]
        blocks.append(Table("Skipped on reading", ("corpus", "item", "count"), counts, "skipped"))
    text = (
        "Expressions to a single piece, outside any selection phase. Bare pronouns are counted "
        "apart, and are scored only where a protocol includes anaphors."
    )
    yield Section("Data", text, blocks)


def side_by_side(study: Study) -> Iterator[Section]:
    rows: list[list[Cell]] = []
    for (corpus, protocol, split), group in groupby(
        (run for run in study.runs if run.method in study.methods),
        lambda run: (run.corpus, run.protocol, run.split),
    ):
        runs = list(group)
        title = "all episodes" if runs[0].pooled else CONDITIONS[protocol].title
        rows.append([corpus, title, split, *_compared(study, runs)])
        if runs[0].pooled and any(outcome.has_landmark for outcome in runs[0].outcomes):
            for title, wanted in ("without a landmark", False), ("with a landmark", True):
                parts = [
                    replace(run, outcomes=[o for o in run.outcomes if o.has_landmark == wanted])
                    for run in runs
                ]
                if parts[0].outcomes:
                    rows.append([corpus, title, split, *_compared(study, parts)])
    header = ["corpus", "protocol", "split", "references"]
    for method in study.methods:
        header += [method, f"{method}: 95%"]
    header += ["McNemar p"] * (len(study.methods) == 2)
    by_dialogue = [
        (run.corpus, run.split, name, run.method, total, 100 * right / total)
        for run in _main_runs(study)
        for name, (right, total) in run.counts().items()
    ]
    yield Section(
        "Methods and protocols",
        "Each dialogue is played, record by record, through the nodes' own code to a model "
        "that was trained without it. Accuracy is the mean over dialogues, or over episodes where "
        "each has its own scene. The intervals resample dialogues, and references within them.",
        [
            Table("Methods and protocols: accuracy, %", header, rows, "methods", printed=True),
            Table(
                "By dialogue",
                ("corpus", "split", "dialogue", "method", "references", "accuracy"),
                sorted(by_dialogue),
                "by-dialogue",
                folded=True,
            ),
        ],
    )


def ablations(study: Study) -> Iterator[Section]:
    whole = {(run.corpus, run.split): run for run in _main_runs(study) if run.method == "ranker"}
    rows = []
    for run in (run for run in study.runs if run.method in ABLATIONS):
        against = whole[run.corpus, run.split]
        figures = 100 * run.accuracy, 100 * (run.accuracy - against.accuracy)
        p = p_text(mcnemar(against.rights, run.rights))
        rows.append((run.corpus, run.split, run.method, *figures, p))
    if rows:
        header = ("corpus", "split", "model", "accuracy", "change", "McNemar p")
        yield Section(
            "The ranker's ablations",
            "One kind of evidence is given no weight, or another one, and the rest is refitted.",
            [Table("Ablations: accuracy, %", header, rows, "ablations", printed=True)],
        )


def calibration(study: Study) -> Iterator[Section]:
    rows = []
    panels: dict[str, list[Line]] = {}
    for run in _main_runs(study):
        bins: dict[int, list[Outcome]] = {}
        for outcome in sorted(run.outcomes, key=lambda outcome: outcome.probability):
            bins.setdefault(min(int(outcome.probability * _BINS), _BINS - 1), []).append(outcome)
        said = [100 * fmean(o.probability for o in group) for group in bins.values()]
        found = [_percent_right(group) for group in bins.values()]
        gaps = [abs(a - b) for a, b in zip(said, found, strict=True)]
        error = sum(g * len(group) for g, group in zip(gaps, bins.values(), strict=True))
        taken = [outcome for outcome in run.outcomes if outcome.action == "take"]
        rows.append(
            (
                *(run.corpus, run.split, run.method, 100 * len(taken) / len(run.outcomes)),
                *(_percent_right(taken) if taken else None, error / len(run.outcomes)),
            )
        )
        ideal = Line((0, 100), (0, 100), "perfect calibration", None, dashed=True)
        shown = [i for i, group in enumerate(bins.values()) if len(group) >= _LEAST_IN_BIN]
        line = Line(
            [said[i] for i in shown],
            [found[i] for i in shown],
            run.method,
            study.methods.index(run.method),
        )
        panels.setdefault(_title(run), [ideal]).append(line)
    header = ("corpus", "split", "method", "says take", "right when it does", "calibration error")
    yield Section(
        "Calibration",
        f"The best piece's probability against how often it is right, in {_BINS} bins. The "
        "calibration error is their mean distance, weighted by each bin's references.",
        [
            Table("Confidence, %", header, rows, "calibration", printed=True),
            Chart(
                f"Reliability, in bins of at least {_LEAST_IN_BIN} references",
                "calibration",
                line_charts(panels, "probability, %", "right, %"),
            ),
        ],
    )


def by_mention(study: Study) -> Iterator[Section]:
    rows = []
    panels: dict[str, list[Line]] = {}
    for run in (run for run in _main_runs(study) if not run.pooled):
        groups: dict[int, list[Outcome]] = {}
        for outcome in sorted(run.outcomes, key=lambda outcome: outcome.mention):
            groups.setdefault(min(outcome.mention, _LAST_MENTION), []).append(outcome)
        accuracy = {n: _percent_right(group) for n, group in groups.items()}
        rows += [
            (run.corpus, run.split, run.method, n, len(groups[n]), accuracy[n]) for n in groups
        ]
        line = Line(
            list(accuracy), list(accuracy.values()), run.method, study.methods.index(run.method)
        )
        panels.setdefault(_title(run), []).append(line)
    if rows:
        header = ("corpus", "split", "method", "mention", "references", "accuracy")
        svg = line_charts(
            panels, f"mention of the piece ({_LAST_MENTION}: and later)", "accuracy, %"
        )
        yield Section(
            "Accuracy by mention number",
            "A pair's first mention of a piece has no pact behind it.",
            [
                Chart("Accuracy as pacts form", "by-mention", svg),
                Table("The figures", header, rows, "by-mention", folded=True),
            ],
        )


def confusions(study: Study) -> Iterator[Section]:
    tables: list[Table] = []
    for run in (run for run in _main_runs(study) if not run.pooled):
        counts = Counter((outcome.piece, outcome.chosen or "(none)") for outcome in run.outcomes)
        meant = sorted({piece for piece, _ in counts})
        chosen = meant + sorted({choice for _, choice in counts}.difference(meant))
        tables.append(
            Table(
                f"{run.method}: {_title(run)}",
                ("meant \\ chosen", *chosen),
                [[piece, *(counts[piece, choice] for choice in chosen)] for piece in meant],
                f"confusion-{run.corpus}-{run.split}-{run.method}",
                folded=len(tables) >= len(study.methods) or len(chosen) > _LARGEST_MATRIX,
                shaded=True,
            )
        )
    if tables:
        yield Section("Confusions", "Rows: the piece that was meant. Columns: the choice.", tables)


def errors(study: Study) -> Iterator[Section]:
    header = (
        *("dialogue", "time, s", "before", "expression", "meant", "p meant"),
        *("chosen", "p chosen", "action", "evidence", "words"),
    )
    tables = []
    for run in _main_runs(study):
        rows = [
            (
                *(o.dialogue, round(o.time), o.before, o.text, o.piece, o.right_probability),
                *(o.chosen, o.probability, o.action, *_evidence(o)),
            )
            for o in run.outcomes
            if not o.right
        ]
        tables.append(
            Table(
                f"{run.method}: {_title(run)}: {len(rows)} of {len(run.outcomes)}",
                header,
                rows,
                f"errors-{run.corpus}-{run.split}-{run.method}",
                folded=True,
                digits=2,
            )
        )
    yield Section(
        "Errors",
        "Evidence is the log-odds that each part gave the wrong piece over the right one. The "
        "words pulled most toward the choice. report.json has the other protocols' errors.",
        tables,
    )


def _main_runs(study: Study) -> list[Run]:
    first = study.runs[0].protocol
    return [run for run in study.runs if run.protocol == first and run.method in study.methods]


def _title(run: Run) -> str:
    return f"{run.corpus}, {run.split}"


def _percent_right(outcomes: list[Outcome]) -> float:
    return 100 * fmean(outcome.right for outcome in outcomes)


def _compared(study: Study, runs: list[Run]) -> list[Cell]:
    by_method = {run.method: run for run in runs}
    cells: list[Cell] = [runs[0].references]
    for run in map(by_method.get, study.methods):
        cells += [100 * run.accuracy, interval_text(*run.interval)] if run else [None, None]
    if len(study.methods) == 2:
        # References that were given to several models are not independent items.
        paired = len(runs) == 2 and runs[0].repeats == runs[1].repeats == 1
        cells.append(p_text(mcnemar(runs[0].rights, runs[1].rights)) if paired else None)
    return cells


def _evidence(outcome: Outcome) -> tuple[str, str]:
    parts = sorted(outcome.evidence["parts"].items(), key=lambda part: -part[1])
    words = sorted(outcome.evidence["words"], key=lambda word: -word["weight"])[:_WORDS_SHOWN]
    return (
        ", ".join(f"{name} {odds:+.1f}" for name, odds in parts),
        ", ".join(f"{word['text']} {word['weight']:+.1f}" for word in words),
    )
