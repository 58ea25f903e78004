"""PENTO-CV expressions that hold a word unseen in training, with and without novel names.

python -m benchmarks.novelty ROOT [--test-pair]
"""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

from benchmarks.resolver import TEST_PAIR, outcomes
from pactref_ros.corpus.pentoref import read_corpus
from pactref_ros.evaluation.statistics import mcnemar, p_text
from pactref_ros.language.words import fold_phrase
from pactref_ros.resolver.lexicon import Lexicon, lexicon
from pactref_ros.resolver.ranker_training import train

DEFAULT = "the default"
WHOLE_WORDS = "no novelty, and whole words only"
SYSTEMS = {
    DEFAULT: {},
    "the paper's weighting": {"weighting": "paper"},
    "no novelty weights": {"without": {"novelty"}},
    WHOLE_WORDS: {"without": {"novelty"}},
}


@contextmanager
def whole_words_only() -> Iterator[None]:
    """A word is known by itself or with an ending: no parts, affixes or nearby spellings."""
    lexicon.cache_clear()
    with ExitStack() as stack:
        for method in ("_compound", "_coined", "_nearest"):
            stack.enter_context(patch.object(Lexicon, method, lambda self, word: ()))
        stack.enter_context(patch.object(lexicon("de"), "_suffixes", []))
        stack.enter_context(patch("pactref_ros.resolver.vocabulary._likeness", lambda *_: 0.0))
        yield
    lexicon.cache_clear()


def words_of(reference):
    return set(fold_phrase(reference.expression.text))


def compare(corpus, tested):
    unseen, rights = [], {title: [] for title in SYSTEMS}
    for pair in tested:
        training = [d for d in corpus if d.id not in (pair.id, TEST_PAIR)]
        seen = {word for d in training for r in d.references(anaphors=True) for word in words_of(r)}
        unseen += [not words_of(reference) <= seen for reference in pair.references()]
        for title, how in SYSTEMS.items():
            with whole_words_only() if title == WHOLE_WORDS else ExitStack():
                resolver = train(training, **how).resolver("de", None)
                rights[title] += [outcome.right for outcome in outcomes(resolver, pair)]
    print(f"{sum(unseen)} of {len(unseen)} expressions hold an unseen word")
    hard = {
        title: [right for right, is_unseen in zip(marks, unseen, strict=True) if is_unseen]
        for title, marks in rights.items()
    }
    for title, marks in hard.items():
        print(
            f"  {title:34}{100 * sum(marks) / len(marks):.1f} ({marks.count(False)} errors; "
            f"p = {p_text(mcnemar(marks, hard[DEFAULT]))}); "
            f"on all {100 * sum(rights[title]) / len(unseen):.1f}",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("--test-pair", action="store_true", help="test on the held-out pair alone")
    options = parser.parse_args()
    corpus = read_corpus(options.root)
    pairs = [d for d in corpus if d.corpus == "pentocv"]
    compare(corpus, [pair for pair in pairs if (pair.id == TEST_PAIR) == options.test_pair])


if __name__ == "__main__":
    main()
