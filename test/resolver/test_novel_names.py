"""Names that people invent."""

import subprocess
import sys

import pytest
from ranker_table import TWELVE, Talk

from pactref_ros.corpus.types import Dialogue, Expression, Turn
from pactref_ros.records import Piece, Scene, Utterance
from pactref_ros.resolver.ranker import RankerModel
from pactref_ros.resolver.ranker_training import train


@pytest.mark.parametrize(
    ("lang", "text", "piece"),
    [
        ("de", "nimm das Treppending", "W"), ("de", "das kreuzartige Teil", "X"),
        ("de", "das Brückendings", "U"), ("de", "das Minikreuz", "X"), ("de", "das gelbliche", "U"),
        ("en", "take the pinkish one", "P"), ("en", "the crosslike thing", "X"),
        ("en", "the stair thingy", "W"), ("en", "the orangey piece", "L"),
    ],
)  # fmt: skip
def test_a_coinage_is_understood_from_its_parts(lang, text, piece):
    assert Talk(TWELVE, lang).say(text) == piece


@pytest.mark.parametrize("piece", "FY")
@pytest.mark.parametrize(
    ("lang", "taught", "said"),
    [
        ("de", "die Giraffe", "das Giraffending"), ("de", "das Giraffending", "die Giraffe"),
        ("de", "das Nupsiteil", "das Nupsiding"), ("de", "der Hundeknochen", "der Knochen"),
        ("de", "der Hundeknochen", "der Hund"), ("de", "der Hundeknochen", "der Katzenknochen"),
        ("de", "der Elefant", "den Elefanten"), ("de", "der Baum", "das Bäumchen"),
        ("de", "der Turm", "das Türmchen"), ("de", "die Pistole", "das pistolenartige Teil"),
        ("de", "der Kaktus", "den Minikaktus"), ("de", "der Hut", "das Hutding"),
        ("de", "der Hut", "das hutförmige"), ("de", "die Eins mit dem Nupsi", "das Nupsiteil"),
        ("en", "the spotted dog", "the spotty dog"), ("en", "the cat", "the catlike one"),
        ("en", "the car seat sleeper", "the sleeper"),
        ("en", "the car seat sleeper", "car seat baby"),
        ("en", "take the lunch box", "the lunchbox"), ("en", "the catlady", "the lady"),
        ("en", "the duck", "the ducky"),
        ("de", "der Weihnachtsbaum", "der Baum"), ("de", "der Baum", "der Weihnachtsbaum"),
        ("de", "die Ente", "das Entchen"), ("en", "take the tea pot", "the teapot"),
        ("en", "the cactus", "the cactusy thing"),
    ],
)  # fmt: skip
def test_one_confirmation_binds_a_name_in_its_other_forms(lang, taught, said, piece):
    talk = Talk(TWELVE, lang)
    talk.teach(taught, piece)
    talk.teach("das kreuz" if lang == "de" else "the cross", "X")
    assert talk.say(said) == piece


@pytest.mark.parametrize(
    ("lang", "text"),
    [("en", "take the last one"), ("de", "nimm das nächste"), ("de", "nimm das letzte Teil")],
)
def test_words_of_order_never_become_names(lang, text):
    talk = Talk(TWELVE, lang)
    talk.teach(text, "F")
    assert talk.resolver.name_of("F") is None
    talk.teach("das Kreuz" if lang == "de" else "the cross", "X")
    assert talk.say(text) == "ask"


def test_a_colour_in_a_name_counts_where_none_is_detected():
    talk = Talk(Scene(tuple(map(Piece, "123"))))
    talk.teach("the red mug", "1")
    assert talk.say("the blue mug") == "ask"
    talk.resolver.confirm(talk.reading, "2")
    assert [talk.say(f"the {colour} mug") for colour in ("red", "blue")] == ["1", "2"]


@pytest.mark.parametrize("label", ["coffee mug", "Coffee_Mug", "coffee-mug"])
def test_a_label_of_several_words(label):
    talk = Talk(Scene((Piece("a", "X", "red"), Piece("b", label), Piece("c", "tea spoon"))))
    said = ("the coffee mug", "take the coffeemug", "the mug", "the tea spoon", "the red one")
    assert list(map(talk.say, said)) == list("bbbca")


def test_an_unknown_name_leans_toward_pieces_without_a_name():
    talk = Talk(TWELVE)
    named = {"F": "the chicken", "Y": "the giraffe", "X": "the red cross"}
    for piece, name in named.items():
        talk.teach(name, piece)
    assert talk.say("the wizard") == "nothing fits"
    scores = talk.reading.scores
    assert 2 * max(map(scores.get, named)) < min(p for n, p in scores.items() if n not in named)


