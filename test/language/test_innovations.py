"""Lexical innovations and Algorithm 1."""

import gzip

import pytest

from pactref_ros.errors import UserError
from pactref_ros.language.formation import vocabulary
from pactref_ros.language.frequencies import word_frequencies
from pactref_ros.language.innovations import innovation_finder
from pactref_ros.language.novelty import NOT_NOVEL, Novelty, history_weights
from pactref_ros.language.words import fold, tokenize


@pytest.mark.parametrize(
    ("lang", "text", "kind", "segment"),
    [
        ("en", "okay, the umbrella guy again", "2-noun", "umbrella guy"),
        ("en", "do you have the umbrella cat lady?", "3-noun", "umbrella cat lady"),
        ("en", "the kitchen table pizza woman", "4-noun", "kitchen table pizza woman"),
        ("en", "the dog car door window cat", "5-noun", "dog car door window cat"),
        ("en", "the bus dog car door window cat lady", "6-noun", "dog car door window cat lady"),
        ("en", "the tiny pizza man", "adj-noun-noun", "tiny pizza man"),
        ("en", "she is eating birthday cake", "verb-noun-noun", "eating birthday cake"),
        ("en", "yes, pink rice, cat, tree, moon", "adj-noun", "pink rice"),
        ("en", "the one that is pinkish", "affixed", "pinkish"),
        ("en", "the snakelike one", "affixed", "snakelike"),
        ("en", "I have the catlady", "compound", "catlady"),
        ("de", "nimm das Treppending", "compound", "treppending"),
        ("de", "nimm das treppen ding", "2-noun", "treppen ding"),
        ("de", "es ist kreuzartig", "affixed", "kreuzartig"),
        ("de", "das Türmchen", "affixed", "türmchen"),
        ("de", "die krumme Gurke", "adj-noun", "krumme gurke"),
        ("de", "das grüne T", "adj-noun", "grüne t"),
    ],
)
def test_each_kind_is_found(lang, text, kind, segment):
    (found,) = innovation_finder(lang).find(text)
    assert (found.kind, found.text) == (kind, segment)
    assert tuple(tokenize(text)[found.start :][: len(found.words)]) == found.words


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "a picture with fries and three subs"), ("en", "rice, cat, tree"), ("en", ""),
        ("en", "let us finish"), ("de", "das Hufeisen"), ("de", "neben dem lilanen"), ("de", "?!"),
        ("de", "x" * 5000),
    ],
)  # fmt: skip
def test_plain_words_are_no_innovation(lang, text):
    assert innovation_finder(lang).find(text) == ()
    assert Novelty(lang).coefficient(text) == NOT_NOVEL


@pytest.mark.parametrize(
    ("lang", "word", "parts"),
    [
        ("de", "Giraffenhals", ("giraffe", "hals")), ("de", "Pistolenteile", ("pistole", "teile")),
        ("de", "treppenförmigen", ("treppe",)), ("en", "orangy", ("orange",)),
    ],
)  # fmt: skip
def test_a_coinage_is_taken_apart(lang, word, parts):
    assert vocabulary(lang).formation(fold(word)).parts == parts


@pytest.mark.parametrize(("lang", "word"), [("de", "grün"), ("de", "weiß"), ("en", "cross")])
def test_the_list_is_read_as_wordfreq_reads_it(lang, word):
    from wordfreq import word_frequency

    expected = word_frequency(word, lang, "small")
    assert word_frequencies(lang)[fold(word)] == pytest.approx(expected, rel=0.01)


def test_rarer_words_are_more_novel_and_repeating_them_makes_them_less_so():
    coefficient = Novelty("en").coefficient
    assert coefficient("the stripey cake") == 1
    assert 1 < coefficient("umbrella cat") < coefficient("the white stuff") < NOT_NOVEL
    assert coefficient("the stripey cake", ["Stripey cake?", "a cake", "yes, stripey cake"]) == 3
    assert history_weights([1, 3]) == [0.25, 0.75]


@pytest.mark.parametrize(
    "counts",
    [
        "umbrella_NOUN cat_NOUN\t1999\t5\t2\nUmbrella_NOUN Cat_NOUN\t2000\t7\t3\n"
        "umbrella cat\t2000\t90\t9\n",
        "umbrella_NOUN cat_NOUN\t1999,5,2\t2000,7,3\n",
        "\ufeffumbrella cat\t12\r\n\r\n",
    ],
)
@pytest.mark.parametrize("packed", [False, True])
def test_google_books_counts_replace_the_estimate(tmp_path, counts, packed):
    name, text = ("part.gz", gzip.compress(counts.encode())) if packed else ("a", counts.encode())
    (tmp_path / name).write_bytes(text)
    novelty = Novelty("en", tmp_path if packed else tmp_path / name)
    assert novelty.coefficient("the umbrella cat") == 12
    assert novelty.coefficient("the white stuff") == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a cat\t3\na dog,4\n", "line 2"),
        (b"", "no n-gram"),
        (b"\xff\xfea", "UTF-8"),
        (None, "read"),
    ],
)
def test_bad_counts_are_named(tmp_path, content, message):
    if content is not None:
        (tmp_path / "counts.tsv").write_bytes(content)
    with pytest.raises(UserError, match=message):
        Novelty("en", tmp_path / "counts.tsv")
