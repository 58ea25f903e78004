"""The filter, the mention finder and whole utterances, each beside a baseline from the same run.

python benchmarks/language.py ROOT [words] [utterances] [speed] [--switchboard FILE] [--models DIR]

Every trained part leaves the tested pair out.
"""

import argparse
import gc
import gzip
from collections import Counter, defaultdict
from contextlib import closing
from itertools import groupby, pairwise, product
from pathlib import Path
from statistics import fmean, median
from time import process_time

from pactref_ros.corpus.pentoref import read_corpus
from pactref_ros.corpus.scenes import IDEAL_SCENE
from pactref_ros.corpus.script import Protocol
from pactref_ros.corpus.variants import misheard
from pactref_ros.corpus.whole import whole_answers, whole_script
from pactref_ros.dialogue.offline import Listener
from pactref_ros.dialogue.settings import DialogueSettings
from pactref_ros.language.lexicon import Cue, bits, lexicon_of
from pactref_ros.language.taggers import Taggers
from pactref_ros.language.words import fold, tokenize
from pactref_ros.records import Utterance
from pactref_ros.resolver.model import Model
from pactref_ros.resolver.model_training import train_model

SECTIONS = ("words", "utterances", "speed")
DRAWS = (0, 4, 5)  # seeds of the mishearing; 1 to 3 served in development
PROTOCOL = Protocol(anaphors=True, feedback="utterance")
# The speakers' yes and no answer each other, and not a choice that they never saw.
OVERHEARING = DialogueSettings(reply_window=0.0)


class Scores:
    """Precision, recall and F1 of sets, summed under each name."""

    def __init__(self):
        self._counts = defaultdict(Counter)

    def add(self, name, right, found):
        self._counts[name].update(right=len(right), found=len(found), both=len(right & found))

    def f1(self, name):
        count = self._counts[name]
        return 2 * count["both"] / (count["right"] + count["found"])

    def show(self):
        for name, count in sorted(self._counts.items()):
            precision, recall = (count["both"] / max(count[of], 1) for of in ("found", "right"))
            print(
                f"  {name:60} P {precision:.3f}  R {recall:.3f}  F1 {self.f1(name):.3f}"
                f"  of {count['right']}"
            )


def where(values, wanted):
    return {n for n, value in enumerate(values) if value == wanted}


def exact_repeats(words, lang):
    """The baseline: up to four words that are said again at once, fillers aside."""
    cues = lexicon_of(lang).cues(list(map(fold, words)))
    places = [n for n, cue in enumerate(cues) if cue != Cue.FILLER]
    said = [words[n] for n in places]
    return {
        place
        for size in range(1, 5)
        for n in range(len(said))
        if said[n : n + size] == said[n + size : n + 2 * size]
        for place in places[n : n + size]
    }


def keywords(words):
    """The baseline: words for colours, shapes and pieces, and an article before one."""
    classes = [lexicon_of("de").classes(fold(word)) for word in words]
    found = {n for n, kind in enumerate(classes) if kind & bits("colour", "shape", "piece")}
    return found | {n - 1 for n in found if n and classes[n - 1] & bits("determiner")}


def building(dialogue):
    """Each turn by its utterance's id, and whether its game has any mention marked."""
    turns = {str(n): t for n, t in enumerate(dialogue.turns) if t.phase == "building" and t.words}
    marked = {turn.game for turn in turns.values() if turn.expressions}
    return [(name, turn, turn.game in marked) for name, turn in turns.items()]


def score_words(scores, taggers, dialogue):
    disfluency, finder = taggers.disfluency_filter("de"), taggers.mention_finder("de")
    for _, turn, marked in building(dialogue):
        words, right = [w.text for w in turn.words], [w.tag for w in turn.words]
        tags = disfluency.tag(words)
        scores.add("filler", where(right, "filler"), where(tags, "filler"))
        scores.add("reparandum", where(right, "repaired"), where(tags, "repaired"))
        scores.add(
            "reparandum: exact repeats", where(right, "repaired"), exact_repeats(words, "de")
        )
        fluent = sorted(where(tags, "fluent"))
        spans = finder.find([words[n] for n in fluent])
        found = {n for start, end in spans for n in range(fluent[start], fluent[end - 1] + 1)}
        inside = {n for n, word in enumerate(turn.words) if word.mention is not None}
        scores.add("mention, all words", inside, found)
        scores.add("mention, all words: keywords", inside, keywords(words))
        meant = where(right, "fluent")
        scores.add("mention, fluent words", inside & meant, found & meant)
        if marked:
            scores.add("mention, all words, annotated games", inside, found)
            scores.add("mention, fluent words, annotated games", inside & meant, found & meant)


