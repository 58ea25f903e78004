import numpy as np
import pytest

from pactref_ros.resolver.ngram import Lidstone, ngrams


def probabilities(model, text, order):
    return np.exp(model.log_probabilities(ngrams(text.split(), order)))


def test_unigrams_count_the_end_as_a_word():
    model = Lidstone(k=0.5)
    model.add(ngrams(["red", "cross"], 1))
    assert probabilities(model, "red plus", 1) == pytest.approx([1.5 / 4.5, 0.5 / 4.5, 1.5 / 4.5])


@pytest.mark.parametrize("order", [1, 2, 3, 5])
def test_the_known_words_share_all_the_probability(order):
    model = Lidstone(k=0.1)
    for text in "a b", "a a b", "b":
        model.add(ngrams(text.split(), order))
    after_a = [probabilities(model, text, order)[1] for text in ("a a", "a b", "a")]
    assert sum(after_a) == pytest.approx(1)


def test_taking_an_expression_back_forgets_its_words():
    model = Lidstone(k=0.1)
    model.add(ngrams(["red"], 2))
    before = probabilities(model, "red", 2)
    model.add(ngrams(["plus"], 2), 0.3)
    model.add(ngrams(["plus"], 2), -0.3)
    assert probabilities(model, "red", 2) == pytest.approx(before)
