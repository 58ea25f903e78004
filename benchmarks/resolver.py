"""The ranker's accuracy under every protocol, and its cost beside the retraining baseline.

python benchmarks/resolver.py ROOT [pentocv] [one-pair] [take] [speed] [--test-pair]
"""

import argparse
import random
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean, median
from time import process_time
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import LinearSVC

from pactref_ros.corpus.pentoref import read_corpus
from pactref_ros.corpus.script import PAPER, Protocol, answers, script
from pactref_ros.corpus.variants import misheard, repainted
from pactref_ros.language import training
from pactref_ros.language.taggers import Taggers
from pactref_ros.records import COLOURS, SHAPES, Feedback, Game, Piece, Scene, Utterance, likeliest
from pactref_ros.resolver.partners import PartnerResolver
from pactref_ros.resolver.ranker_training import train

TEST_PAIR = "pentocv/r6"
SECTIONS = ("pentocv", "one-pair", "take", "speed")


class Outcome(NamedTuple):
    right: bool
    taken: bool
    probability: float
    has_landmark: bool


def target_of(readings):
    return next((reading for reading in readings if reading.target), None)


def play(resolver, records):
    """Yields each utterance's id and target reading, and gives the feedback as scripted."""
    waiting = {}
    for record in records:
        if isinstance(record, Utterance):
            readings = resolver.read(record)
            resolver.hear(readings)
            waiting[record.id] = target_of(readings)
            yield record.id, waiting[record.id]
        elif isinstance(record, Feedback) and (reading := waiting.pop(record.utterance)):
            if record.yes_no and likeliest(reading.scores) != record.piece:
                resolver.reject(reading, likeliest(reading.scores))
            else:
                resolver.confirm(reading, record.piece)
        elif isinstance(record, Scene):
            resolver.see(record)
        elif isinstance(record, Game):
            resolver.new_game()


def outcomes(resolver, dialogue, protocol=PAPER, change=iter):
    key, found = answers(dialogue, protocol), []
    for name, reading in play(resolver, change(script(dialogue, protocol))):
        best = likeliest(reading.scores) if reading else None
        taken = bool(best) and reading.action == "take"
        p = reading.scores[best] if best else 0.0
        found.append(Outcome(best == key[name].piece, taken, p, key[name].turn.has_landmark))
    return found


def unmarked(records):
    return (replace(r, mention=False) if isinstance(r, Utterance) else r for r in records)


def bare(records):
    """No games, times, speakers or leading words."""
    for record in records:
        if isinstance(record, Utterance):
            yield Utterance(record.text, record.id, mention=True)
        elif not isinstance(record, Game):
            yield record


def accuracy(found):
    return 100 * fmean(outcome.right for outcome in found)


def doubt(found):
    taken = [outcome for outcome in found if outcome.taken]
    bins = {}
    for outcome in found:
        bins.setdefault(int(10 * outcome.probability), []).append(
            outcome.right - outcome.probability
        )
    error = sum(abs(sum(gaps)) for gaps in bins.values()) / len(found)
    return (
        f"takes {100 * len(taken) / len(found):.1f}%, right on {accuracy(taken):.1f}%; "
        f"calibration error {100 * error:.1f} points"
    )


def pentocv(corpus, tested):
    pairs = [d for d in corpus if d.corpus == "pentocv"]
    rows = {}
    for pair in tested:
        model = train([d for d in corpus if d.id not in (pair.id, TEST_PAIR)])
        for title, dialogue, *how in (
            ("the paper's protocol", pair),
            ("repainted", repainted(pair)),
            ("anaphors included", pair, Protocol(anaphors=True)),
            ("yes or no only", pair, Protocol(feedback="yes-no")),
            ("answer after the utterance", pair, Protocol(feedback="utterance")),
            ("no feedback", pair, Protocol(feedback="none")),
            ("misheard", misheard(pair, pairs)),
            ("the expression alone", pair, PAPER, bare),
        ):
            rows.setdefault(title, []).append(outcomes(model.resolver("de", None), dialogue, *how))
    print("PENTO-CV, mean over", ", ".join(pair.name for pair in tested))
    for title, folds in rows.items():
        pooled = [outcome for fold in folds for outcome in fold]
        print(f"  {title:28}{fmean(map(accuracy, folds)):.1f}   {doubt(pooled)}", flush=True)


def one_pair(corpus, pairs):
    others = [d for d in corpus if d.corpus != "pentocv"]
    for title, extra in (("alone", []), ("with TAKE and TAKE-CV", others)):
        means = []
        for teacher in pairs:
            model = train([teacher, *extra])
            tested = [pair for pair in pairs if pair is not teacher]
            means.append(fmean(accuracy(outcomes(model.resolver("de", None), d)) for d in tested))
        spread = f"{min(means):.1f} to {max(means):.1f}"
        print(f"One pair {title}: {fmean(means):.1f} ({spread})", flush=True)