def score_switchboard(scores, taggers, path):
    """The first half is for development. Words in nested repairs have several tags."""
    utterances = []
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for name, _, word, _, tags in (
            line.rstrip("\n").split("\t") for line in lines if line.strip()
        ):
            if name:
                utterances.append((name.partition(":")[0], []))
            utterances[-1][1].extend((part, tags) for part in tokenize(word.replace("$unc$", "")))
    dialogues = [list(group) for _, group in groupby(utterances, lambda utterance: utterance[0])]
    disfluency = taggers.disfluency_filter("en")
    for number, dialogue in enumerate(dialogues):
        half = "first half" if number < len(dialogues) // 2 else "second half"
        for _, utterance in dialogue:
            words = [word for word, _ in utterance]
            found, repeats = where(disfluency.tag(words), "repaired"), exact_repeats(words, "en")
            any_tag = {n for n, (_, tags) in enumerate(utterance) if "<rm" in tags}
            first_tag = {n for n, (_, tags) in enumerate(utterance) if tags.startswith("<rm")}
            for part, (count, right) in product(
                (half, "whole"), (("any tag", any_tag), ("first tag", first_tag))
            ):
                scores.add(f"Switchboard, {part}, {count}", right, found)
                scores.add(f"Switchboard, {part}, {count}: exact repeats", right, repeats)


def listen(model, dialogue, settings, *, partials=False):
    heard = defaultdict(list)
    with closing(Listener(model, settings)) as listener:
        for record in whole_script(dialogue, PROTOCOL, partials=partials):
            if resolution := listener.handle(record):
                heard[resolution.utterance].append(resolution)
    return heard


def score_utterances(scores, heard, dialogue, label):
    answers = whole_answers(dialogue, PROTOCOL)
    for name, turn, marked in building(dialogue):
        final = heard[name][-1]
        right = {expression.piece for expression in turn.expressions} - {None}
        found = {mention.piece for mention in final.mentions} - {None}
        scores.add(f"{label}: every piece mentioned", right, found)
        if marked:
            scores.add(f"{label}: every piece mentioned, annotated games", right, found)
        if name in answers:
            scores.add(f"{label}: choice, given a target", {answers[name].piece}, {final.piece})


def timing_of_choices(heard, dialogue):
    """For each described target: the lead in words (None if wrong in the end), and the flips."""
    for name, reference in whole_answers(dialogue).items():
        choices = [resolution.piece for resolution in heard[name]]
        if not choices:
            continue
        last_wrong = max(
            (n for n, piece in enumerate(choices) if piece != reference.piece), default=-1
        )
        lead = reference.expression.span[1] - 1 - (last_wrong + 1)
        named = filter(None, choices)
        flips = sum(one != other for one, other in pairwise(named))
        yield (lead if choices[-1] == reference.piece else None), flips


def show_timing(timings):
    leads = [lead for lead, _ in timings if lead is not None]
    flips = [count for _, count in timings]
    print(f"  described targets: {len(timings)}, right in the end: {len(leads) / len(timings):.1%}")
    print(f"  of those, right and staying so {fmean(leads):.2f} words before the last on average;")
    when = Counter("before" if lead > 0 else "after" if lead < 0 else "at" for lead in leads)
    for name, count in when.most_common():
        print(f"    {count / len(leads):.1%} {name} the expression's last word")
    print(f"  flips an utterance: {fmean(flips):.2f}; none in {flips.count(0) / len(flips):.1%}")


def timed(step, *arguments):
    start = process_time()
    step(*arguments)
    return 1000 * (process_time() - start)