@pytest.mark.parametrize(
    ("lang", "text", "novel"),
    [
        ("de", "das grüne Treppending", {"grüne": False, "treppending": True}),
        ("de", "das rote kreuzartige Teil", {"rote": False, "kreuzartige": True}),
        ("de", "der dunkelgrüne Hundeknochen", {"dunkelgrüne": False, "hundeknochen": True}),
        ("en", "the big pinkish cross", {"big": False, "pinkish": True, "cross": False}),
        ("de", "das graue Nupsi", {"graue": False, "nupsi": True}),
        ("en", "the greenish tea", {"greenish": True, "tea": False}),
        ("en", "the brown giraffe", {"brown": False, "giraffe": True}),
    ],
)
def test_the_evidence_marks_each_novel_word_once(lang, text, novel):
    talk = Talk(TWELVE, lang)
    talk.say(text)
    words = talk.reading.evidence["words"]
    assert [(word["text"], word["novel"]) for word in words] == list(novel.items())


def test_resolving_loads_neither_the_tagger_nor_the_wordfreq_package():
    program = (
        "import sys; from ranker_table import *; Talk(TWELVE, 'de').say('der Hundeknochen');"
        "assert not {'HanTa', 'wordfreq'} & set(sys.modules)"
    )
    subprocess.run(
        [sys.executable, "-c", f"import sys; sys.path = {sys.path}; {program}"], check=True
    )


KITCHEN = Scene(
    tuple(
        Piece(name, shape=f"kitchen-{name}", x=x, y=0.5)
        for name, x in zip("abc", (0.1, 0.5, 0.9), strict=True)
    )
)
DESCRIPTIONS = {
    "a": ("the mug with a chipped handle", "my coffee mug", "something to drink from"),
    "b": ("the wooden spoon", "a spoon for stirring soup", "the long stirring thing"),
    "c": ("the whisk", "that wire whisk for eggs", "the thing for beating eggs"),
}


def kitchen_model(weighting="rarity"):
    dialogues = [
        Dialogue(
            f"own/{i}",
            tuple(
                Turn("A", 0, 0, (), (Expression(texts[i % 3], piece),), KITCHEN)
                for piece, texts in DESCRIPTIONS.items()
            ),
        )
        for i in range(6)
    ]
    return train(dialogues, "en", {"discourse"}, weighting)


def kitchen(model=None):
    resolver = (model or kitchen_model()).resolver("en", None)
    resolver.see(KITCHEN)
    return resolver


def read(resolver, text):
    return resolver.read(Utterance(text, mention=True))[0]


def best(resolver, text):
    scores = read(resolver, text).scores
    return max(scores, key=scores.get)


def test_other_objects_are_learned_from_all_their_words(tmp_path):
    kitchen_model().save(tmp_path)
    resolver = kitchen(RankerModel.load(tmp_path))
    texts = ("coffee please", "the soup stirrer", "the egg beater", "the leftmost one")
    assert [best(resolver, text) for text in texts] == ["a", "b", "c", "a"]
    assert best(resolver, "not the mug") != "a"
    assert read(resolver, "the coffee mug").action == "take"


def test_their_nicknames_bind_and_can_be_undone():
    resolver = kitchen()
    before = read(resolver, "the tornado").scores
    lesson = resolver.confirm(read(resolver, "the little tornado"), "c")
    assert read(resolver, "tornado").scores["c"] > 0.85
    resolver.retract(lesson)
    assert read(resolver, "the tornado").scores == before


def test_their_nickname_can_move_to_another():
    resolver = kitchen()
    for piece in "cccb":
        resolver.confirm(read(resolver, "the tornado"), piece)
    assert best(resolver, "the tornado") == "b"


def test_their_place_does_not_become_their_name():
    resolver = kitchen()
    resolver.confirm(read(resolver, "the gadget on the far left"), "a")
    assert (
        resolver.read(Utterance("far left", mention=True))[0].evidence["parts"]["novelty"]["a"] == 0
    )


def test_the_papers_weighting_favours_the_least_novel_expression(tmp_path):
    kitchen_model("paper").save(tmp_path)
    pulls = {}
    for name, model in (("paper", RankerModel.load(tmp_path)), ("rarity", kitchen_model())):
        resolver = kitchen(model)
        resolver.confirm(read(resolver, "a tornado of metal"), "c")
        resolver.confirm(read(resolver, "the octopus robot"), "c")
        pulls[name] = read(resolver, "octopus monster").scores["c"]
    assert pulls["paper"] < 0.6 < pulls["rarity"]
