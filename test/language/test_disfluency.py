from itertools import permutations

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pactref_ros.errors import UserError
from pactref_ros.language.taggers import Taggers
from pactref_ros.language.words import tokenize
from pactref_ros.records import Alternative, Utterance, Word

REPAIRED = {
    "de": """
        nimm mal das äh das rote nee das blaue tee da oben > nimm mal das blaue tee da oben
        das rote, nein, das blaue > das blaue
        nimm das rote nee blaue Teil > nimm das blaue teil
        nimm das rote äh blaue Kreuz > nimm das blaue kreuz
        nimm das grüne T, ich meine das grüne W > nimm das grüne w
        das Kreuz, äh, nee, die Treppe > die treppe
        nimm den gelben Stein Entschuldigung den braunen Stein > nimm den braunen stein
        nimm das das das Kreuz > nimm das kreuz
        ähm das äh gelbe U > das gelbe u
        nimm das gr das grüne T > nimm das grüne t
        nimm den äh das Kreuz > nimm das kreuz
        das lange das lange blaue > das lange blaue
        leg es nach links nee nach rechts > leg es nach rechts
        das Teil oben links äh nein oben rechts > das teil oben rechts
        nimm das rote nee das grüne nee das blaue > nimm das blaue
        nimm den Nupsi nee den Kaktus > nimm den kaktus
        nimm das rote Kreuz ach nee das gelbe U > nimm das gelbe u
        nimm das rote, nein, nimm das blaue > nimm das blaue
        das rote oder nee das blaue > das blaue
        gib mir die Brücke Quatsch den Balken > gib mir den balken
        nein, das äh das grüne > nein das grüne
        nein, das rote, nee, das grüne > nein das grüne
        das Kreuz neben dem gelben nee neben dem grünen > das kreuz neben dem grünen
        rot nein blau > blau
        das rote äh das blaue > das blaue
        nimm das rote nein das andere > nimm das andere
        das rote Kreuz oben links nein das blaue > das blaue
        das linke äh rechte Kreuz > das rechte kreuz
        das Kreuz links äh rechts > das kreuz rechts
        nimm den großen äh kleinen Winkel > nimm den kleinen winkel
        das rechte Kreuz nee das linke > das kreuz das linke
        das rechte Kreuz nee das linke T > das linke t
        das grüne T äh W > das grüne w
        nimm den Balken äh Winkel > nimm den winkel
        das GRUENE, nee, das weiße > das weiße
    """,
    "en": """
        the red, no, the blue one > the blue one
        take the uh the green T I mean the green W > take the green w
        take the red one no the blue one > take the blue one
        take the red no blue piece > take the blue piece
        the the red cross > the red cross
        um take the uh yellow U > take the yellow u
        pick up the cross sorry the bar > pick up the bar
        take the red one, no wait, the green one > take the green one
        take the red uh blue one > take the blue one
        the red one uh no sorry the blue one > the blue one
        I I want the the long one > i want the long one
        take the take the pink piece > take the pink piece
        take a uh the blue bar > take the blue bar
        the one on the left no on the right > the one on the right
        move it to the left I mean the right > move it to the right
        take the wibble no the cactus > take the cactus
        the red no the green no the blue one > the blue one
        take the red one no take the blue one > take the blue one
        the yellow one or rather the orange one > the orange one
        no the uh the green one > no the green one
        no the red no the green one > no the green one
        take the gr the green one > take the green one
        red no blue > blue
        the green T uh W > the green w
        and there there's a gap on the left > and there's a gap on the left
        it's I think we need a break > i think we need a break
        and but that can wait > but that can wait
        the left, uh, right cross > the right cross
        the left no right cross > the right cross
        the top left uh top right cross > the top right cross
        the first uh second bar > the second bar
        the top uh left cross > the top left cross
        the left or uh right cross > the left or right cross
        not the left uh right cross > not the right cross
        the right cross, no, the left one > the cross the left one
        the red cross on the right, no, the one on the left > the red cross the one on the left
        the right cross, no, the left bar > the left bar
        the right cross no the left one no the blue bar > the blue bar
        take a the blue bar > take the blue bar
        the red uh the blue one > the blue one
        take the red one no the other one > take the other one
        the cross next to the yellow no the green one > the cross next to the green one
        take you know the red one > take the red one
        the red cross on the left no the blue bar > the blue bar
        take the red one actually no the blue one > take the blue one
    """,
}
FLUENT = {
    "de": """
        nein
        ja
        mhm
        nein, das grüne
        nee das andere
        ja nee das grüne
        nicht das rote
        nicht das rote, das blaue
        nicht das rote sondern das blaue
        nicht das rote nein das blaue
        nimm das rote nicht das blaue
        das rote und das blaue
        das rote oder das blaue
        das rote das blaue und das grüne
        das rote Kreuz und das rote T
        das Kreuz links neben dem gelben U
        das blaue neben dem blauen
        das grüne T über dem grünen W
        das Teil das oben liegt
        das lange blaue Teil
        nimm das und leg das nach links
        nimm das rote stopp nimm das blaue
        nimm den Nupsi
        nimm das L
        S-Stein
        nimm T-Teil
        das gelbe uh
        das grüne em
        die Ente oder den Strich
        dasselbe nochmal
        das N neben dem P
        nimm das Z und das V
        nimm ne rote Figur
        ich meine das blaue
        wie spät ist es
        das grüne am nächsten am grauen F
        das Teil am dichtesten am Kreuz
        der Nupsi neben dem Kaktus
    """,
    "en": """
        no
        yes
        uh-huh
        no, the green one
        no the other one
        no not that one
        not the red one
        not the red one, the blue one
        not the red one but the blue one
        take the red one not the blue one
        the red one and the blue one
        the red one or the blue one
        the red the blue and the green
        the red cross and the red T
        the cross to the left of the yellow U
        the blue one next to the blue one
        the one that looks like a T
        take the I
        the duck or the cat
        take the blue I and the green T
        take the you
        take the red one stop take the blue one
        take it and put it on the left
        take the wibble
        the wibble next to the cactus
        I mean the blue one
        do you know the red one
        the top left one
        the piece to the right of the red cross
        that is not what I mean
        what a nice day
        and so we went as far as we could
        take the T I think
    """,
}


