"""Pacts, feedback and discourse."""

import pytest
from ranker_table import TWELVE, Talk, table

from pactref_ros.records import Piece, Scene, Utterance

BARE = Scene(tuple(Piece(name) for name in "abcd"))
COINED = [("en", "take the cactus"), ("de", "nimm den kaktus"), ("de", "die eins mit dem nupsi")]


def scores(talk, text):
    (reading,) = talk.resolver.read(Utterance(text, mention=True))
    return reading.scores


@pytest.mark.parametrize("piece", "FIY")
@pytest.mark.parametrize(("lang", "text"), COINED)
def test_one_correction_binds_a_coined_name(lang, text, piece):
    talk = Talk(TWELVE, lang)
    assert talk.say(text) in ("ask", "nothing fits")
    talk.resolver.confirm(talk.reading, piece)
    for other in "XTU":
        talk.teach(f"{'the' if lang == 'en' else 'das'} {other}", other)
        assert talk.say(text) == piece


def test_an_unknown_name_is_not_taken_for_the_last_piece():
    talk = Talk(TWELVE)
    talk.teach("the red cross", "X")
    assert talk.say("the cactus") == "nothing fits"
    assert talk.best != "X"


def test_objects_without_shape_or_colour_go_by_pacts():
    talk = Talk(BARE)
    names = {"a": "the mug", "b": "the red one", "c": "the stairs", "d": "my keys"}
    for piece, name in names.items():
        talk.teach(name, piece)
    assert {talk.say(name): name for name in names.values()} == names


@pytest.mark.parametrize(
    ("taught", "said"),
    [
        ("der kaktus", "den kaktusstein"), ("die sonnenblume", "die sonnen blume"),
        ("die sonnen blume", "die sonnenblume"), ("der kaktus", "der kaktos"),
        ("die eins mit dem nupsi", "das nupsi"), ("das hütchen", "das Huetchen"),
        ("der grüne kaktus", "kaktus"),
    ],
)  # fmt: skip
def test_a_name_is_known_in_other_forms(taught, said):
    talk = Talk(TWELVE, "de")
    talk.teach(taught, "W")
    talk.teach("das kreuz", "X")
    assert talk.say(said) == "W"


def test_a_pact_settles_an_ambiguous_description():
    talk = Talk(TWELVE)
    talk.teach("the green one", "W", times=2)
    talk.teach("the cross", "X")
    assert talk.say("the green one") == "W"
    assert talk.say("the green T") == "T"


@pytest.mark.parametrize(("name", "piece"), [("the bridge", "T"), ("the L", "V"), ("the Z", "N")])
def test_a_pact_overrides_the_lexicon(name, piece):
    talk = Talk(TWELVE)
    talk.teach(name, piece, times=2)
    talk.teach("the cross", "X")
    assert talk.say(name) == piece


def test_a_name_moves_to_another_piece():
    talk = Talk(TWELVE)
    talk.teach("the cactus", "F", times=30)
    talk.teach("the cactus", "Y")
    talk.teach("the cross", "X")
    assert talk.say("the cactus") == "Y"


def test_a_piece_gets_a_new_name():
    talk = Talk(TWELVE)
    talk.teach("the cactus", "F", times=30)
    talk.teach("the chicken", "F")
    talk.teach("the cross", "X")
    assert talk.say("the chicken") == "F"
    assert talk.resolver.name_of("F") == "the chicken"
    assert talk.resolver.name_of("T") is None


def test_a_no_rules_out_and_teaches():
    talk = Talk(TWELVE)
    talk.say("the green one")
    wrong = talk.best
    (right,) = {"T", "W"} - {wrong}
    talk.no()
    assert talk.say("the green one", {wrong}) == right
    assert talk.reading.scores[wrong] == 0
    talk.resolver.new_game()
    assert talk.say("the green one") == right


def test_a_no_to_the_only_fitting_piece_leaves_nothing():
    assert Talk(TWELVE).say("the red cross", {"X"}) == "nothing fits"


def test_any_lesson_can_be_undone_exactly():
    clean, mistaken = Talk(TWELVE), Talk(TWELVE)
    for talk in (clean, mistaken):
        talk.teach("the grey cactus", "F")
    wrong = mistaken.teach("the cactus", "Y")
    refusal = mistaken.no()
    for talk in (clean, mistaken):
        talk.teach("the brown cactus tree", "Y")
    mistaken.resolver.retract(wrong)
    mistaken.resolver.retract(refusal)
    for talk in (clean, mistaken):
        talk.resolver.new_game()
    for text in ("the cactus", "the tree", "the grey one", "it"):
        assert scores(mistaken, text) == pytest.approx(scores(clean, text))


