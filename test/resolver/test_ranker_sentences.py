"""Plain sentences on first hearing, as one mention and as a whole utterance."""

import math
import random
from itertools import product

import pytest
from ranker_table import TWELVE, Talk, table

from pactref_ros.records import COLOURS, SHAPES, Alternative, Piece, Scene, Word
from pactref_ros.resolver.weights import SLIPS

SPREAD = table(
    "cross1 red X .1 .2", "u yellow U .3 .2", "cross2 red X .5 .2", "t1 green T .2 .8",
    "w green W .6 .5", "t2 green T .9 .8", "bar blue I .9 .1", "cross3 blue X .3 .5",
    "l orange L .55 .85",
)  # fmt: skip
ODD = table(
    "cyan cyan T", "blue blue T", "white white L", "black black L", "magenta magenta U",
    "x yellow X", "v red V",
)  # fmt: skip
PAIR = table("a red X .6 .5", "b blue T .8 .5")

CASES = {
    (TWELVE, "en"): {
        "the red cross": "X", "the cross": "X", "the plus sign": "X", "the red one": "X",
        "The RED cross!": "X", "the yellow U": "U", "the gray piece": "F", "the brown one": "Y",
        "the purple one": "N", "the pink block": "P", "the green T": "T", "the stairs": "W",
        "the green staircase": "W", "the long blue bar": "I", "the straight one": "I",
        "the blue Z": "Z", "the orange L": "L", "the L": "L", "the L-shaped piece": "L",
        "the V": "V", "the blue corner": "V", "the I": "I", "the F": "F", "the N": "N",
        "the Y": "Y", "the Z": "Z", "the P": "P", "the light blue one": "Z",
        "the dark blue one": "I", "the light green one": "W", "the darker green one": "T",
        "the reddish one": "X", "the pinkish thing": "P", "the green one": "ask",
        "the blue one": "ask", "the piece": "ask", "the black one": "nothing fits",
        "the green cross": "nothing fits", "the red T": "nothing fits",
        "the cactus": "nothing fits", "the green one that isn't the T": "W",
        "the green one but not the stairs": "T", "the green tea": "T", "the yellow you": "U",
        "the pink pee": "P", "the blue eye": "I", "the purple and": "N", "the why": "Y",
        "the ex": "X", "the zed": "Z", "the double you": "W", "the yelow one": "U",
        "the crass": "X", "the lightblue one": "Z", "the one that looks like a T": "T",
        "the piece that is red": "X", "the one in red": "X", "the one shaped like a U": "U",
        "the piece with a T shape": "T", "the blue one, neither the I nor the Z": "V",
    },
    (TWELVE, "de"): {
        "das rote Kreuz": "X", "das Plus": "X", "den gelben": "U", "das gelbe C": "U",
        "der lilane Stein": "N", "das orangefarbene L": "L", "das orangene": "L",
        "den rosanen": "P", "die Treppe": "W", "das Treppending": "W", "das kreuzartige": "X",
        "der blaue Balken": "I", "der Winkel": "V", "die blaue Ecke": "V", "das grüne T": "T",
        "das gruene T": "T", "DAS GRÜNE T.": "T", "das T-Stück": "T", "das t förmige teil": "T",
        "der Z-Stein": "Z", "das hellblaue": "Z", "das hell blaue": "Z", "das dunkelgrüne": "T",
        "das grüne tee": "T", "das weh": "W", "das ix": "X", "das zett": "Z", "das fau": "V",
        "das ypsilon": "Y", "das el": "L", "nimm das kreutz": "X", "das grüne": "ask",
        "das blaue": "ask", "das schwarze": "nothing fits", "das gelbe Kreuz": "nothing fits",
        "das grüne aber nicht das T": "W", "das Teil das aussieht wie ein T": "T",
    },
    (SPREAD, "en"): {
        "the red cross": "ask", "the blue cross": "cross3", "the left red cross": "cross1",
        "the red cross on the right": "cross2", "the red cross on the left": "cross1",
        "the leftmost green one": "t1", "the rightmost green piece": "t2",
        "the green one furthest to the left": "t1", "the topmost green one": "w",
        "the green one in the middle": "w", "the lowest cross": "cross3",
        "the second green one from the left": "w", "the leftmost piece": "cross1",
        "the piece in the top right corner": "bar", "the one at the bottom left": "t1",
        "the T on the right side of the table": "t2", "the T that is not on the left": "t2",
        "the cross to the left of the yellow U": "cross1", "the cross left of the U": "cross1",
        "the cross to the right of the yellow U": "cross2", "the cross below the U": "cross3",
        "the piece above the blue cross": "u", "the green one above the orange L": "w",
        "the T next to the blue cross": "t1", "the piece between the two red crosses": "u",
        "the piece between the U and the left T": "cross3", "the cross that is not red": "cross3",
        "the one left of the topmost green piece": "cross3", "the T right of the L": "t2",
        "the green T": "ask", "the T left of the black one": "ask", "the non-red cross": "cross3",
        "the cross with the U to its right": "cross1", "the blue one in the corner": "bar",
        "the rightmost of the green ones": "t2", "the red cross closest to the bar": "cross2",
        "the closest red cross to the bar": "cross2", "the cross farthest from the L": "cross1",
        "the cross closest to me": "cross3", "the nearest cross": "cross3",
        "the green one furthest away": "w", "the top middle piece": "cross2",
        "the second piece from the left in the bottom row": "l",
        "why don't you take the bar": "bar",
    },
    (SPREAD, "de"): {
        "das rote Kreuz": "ask", "das linke rote Kreuz": "cross1", "das rechte T": "t2",
        "das Kreuz links neben dem gelben U": "cross1", "das Kreuz rechts vom gelben U": "cross2",
        "das Kreuz unter dem U": "cross3", "das Teil über dem blauen Kreuz": "u",
        "das grüne ganz links": "t1", "das oberste grüne": "w", "das grüne T unten rechts": "t2",
        "das Teil in der rechten oberen Ecke": "bar", "das grüne in der Mitte": "w",
        "das zweite grüne von links": "w", "links vom gelben U das Kreuz": "cross1",
        "das Teil zwischen dem U und dem linken T": "cross3",
        "das Kreuz das nicht rot ist": "cross3", "grün unten links": "t1",
        "das Objekt liegt rechts von einem gelben U und es ist rot": "cross2",
        "ein rotes Kreuz und rechts daneben liegt ein gelbes U": "cross1",
        "das Kreuz vor mir": "cross3", "das oben rechts": "bar", "das längste": "bar",
        "das was wie ein U aussieht": "u", "kannst du nicht das U nehmen": "u",
    },
    (ODD, "en"): {
        "the cyan one": "cyan", "the turquoise T": "cyan", "the light blue one": "cyan",
        "the blue one": "blue", "the dark blue T": "blue", "the white one": "white",
        "the black L": "black", "the magenta piece": "magenta", "the pink one": "magenta",
        "the yellow X": "x", "the red one": "v", "the T": "ask", "the red cross": "nothing fits",
        "the T that is neither red nor cyan": "blue",
    },
    (ODD, "de"): {
        "das gelbe X": "x", "das Kreuz": "x", "das rote": "v", "das türkise": "cyan",
        "das hellblaue T": "cyan", "das weiße": "white", "das weisse L": "white",
        "das schwarze Teil": "black", "das lila Teil": "magenta", "das grüne": "nothing fits",
    },
    (PAIR, "en"): {
        "not the red one": "b", "not the T": "a", "the left one": "a", "the right one": "b",
        "the one on the left": "a", "the one on the right": "b", "the blue one": "b",
        "not the left one": "b", "not the red one but the blue one": "b",
        "the green one": "nothing fits", "the one next to the cross": "b",
    },
    (PAIR, "de"): {
        "nicht das rote": "b", "das rote nicht": "b", "das linke": "a", "das Teil links": "a",
        "nicht das blaue sondern das rote": "a",
    },
}.items()  # fmt: skip


