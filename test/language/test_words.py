import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pactref_ros.language.words import fold, tokenize


@pytest.mark.parametrize(
    "typed",
    [
        "das grüne t stück",
        "Das grüne T-Stück!",
        "  DAS\tGRÜNE\u00a0T\u2011STÜCK...\r\n",
        "„das grüne“, T_Stück?",
        "\ufeffdas grü\u00adne t/stück",
        unicodedata.normalize("NFD", "das grüne t stück"),
    ],
)
def test_typed_text_gives_the_recognisers_words(typed):
    assert tokenize(typed) == ["das", "grüne", "t", "stück"]


@pytest.mark.parametrize("apostrophe", ["'", "\u2019", "\u00b4", "`"])
def test_an_apostrophe_stays_within_a_word_only(apostrophe):
    assert tokenize("that's 'it'".replace("'", apostrophe)) == ["that's", "it"]
    assert tokenize(f"that{apostrophe}s") == ["that's"]


@pytest.mark.parametrize(
    ("one", "other"),
    [("grün", "GRUEN"), ("weiß", "weiss"), ("WEIẞ", "weiß"), ("café", "cafe"), ("it's", "its")],
)
def test_spellings_of_one_word_fold_alike(one, other):
    assert fold(one) == fold(other)


def test_different_words_stay_apart():
    assert fold("schön") != fold("schon")


@given(st.text())
def test_tokenized_text_is_a_fixed_point(text):
    words = tokenize(text)
    assert tokenize(" ".join(words)) == words
