"""İnan and Alikhani's (2022) Table 2 and Section 5, for any corpus."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from pactref_ros.corpus.types import Dialogue
from pactref_ros.evaluation.report import Cell, Section, Table
from pactref_ros.evaluation.study import Study
from pactref_ros.language.innovations import KINDS, Innovation, innovation_finder
from pactref_ros.language.novelty import Novelty
from pactref_ros.language.words import fold_phrase, tokenize
from pactref_ros.resolver.paper_training import has_fixed_pieces

_EXAMPLES = 3
_LISTED = 25  # innovations a corpus
_LONG = 5  # words; the paper asks whether longer descriptions end as one of these kinds:
_SHORT_KINDS = {"2-noun", "3-noun", "compound"}


class Use(NamedTuple):
    dialogue: str
    piece: tuple[int, str]  # within its dialogue
    referent: str  # comparable across dialogues
    length: int
    innovations: tuple[Innovation, ...]


def analysis(study: Study) -> Iterator[Section]:
    yield Section(
        "Invented names",
        "Lexical innovations, as a tagger and a frequency list find them. The patterns also match "
        'plain descriptions, above all "adj-noun". The lower c_E, the more novel the words. An '
        "innovation recurs within a dialogue that has had it before, and else across dialogues.",
        [*tables(study.corpora, Novelty(study.lang), study.lang), *_accuracy(study)],
    )


def tables(corpora: Mapping[str, Sequence[Dialogue]], novelty: Novelty, lang: str) -> list[Table]:
    uses = {
        corpus: [use for dialogue in dialogues for use in _uses(dialogue, lang)]
        for corpus, dialogues in corpora.items()
    }
    return [
        Table(
            "Innovations by type, and how they recur",
            (
                *("corpus", "type", "uses", "distinct", "recurrences", "within a dialogue, %"),
                *("across dialogues, %", "for the same referent, %", "commonest"),
            ),
            [(corpus, *row) for corpus, some in uses.items() for row in _by_type(some)],
            "innovations",
        ),
        Table(
            "The innovations that recur most",
            (
                *("corpus", "innovation", "type", "c_E", "uses", "dialogues"),
                *("in one dialogue, %", "for one referent, %"),
            ),
            [(corpus, *row) for corpus, some in uses.items() for row in _commonest(some, novelty)],
            "recurrence",
            folded=True,
        ),
        Table(
            "Convergence, for pieces that a dialogue mentions more than once",
            (
                *("corpus", "pieces", "words at first", "words at last", "shorter at last, %"),
                *("longer at last, %", "dialogues with an innovation"),
                "with a long description that became a short compound, %",
            ),
            [(corpus, *row) for corpus, some in uses.items() for row in _convergence(some)],
            "convergence",
        ),
    ]


def _uses(dialogue: Dialogue, lang: str) -> Iterator[Use]:
    fixed = has_fixed_pieces(dialogue)
    for reference in dialogue.references():
        piece, text, turn = reference.piece, reference.expression.text, reference.turn
        shape = next((p.best_shape() for p in turn.scene.pieces if p.id == piece), None)
        yield Use(
            dialogue.id,
            (0 if fixed else turn.game, piece),
            piece if fixed else shape or piece,
            len(tokenize(text)),
            innovation_finder(lang).find(text),
        )


def _grouped(uses: Sequence[Use]) -> list[tuple[Innovation, list[Use]]]:
    """Each distinct innovation with its uses, the commonest first."""
    groups: dict[tuple[str, ...], tuple[Innovation, list[Use]]] = {}
    for use in uses:
        for found in use.innovations:
            groups.setdefault((found.kind, *fold_phrase(found.text)), (found, []))[1].append(use)
    return sorted(groups.values(), key=lambda group: -len(group[1]))


def _by_type(uses: Sequence[Use]) -> Iterator[tuple[Cell, ...]]:
    groups = _grouped(uses)
    for kind in (*KINDS, "all"):
        alike = [(found, some) for found, some in groups if kind in (found.kind, "all")]
        total = sum(len(some) for _, some in alike)
        again = total - len(alike)
        within = total - sum(len({use.dialogue for use in some}) for _, some in alike)
        same = total - sum(len({use.referent for use in some}) for _, some in alike)
        shares = (_percent(part, again) for part in (within, again - within, same))
        examples = ", ".join(found.text for found, _ in alike[:_EXAMPLES])
        yield (kind, total, len(alike), again, *shares, examples)


def _commonest(uses: Sequence[Use], novelty: Novelty) -> Iterator[tuple[Cell, ...]]:
    coined = [group for group in _grouped(uses) if group[0].kind != "adj-noun"]
    for found, some in coined[:_LISTED]:
        dialogues = Counter(use.dialogue for use in some)
        referents = Counter(use.referent for use in some)
        shares = (_percent(max(counts.values()), len(some)) for counts in (dialogues, referents))
        count = round(novelty.external(found))
        yield (found.text, found.kind, count, len(some), len(dialogues), *shares)


def _convergence(uses: Sequence[Use]) -> Iterator[tuple[Cell, ...]]:
    by_piece: dict[object, list[Use]] = {}
    for use in uses:
        by_piece.setdefault((use.dialogue, use.piece), []).append(use)
    chains = [chain for chain in by_piece.values() if len(chain) > 1]
    if not chains:
        return
    innovating = {use.dialogue for use in uses if use.innovations}
    converging = {chain[0].dialogue for chain in chains if _converges(chain)}
    yield (
        len(chains),
        fmean(chain[0].length for chain in chains),
        fmean(chain[-1].length for chain in chains),
        _percent(sum(chain[-1].length < chain[0].length for chain in chains), len(chains)),
        _percent(sum(chain[-1].length > chain[0].length for chain in chains), len(chains)),
        len(innovating),
        _percent(len(converging), len(innovating)),
    )


def _converges(chain: Sequence[Use]) -> bool:
    last = chain[-1]
    is_compound = any(found.kind in _SHORT_KINDS for found in last.innovations)
    return is_compound and last.length <= _LONG < max(use.length for use in chain)


def _accuracy(study: Study) -> Iterator[Table]:
    find, rows = innovation_finder(study.lang).find, []
    for run in study.runs:
        if run.protocol == study.runs[0].protocol:
            novel = [
                outcome.right
                for outcome in run.outcomes
                if any(found.kind != "adj-noun" for found in find(outcome.text))
            ]
            shares = _percent(sum(novel), len(novel)), _percent(sum(run.rights), len(run.rights))
            rows.append((run.corpus, run.split, run.method, len(novel) // run.repeats, *shares))
    header = ("corpus", "split", "method", "expressions", "accuracy", "on all expressions")
    yield Table('With an innovation other than "adj-noun": accuracy, %', header, rows, "novel")


def _percent(part: int, whole: int) -> float | None:
    return 100 * part / whole if whole else None