@pytest.mark.parametrize("mention", [True, False])
@pytest.mark.parametrize(
    ("scene", "lang", "text", "outcome"),
    [
        pytest.param(scene, lang, text, outcome, id=text)
        for (scene, lang), sentences in CASES
        for text, outcome in sentences.items()
    ],
)
def test_first_hearing(scene, lang, text, outcome, mention):
    assert Talk(scene, lang).say(text, mention=mention) == outcome


@pytest.mark.parametrize(
    ("lang", "text", "target", "mentioned"),
    [
        ("en", "could you please take the blue cross for me", "cross3", ["cross3"]),
        ("en", "put the orange L next to the yellow U", "l", ["l", "u"]),
        ("en", "take the cross left of the U and put it on the right", "cross1", ["cross1", "u"]),
        ("en", "the yellow U and the blue bar", "u", ["u", "bar"]),
        ("en", "next to the yellow U put the orange L", "l", ["u", "l"]),
        ("en", "I don't want the red cross I want the blue one", "ask", None),
        ("en", "the blue bar or the yellow U", "ask", ["bar", "u"]),
        ("en", "point to the orange one", "l", ["l"]),
        ("en", "there is a yellow U but take the orange L", "l", ["u", "l"]),
        ("de", "das orange L mit der langen Seite nach unten", "l", ["l"]),
        ("de", "neben das gelbe U", "ask", ["u"]),
        ("de", "dann nimm mal das blaue Kreuz da", "cross3", ["cross3"]),
        ("de", "leg das orange L an das gelbe U", "l", ["l", "u"]),
        ("de", "an das gelbe U kommt die Treppe", "w", ["u", "w"]),
        ("de", "nimm das Kreuz links neben dem gelben U", "cross1", ["cross1", "u"]),
        ("de", "ich weiß nicht nimm die Treppe", "w", ["w"]),
    ],
)
def test_target_and_other_mentions(lang, text, target, mentioned):
    talk = Talk(SPREAD, lang)
    assert talk.say(text) == target
    if mentioned:
        assert [max(r.scores, key=r.scores.get) for r in talk.readings] == mentioned
    assert sum(reading.target for reading in talk.readings) == 1


