import pytest
from hypothesis import given
from hypothesis import strategies as st

from pactref_ros.corpus.markup import parse


def tagged(text):
    return " ".join(
        f"{word.text}/{word.tag[0]}" if word.tag != "fluent" else word.text
        for word in parse(text).words
    )


def test_a_mention_is_cleaned_while_its_words_stay_as_spoken():
    said = parse(
        'Hol <ref id="X" piece="target"> (den + das) {F ö:h} <v="rote">rode</v> '
        ". $X-Dings </ref> her"
    )
    (mention,) = said.expressions
    assert (mention.text, mention.piece, mention.before) == ("das rote x-dings", "X", "hol")
    assert [(word.text, word.tag, word.mention) for word in said.words] == [
        ("hol", "fluent", None),
        ("den", "repaired", 0),
        ("das", "fluent", 0),
        ("öh", "filler", 0),
        ("rode", "fluent", 0),
        ("x", "fluent", 0),
        ("dings", "fluent", 0),
        ("her", "fluent", None),
    ]
    assert mention.span == (1, 7)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("((a + a) b + {F uh} c) d", "a/r a/r b/r uh/f c d"),
        ('(<p="green">gr-</p> + green)', "gr/r green"),
        ("a b + c", "a b/r c"),
        ("(a + b", "a/r b"),
        ("a) b", "a b"),
        ("{F uh a b", "uh/f a b"),
        ("<laughter/> a <unsure>b</unsure>?", "a b"),
        ('<v="going to>gonna</v> go', "gonna go"),
    ],
)
def test_brackets_need_not_balance(text, words):
    assert tagged(text) == words


def test_a_mention_that_is_taken_back_whole_still_names_its_piece():
    said = parse(
        '(by <ref id="U" piece="landmark">the bridge</ref> + on) <ref id="T">it</ref>',
        anaphors={"it"},
    )
    assert [(e.text, e.role, e.anaphor) for e in said.expressions] == [
        ("the bridge", "landmark", False),
        ("it", "target", True),
    ]
    assert said.text == "on it"


def test_several_pieces_or_an_unknown_one_are_no_answer():
    said = parse('<ref id="T,W">both</ref> <ref id="UNK">that thing</ref>', pieces="TW")
    assert [e.piece for e in said.expressions] == [None, None]


def test_a_mention_that_never_ends_is_counted():
    said = parse('<ref id="T">the tree goes there')
    assert (said.expressions, said.unclosed) == ((), 1)


def test_landmark_labels_are_kept_apart_from_the_text():
    said = parse("red <rel> next to </rel> <lm> the tree </lm>")
    assert said.text == "red next to the tree"
    assert [word.label for word in said.words] == [None, "rel", "rel", "lm", "lm"]


MARKS = [
    '<ref id="X">',
    "</ref>",
    '<v="',
    '">',
    "</v>",
    "(",
    "+",
    ")",
    "{F ",
    "}",
    "<",
    "a",
    "b-",
    " ",
]


@given(st.lists(st.sampled_from(MARKS), max_size=25))
def test_whatever_the_marks_a_mentions_words_lie_in_its_span(marks):
    said = parse("".join(marks))
    for i, word in enumerate(said.words):
        if word.mention is not None:
            assert i in range(*said.expressions[word.mention].span)