def test_reading_changes_nothing():
    talk = Talk(TWELVE)
    talk.teach("the green one", "T")
    before = scores(talk, "that one")
    scores(talk, "the red cactus")
    assert scores(talk, "that one") == before


@pytest.mark.parametrize(
    ("lang", "first", "then"),
    [
        ("en", "take the red cross", "turn it"), ("en", "the red cross", "take that one"),
        ("de", "nimm das rote Kreuz", "dreh es"), ("en", "the red cross", "the same one"),
    ],
)  # fmt: skip
def test_a_pronoun_is_the_last_piece(lang, first, then):
    talk = Talk(TWELVE, lang)
    talk.teach("the T" if lang == "en" else "das T", "T")
    talk.say(first)
    assert talk.say(then) == "X"
    talk.resolver.new_game()
    assert talk.say(then) == "ask"


def test_a_pronoun_is_the_target_and_not_the_landmark():
    talk = Talk(TWELVE)
    talk.say("put the red cross next to the yellow U")
    talk.say("turn it")
    assert talk.best == "X"


@pytest.mark.parametrize("refused", [True, False])
@pytest.mark.parametrize(
    ("lang", "first", "then"),
    [
        ("en", "the green one", "the other one"), ("en", "the green T", "the other green one"),
        ("de", "das grüne", "das andere"), ("de", "das grüne T", "das andere grüne"),
    ],
)  # fmt: skip
def test_the_other_one(lang, first, then, refused):
    talk = Talk(TWELVE, lang)
    talk.say(first)
    shown = talk.best
    talk.no() if refused else talk.yes()
    assert {shown, talk.say(then)} == {"T", "W"}


@pytest.mark.parametrize("text", ["the other one", "not that one"])
def test_the_other_of_two(text):
    talk = Talk(table("a red X", "b blue T"))
    talk.teach("the red cross", "a")
    assert talk.say(text) == "b"


def test_the_other_one_after_the_first_has_gone():
    talk = Talk(table("a red spoon", "b blue T"))
    talk.teach("the spoon", "a")
    talk.resolver.see(table("b blue T"))
    talk.say("the other one")
    assert talk.best == "b"


@pytest.mark.parametrize(
    ("lang", "text", "piece"),
    [
        ("en", "the one left of it", "a"), ("en", "the one to its right", "c"),
        ("en", "the one below", "d"), ("en", "further left", "a"),
        ("de", "das links daneben", "a"), ("de", "das darunter", "d"), ("de", "weiter rechts", "c"),
    ],
)  # fmt: skip
def test_the_piece_last_shown_serves_as_a_landmark(lang, text, piece):
    pieces = (
        "far red X .1 .3",
        "a red X .3 .3",
        "b blue T .5 .3",
        "c red X .7 .3",
        "d red X .5 .6",
    )
    talk = Talk(table(*pieces), lang)
    talk.say("T")
    talk.say(text, {"b"})
    assert talk.best == piece


def test_not_a_name():
    talk = Talk(table("a red X", "b red X"))
    talk.teach("the cactus", "a")
    assert talk.say("not the cactus") == "b"


def test_a_name_serves_as_a_landmark():
    talk = Talk(table("a red X .2 .5", "f grey F .5 .5", "b red X .8 .5"))
    talk.teach("the cactus", "f")
    assert talk.say("the cross right of the cactus") == "b"


def test_words_of_place_never_become_names():
    talk = Talk(table("a red X .2 .5", "b red X .8 .5"))
    talk.teach("the left one", "a", times=10)
    talk.teach("the red cross on the left", "a", times=10)
    talk.resolver.see(table("a red X .8 .5", "b red X .2 .5"))
    assert talk.say("the left one") == "b"
    assert talk.say("the red cross on the left") == "b"
    assert talk.resolver.name_of("a") == "the red cross"


def test_a_colour_name_lapses_when_the_piece_is_painted():
    talk = Talk(table("a red X", "b blue T", "c green U"))
    talk.teach("the red one", "a", times=10)
    talk.teach("the cactus", "c")
    talk.resolver.see(table("a blue X", "b red T", "c yellow U"))
    assert talk.say("the red one") == "b"
    assert talk.say("the cactus") == "c"


def test_pacts_end_when_the_ids_stand_for_other_pieces():
    talk = Talk(table("1 red X", "2 blue T", "3 green U"))
    talk.teach("the cactus", "1")
    talk.resolver.see(table("1 grey F", "2 pink P", "3 green W"))
    assert talk.say("the cactus") == "nothing fits"


def test_a_long_history_does_not_drown_plain_words():
    talk = Talk(TWELVE)
    talk.teach("the cross", "X", times=300)
    talk.teach("the green T", "T", times=300)
    assert talk.say("the red one") == "X"
    assert talk.say("the green W") == "W"
    assert talk.say("the yellow one") == "U"