def test_where_a_piece_should_go_does_not_say_which():
    assert Talk(SPREAD).say("put the red cross to the left of the yellow U") == "ask"


@pytest.mark.parametrize(("lang", "text"), [("en", "how are you today"), ("de", "einen moment")])
def test_talk_about_no_piece_has_no_reading(lang, text):
    assert Talk(TWELVE, lang).say(text) is None


@pytest.mark.parametrize("text", ["", "  ", "?!", "und", "neben neben dem", "x" * 5000, "😀"])
def test_a_marked_mention_always_has_one_reading(text):
    talk = Talk(TWELVE, "de")
    talk.say(text, mention=True)
    assert len(talk.readings) == 1
    assert sum(talk.reading.scores.values()) == pytest.approx(1)


def test_every_colour_and_shape_among_200_pieces():
    chance = random.Random(0)
    looks = list(product(COLOURS, SHAPES))
    twins = looks[::7][:22] * 2
    pieces = tuple(
        Piece(str(i), shape, colour, x=chance.random(), y=chance.random())
        for i, (colour, shape) in enumerate(looks + twins)
    )
    assert len(pieces) == 200
    talk = Talk(Scene(pieces))
    for i, (colour, shape) in enumerate(looks):
        talk.resolver.new_game()
        assert talk.say(f"the {colour} {shape}") == ("ask" if (colour, shape) in twins else str(i))


def test_any_painting_of_the_twelve():
    for seed in range(5):
        paints = random.Random(seed).sample(COLOURS, 12)
        talk = Talk(Scene(tuple(map(Piece, SHAPES, SHAPES, paints))))
        for shape, colour in zip(SHAPES, paints, strict=True):
            for text in (f"the {colour} one", f"the {shape}", f"the {colour} {shape}"):
                assert talk.say(text) == shape, text


def test_twins_score_alike():
    talk = Talk(SPREAD)
    talk.say("the red cross")
    assert talk.reading.scores["cross1"] == pytest.approx(talk.reading.scores["cross2"])


def test_uncertain_detections():
    unsure = Piece("a", {"X": 0.6, "F": 0.4}, {"red": 0.7, "orange": 0.3})
    other = Piece("b", {"T": 0.9, "X": 0.1}, {"green": 0.8, "red": 0.2})
    assert Talk(Scene((unsure, other))).say("the red cross") == "a"
    assert Talk(Scene((unsure, other))).say("the green one") == "b"


def test_rgb_stands_in_for_a_colour_label():
    scene = Scene((Piece("a", rgb=(250, 10, 10)), Piece("b", rgb=(20, 30, 240))))
    assert Talk(scene).say("the blue one") == "b"


def test_a_detectors_own_labels():
    scene = table("a red cup", "b red spoon", "c teal spoon")
    assert Talk(scene).say("the cup") == "a"
    assert Talk(scene).say("the teal spoon") == "c"


def test_an_empty_table_and_one_with_everything_ruled_out():
    assert Talk(Scene(())).say("the red one") == "nothing fits"
    assert Talk(PAIR).say("the red one", {"a", "b"}) == "nothing fits"


def test_an_alternative_that_makes_sense_beats_a_best_guess_that_does_not():
    heard = (Alternative("take the green sea", 0.6), Alternative("take the green tea", 0.4))
    assert Talk(TWELVE).say("take the green sea", alternatives=heard) == "T"


def test_alternatives_that_disagree_are_asked_about():
    heard = (Alternative("take the tea", 0.55), Alternative("take the pea", 0.45))
    assert Talk(TWELVE).say("take the tea", alternatives=heard) == "ask"


@pytest.mark.parametrize(("unsure", "outcome"), [("tea", "ask"), ("take", "T")])
def test_a_telling_word_that_was_hardly_heard_is_asked_about(unsure, outcome):
    text = "take the tea"
    words = tuple(Word(word, confidence=0.3 if word == unsure else 1.0) for word in text.split())
    assert Talk(TWELVE).say(text, words=words) == outcome


def test_evidence_adds_up_to_the_scores_and_names_the_words():
    talk = Talk(SPREAD)
    talk.say("the red cross on the left")
    parts, scores = talk.reading.evidence["parts"], talk.reading.scores
    odds = {piece: math.exp(sum(part[piece] for part in parts.values())) for piece in scores}
    shares = {p: (1 - SLIPS) * o / sum(odds.values()) + SLIPS / 9 for p, o in odds.items()}
    assert shares == pytest.approx(scores)
    words = talk.reading.evidence["words"]
    assert [word["text"] for word in words if word["weight"] > 0] == ["red", "cross", "left"]