def lines(texts):
    return [(lang, line.strip()) for lang in texts for line in texts[lang].strip().splitlines()]


def clean(lang, text, **fields):
    return Taggers.shipped().disfluency_filter(lang).clean(Utterance(text, **fields))


@pytest.mark.parametrize(("lang", "line"), lines(REPAIRED))
def test_only_the_repair_is_left(lang, line):
    said, meant = line.split(" > ")
    assert clean(lang, said).text == meant


@pytest.mark.parametrize(("lang", "said"), lines(FLUENT))
def test_content_is_not_eaten(lang, said):
    assert clean(lang, said).text.split() == tokenize(said)


PIECES = {
    "de": ["das rote", "das gelbe u", "den nupsi", "das lila n", "das andere", "den langen balken"],
    "en": ["the red one", "the t", "the wibble", "the blue i", "the orange l", "that brown piece"],
}


@pytest.mark.parametrize(
    ("lang", "take", "correction", "link"),
    [
        ("de", "nimm", "nee", "und"),
        ("de", "und jetzt", "äh ich meine", "oder"),
        ("de", "ich brauche", "ach nein", "neben"),
        ("en", "take", "no", "and"),
        ("en", "and now", "uh i mean", "or"),
        ("en", "i want", "no wait", "next to"),
    ],
)
def test_of_any_two_pieces_a_correction_leaves_one_and_a_link_both(lang, take, correction, link):
    for one, other in permutations(PIECES[lang], 2):
        assert clean(lang, f"{take} {one} {correction} {other}").text == f"{take} {other}"
        assert clean(lang, f"{take} {one} {link} {other}").text == f"{take} {one} {link} {other}"