def costs_of_a_word(step, dialogue, length):
    """In ms, as ten stretches of real speech each grow to this length."""
    words = tokenize(" ".join(w.text for t in dialogue.turns if len(t.words) > 5 for w in t.words))
    for offset in range(0, 500, 50):
        first, *later = (
            Utterance(" ".join(words[offset : offset + count]), f"{length}-{offset}", final=False)
            for count in range(length - 9, length + 1)
        )
        step(first)
        yield from (timed(step, said) for said in later)


def show_speed(dialogue, noisy):
    """One utterance that grows to 1,000 words; then the dialogue as it was."""
    gc.freeze()  # or a collection walks the whole corpus, which no robot holds
    model = Model.load()
    disfluency, finder = model.taggers.disfluency_filter("de"), model.taggers.mention_finder("de")
    afresh = model.taggers.disfluency_filter("de")

    def tag(utterance):
        finder.find(disfluency.clean(utterance).text.split())

    def tag_afresh(utterance):
        """Another first word leaves the filter nothing to reuse."""
        afresh.tag([str(len(utterance.text)), *utterance.text.split()])

    with (
        closing(Listener(model, DialogueSettings())) as listener,
        closing(Listener(model, DialogueSettings())) as doubting,
    ):
        listener.handle(IDEAL_SCENE)
        for record in whole_script(noisy, PROTOCOL, partials=False):
            doubting.handle(record)
        steps = {
            "filter + finder": (tag, dialogue),
            "with the resolver": (listener.handle, dialogue),
            "the same, misheard": (doubting.handle, noisy),
            "filter from scratch": (tag_afresh, dialogue),
        }
        print("  ms a word: median, mean", *(f"{name:>20}" for name in steps))
        for length in (10, 30, 100, 300, 1000):
            costs = (list(costs_of_a_word(*step, length)) for step in steps.values())
            print(
                f"  at {length:4} words          ",
                *(f"{median(c):14.2f} {fmean(c):5.2f}" for c in costs),
            )
    with closing(Listener(model, DialogueSettings())) as listener:
        costs = [(r, timed(listener.handle, r)) for r in whole_script(dialogue, PROTOCOL)]
    spent = sorted(cost for record, cost in costs if isinstance(record, Utterance))
    print(f"  {dialogue.id}: median {median(spent):.2f}, 99% {spent[len(spent) * 99 // 100]:.2f}")


def held_out_model(corpus, pair, folder):
    if folder and (folder / pair.name).is_dir():
        return Model.load(folder / pair.name)
    model = train_model([dialogue for dialogue in corpus if dialogue is not pair])
    if folder:
        model.save(folder / pair.name)
    return model


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("sections", nargs="*", default=SECTIONS, metavar="|".join(SECTIONS))
    parser.add_argument("--switchboard", type=Path, help="its held-out split, as .tsv.gz")
    parser.add_argument("--models", type=Path, help="keep the held-out models here, and reuse them")
    options = parser.parse_args()
    corpus = read_corpus(options.root)
    pairs = [dialogue for dialogue in corpus if dialogue.corpus == "pentocv"]
    scores, timings = Scores(), []
    for pair in pairs if {"words", "utterances"} & set(options.sections) else ():
        model = held_out_model(corpus, pair, options.models)
        if "words" in options.sections:
            score_words(scores, model.taggers, pair)
        if "utterances" in options.sections:
            heard = listen(model, pair, DialogueSettings(), partials=True)
            score_utterances(scores, heard, pair, "as said")
            timings += timing_of_choices(heard, pair)
            for seed in DRAWS:
                noisy = misheard(pair, pairs, seed=seed)
                heard = listen(model, noisy, DialogueSettings())
                for label in ("misheard", f"misheard, draw {seed}"):
                    score_utterances(scores, heard, noisy, label)
            score_utterances(scores, listen(model, pair, OVERHEARING), pair, "replies ignored")
    if options.switchboard:
        score_switchboard(scores, Taggers.shipped(), options.switchboard)
    scores.show()
    if timings:
        show_timing(timings)
    if "speed" in options.sections:
        show_speed(pairs[5], misheard(pairs[5], pairs))


if __name__ == "__main__":
    main()
