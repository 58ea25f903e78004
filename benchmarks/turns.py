"""Turns to the right piece with a simulated partner who answers truthfully, for both methods.

python benchmarks/turns.py ROOT
"""

import sys
from pathlib import Path

from pactref_ros.corpus.pentoref import read_corpus
from pactref_ros.corpus.script import Protocol, answers, script
from pactref_ros.dialogue.offline import open_conversation
from pactref_ros.dialogue.settings import DialogueSettings
from pactref_ros.evaluation.folds import PAPER_PAIRS, PAPER_TEST_PAIR, folds
from pactref_ros.language.taggers import Taggers
from pactref_ros.records import Feedback, Resolution, Utterance
from pactref_ros.resolver import paper_training, ranker_training
from pactref_ros.resolver.model import METHODS, Model


def noes(model, method, dialogue):
    """For each expression, how often the partner must say no before they can say yes."""
    conversation = open_conversation(model, DialogueSettings(method=method))
    meant = answers(dialogue)

    def guess(record):
        return next(
            (o.piece for o in conversation.handle(record) if isinstance(o, Resolution)), None
        )

    for record in script(dialogue, Protocol(feedback="none")):
        piece, count = guess(record), 0
        if isinstance(record, Utterance):
            while piece != meant[record.id].piece:
                piece, count = guess(Feedback(correct=False)), count + 1
            guess(Feedback(correct=True))
            yield count


def main():
    corpus = read_corpus(Path(sys.argv[1]))
    counts = {}
    for fold in folds(PAPER_PAIRS, [PAPER_TEST_PAIR]):
        seen = [d for d in corpus if d.id in fold.training or d.id not in PAPER_PAIRS]
        parts = {"ranker": ranker_training.train(seen), "paper": paper_training.train(seen)}
        # The expressions come marked, so the taggers play no part.
        model = Model(tuple(d.id for d in seen), Taggers.shipped(), parts)
        for dialogue in (d for d in corpus if d.id in fold.tested):
            for method in METHODS:
                counts.setdefault((fold.split, method), []).extend(noes(model, method, dialogue))
    for (split, method), each in counts.items():
        print(
            f"{split:17}{method:7}{len(each):5} expressions {sum(each):4} extra turns"
            f"  {1 + sum(each) / len(each):.3f} turns each"
            f"  {sum(each) / sum(counts[split, 'paper']):.2f} of the paper's extra turns"
        )


if __name__ == "__main__":
    main()