def test_a_filler_does_not_turn_a_list_into_a_repair():
    assert clean("de", "das rote und äh das blaue").text == "das rote und das blaue"
    assert clean("en", "the red one uh and the blue one").text == "the red one and the blue one"
    assert clean("en", "the cross next to uh the blue one").text == "the cross next to the blue one"


def test_a_repair_never_moves_a_negation_onto_what_was_meant():
    assert clean("de", "nicht das rote äh das blaue").text == "nicht das rote das blaue"


def test_every_word_gets_its_tag():
    tags = [word.tag for word in clean("en", "The red, no, uh the blue one").words]
    assert tags == ["repaired"] * 2 + ["filler"] * 2 + ["fluent"] * 3


def test_times_confidences_and_other_fields_are_kept():
    said = ["äh", "das", "T-Stück"]
    words = tuple(Word(w, None, n, n + 1, 0.5) for n, w in enumerate(said))
    heard = Utterance(" ".join(said), "u1", 4.0, "A", False, words, seq=7)
    fluent = Taggers.shipped().disfluency_filter("de").clean(heard)
    assert fluent.words == (
        Word("äh", "filler", 0, 1, 0.5),
        Word("das", "fluent", 1, 2, 0.5),
        Word("t", "fluent", 2, 3, 0.5),
        Word("stück", "fluent", 2, 3, 0.5),
    )
    assert msgspec.structs.replace(fluent, text=heard.text, words=words) == heard


def test_the_text_wins_over_words_that_disagree_with_it():
    assert clean("en", "the bar", words=(Word("cross", start=1.0),)).words == (
        Word("the", "fluent"),
        Word("bar", "fluent"),
    )


def test_alternatives_are_cleaned_too():
    others = (Alternative("the red no the blue T", 0.3),)
    fluent = clean("en", "the red no the blue P", alternatives=others)
    assert fluent.alternatives == (Alternative("the blue t", 0.3),)


def test_cleaning_twice_changes_nothing():
    disfluency = Taggers.shipped().disfluency_filter("en")
    once = disfluency.clean(Utterance("the red no the blue one"))
    assert disfluency.clean(once) == once


@pytest.mark.parametrize(
    ("said", "left"),
    [
        ("das äh rote Kreuz", "das rote kreuz"),
        ("das rote nee das blaue", "das blaue"),
        ("das das blaue", "das blaue"),
        ("das Plus-Zeichen", "das Plus-Zeichen"),
        ("das z das lange", "das z das lange"),
    ],
)
def test_a_single_expression_loses_only_what_is_clearly_disfluent(said, left):
    assert clean("de", said, mention=True).text == left


def test_a_partial_is_revised_as_it_grows_and_shrinks():
    disfluency = Taggers.shipped().disfluency_filter("en")
    partials = ["the red", "the red no", "the red no the blue", "the red one", ""]
    texts = [disfluency.clean(Utterance(text, final=False)).text for text in partials]
    assert texts == ["the red", "the red no", "the blue", "the red one", ""]


WORDS = tokenize("take the the the red blue one uh uh no i mean you know and it wibble not left")


@settings(max_examples=25, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 12), st.lists(st.sampled_from(WORDS), min_size=5))))
def test_any_run_of_revisions_gives_what_a_fresh_start_gives(revisions):
    taggers = Taggers.shipped()
    disfluency, finder = taggers.disfluency_filter("en"), taggers.mention_finder("en")
    words = WORDS * 3
    for withdrawn, added in revisions[:6]:
        words = words[: len(words) - withdrawn] + added
        said = Utterance(" ".join(words), final=False)
        assert disfluency.clean(said) == taggers.disfluency_filter("en").clean(said)
        assert finder.find(words) == taggers.mention_finder("en").find(words)


def test_too_many_words_are_refused():
    with pytest.raises(UserError, match="at most 1000 words"):
        clean("en", "a-b " * 600)