def take(corpus):
    taggers = training.train([d for d in corpus if d.corpus == "pentocv"])
    for name in ("take", "takecv"):
        rows = {}
        for speaker in (d for d in corpus if d.corpus == name):
            model = train([d for d in corpus if d is not speaker])

            def resolver(model=model):
                return model.resolver("de", taggers.mention_finder("de"))

            silent = Protocol(feedback="none")
            for title, found in (
                ("one mention", outcomes(resolver(), speaker, silent)),
                ("not marked as a mention", outcomes(resolver(), speaker, silent, unmarked)),
                ("with stored pacts", outcomes(PartnerResolver(resolver, None), speaker)),
            ):
                rows.setdefault(title, []).extend(found)
        print(f"{name}, leaving one speaker out: all / without a landmark")
        for title, found in rows.items():
            plain = [outcome for outcome in found if not outcome.has_landmark]
            print(f"  {title:28}{accuracy(found):.1f} / {accuracy(plain):.1f}   {doubt(found)}")


def seconds_each(resolver, records):
    start = process_time()
    count = sum(1 for _ in play(resolver, records))
    return (process_time() - start) / count


def retraining(pairs, tested):
    """Seconds to fit afresh and choose, for an expression in the middle of the tested pair."""
    known = [r for pair in pairs for r in pair.references()]
    known += list(tested.references())[: len(answers(tested)) // 2]
    bags = CountVectorizer(token_pattern=r"\S+").fit_transform(r.expression.text for r in known)
    bags = sparse.csr_matrix(bags / bags.sum(1))
    labels = np.array([reference.piece for reference in known])
    start = process_time()
    for _ in range(10):
        LinearSVC().fit(bags, labels).predict(bags[-1])
    return (process_time() - start) / 10


def speed(corpus, pairs):
    start = process_time()
    model = train([d for d in corpus if d is not pairs[-1]])
    print(f"Training on {len(corpus) - 1} dialogues: {process_time() - start:.1f} s")
    records = list(script(pairs[-1]))
    runs = [
        (seconds_each(model.resolver("de", None), records), retraining(pairs[:5], pairs[-1]))
        for _ in range(7)
    ]
    ours, baseline = (median(seconds) for seconds in zip(*runs, strict=True))
    print(f"Resolve and learn: {1e6 * ours:.0f} us; retraining {1e6 * baseline:.0f} us; ", end="")
    print(f"1/{median(theirs / own for own, theirs in runs):.0f}")

    old = model.resolver("de", None)
    seconds_each(old, renamed(islice(cycle(records), 205_000)))
    ratios = []
    for _ in range(7):
        young = model.resolver("de", None)
        seconds_each(young, records[:205])
        seconds_each(old, records[:205])
        ratios.append(seconds_each(old, records) / seconds_each(young, records))
    print(f"After 100,000 expressions: {median(ratios):.2f} times the cost after 100")

    finder, chance = Taggers.shipped().mention_finder("en"), random.Random(0)
    for size in (12, 50, 200):
        looks = [(chance.choice(SHAPES), chance.choice(COLOURS)) for _ in range(size)]
        pieces = tuple(
            Piece(str(i), *look, x=chance.random(), y=chance.random())
            for i, look in enumerate(looks)
        )
        resolver, costs = model.resolver("en", finder), []
        for text in ("take the red cross", "take the piece left of the green one"):
            start = process_time()
            for _ in range(200):
                resolver.see(Scene(pieces))
                resolver.read(Utterance(text))
            costs.append(f"{5e3 * (process_time() - start):.0f}")
        print(
            f"{size} pieces, a new frame and a sentence: {costs[0]} us; with a relation {costs[1]}"
        )


def renamed(records):
    """Every tenth expression gains a word never heard before, so that the pacts keep growing."""
    for i, record in enumerate(records):
        is_due = isinstance(record, Utterance) and i % 20 < 2
        yield replace(record, text=f"{record.text} wort{i}") if is_due else record


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    parser.add_argument("--test-pair", action="store_true", help="also report the held-out pair")
    options = parser.parse_args()
    sections = options.sections or SECTIONS
    corpus = read_corpus(options.root)
    pairs = [d for d in corpus if d.corpus == "pentocv" and d.id != TEST_PAIR]
    if "pentocv" in sections:
        pentocv(corpus, pairs)
    if options.test_pair:
        pentocv(corpus, [d for d in corpus if d.id == TEST_PAIR])
    if "one-pair" in sections:
        one_pair(corpus, pairs)
    if "take" in sections:
        take(corpus)
    if "speed" in sections:
        speed(corpus, pairs)


if __name__ == "__main__":
    main()
