import pytest
from talk import Talk, piece

from pactref_ros.records import Alternative, Scene


@pytest.mark.parametrize(
    ("lang", "request_", "yes"),
    [("en", "the red cross", "yes"), ("de", "das rote kreuz", "Ja, genau!")],
)
def test_yes_takes_the_piece_and_teaches(lang, request_, yes):
    talk = Talk(lang)
    talk.say(request_)
    assert talk.picks == []
    assert talk.say(yes).piece is None
    assert talk.commands == ["hover X", "take X"]
    assert (talk.lessons, talk.picks) == ([f"{request_} is X"], ["X"])


def test_no_aborts_on_the_partial_and_tries_the_next_on_the_final():
    talk = Talk("de")
    first = talk.say("das grüne").piece
    talk.say("nein", id="n", final=False)
    assert (talk.commands[-1], talk.guesses[-1], talk.lessons) == ("cancel", "", [])
    second = talk.say("nein", id="n").piece
    assert {first, second} == {"T", "W"}
    assert talk.commands[-1] == f"hover {second}"
    assert talk.lessons == [f"das grüne is not {first}"]


def test_a_misheard_no_is_taken_back():
    talk = Talk()
    talk.say("the red cross")
    talk.say("no", id="n", final=False)
    talk.say("", id="n")
    assert (talk.commands, talk.lessons) == (["hover X", "cancel", "hover X"], [])


def test_a_correction_in_words_teaches_the_first_name_too():
    talk = Talk()
    wrong = talk.say("take the wibble").piece
    meant, words = ("U", "the yellow one") if wrong != "U" else ("L", "the orange one")
    assert talk.say(f"no, {words}").piece == meant
    talk.say("yes")
    assert f"the wibble is {meant}" in talk.lessons
    talk.say("the red cross")
    assert talk.say("the wibble").piece == meant


def test_a_change_of_mind_does_not_rename_the_first_piece():
    talk = Talk()
    talk.say("the red cross")
    talk.say("no, the yellow u")
    talk.say("yes")
    assert "the red cross is U" not in talk.lessons
    assert talk.picks == ["U"]
    assert talk.say("the red cross").piece == "X"


def test_pieces_refused_on_the_way_stay_ruled_out():
    talk = Talk()
    seen = [talk.say("the wibble").piece, talk.say("no the other one").piece]
    seen += [talk.say("no").piece for _ in range(4)]
    assert sorted(seen) == sorted("XTWULI")
    last = talk.say("no")
    assert (last.piece, last.action) == (None, "none")
    assert talk.questions[-1] == "I see no piece that fits."


@pytest.mark.parametrize("words", ["mhm", "uh", "what a nice day"])
def test_a_backchannel_teaches_nothing_and_leaves_the_choice_standing(words):
    talk = Talk()
    talk.say("the red cross")
    assert talk.say(words).action == "none"
    assert (talk.commands, talk.lessons) == (["hover X"], [])
    talk.say("yes")
    assert talk.picks == ["X"]


def test_the_no_of_a_self_correction_teaches_nothing():
    talk = Talk()
    talk.say("the yellow u")
    assert talk.say("take the red, no, the blue one").piece == "I"
    assert talk.lessons == []


def test_a_yes_long_after_the_choice_is_about_something_else():
    talk = Talk()
    talk.say("the red cross")
    talk.wait(60)
    talk.say("yes")
    assert (talk.lessons, talk.picks) == ([], [])


def test_a_no_right_after_a_yes_undoes_it_and_a_later_one_does_not():
    for pause, lesson in ((0, "the red cross is not X"), (8, "the red cross is X")):
        talk = Talk()
        talk.say("the red cross")
        talk.say("yes")
        talk.wait(pause)
        talk.say("thanks")
        talk.say("no")
        assert talk.commands[:3] == ["hover X", "take X", "cancel"]
        assert talk.lessons == [lesson]


REFUSALS = {
    "en": "no good; wrong, okay; yes, I mean no; yes, don't take it; yeah I don't think so; "
    "yes I meant the green T; yeah the other one",
    "de": "nee okay; nee genau; ja ich meine nein; ja also das wollte ich nicht; "
    "ja ich meinte das grüne T",
}


@pytest.mark.parametrize(
    ("lang", "words"), [(lang, w) for lang, all_ in REFUSALS.items() for w in all_.split("; ")]
)
def test_a_refusal_with_a_yes_word_in_it_confirms_nothing(lang, words):
    talk = Talk(lang)
    talk.say({"en": "the red cross", "de": "das rote kreuz"}[lang])
    talk.say(words)
    assert talk.picks == []
    assert all(" is not " in lesson for lesson in talk.lessons)


@pytest.mark.parametrize(
    ("lang", "words"),
    [
        ("en", "yes hello who is this"), ("en", "yeah I'll call you back"), ("en", "okay I see"),
        ("en", "yes and then we went to the cinema"), ("en", "yes come in"),
        ("de", "ja ich bin da"),
        ("de", "ja hallo wer ist da"), ("de", "ja Müller hier"), ("de", "ja das Wetter ist schön"),
    ],
)  # fmt: skip
def test_a_yes_that_opens_other_talk_confirms_nothing_and_leaves_the_choice_standing(lang, words):
    talk = Talk(lang)
    talk.say({"en": "the red cross", "de": "das rote kreuz"}[lang])
    talk.say(words)
    assert (talk.picks, talk.lessons) == ([], [])
    talk.say({"en": "yes", "de": "ja das kannst du nehmen"}[lang])
    assert talk.picks == ["X"]


@pytest.mark.parametrize(
    "words",
    [
        "yes the cross", "yes take it", "yes that one", "okay thanks", "yes go ahead",
        "yes pick it up", "yep that's what I meant", "yes I think so", "of course",
    ],
)  # fmt: skip
def test_a_yes_may_say_more(words):
    talk = Talk()
    talk.say("the red cross")
    talk.say(words)
    assert (talk.picks, talk.commands) == (["X"], ["hover X", "take X"])


@pytest.mark.parametrize(
    ("lang", "lines", "meant"),
    [
        ("en", ["the red cross, no, the blue one"], "X2"),
        ("en", ["take the red cross, sorry, the blue one"], "X2"),
        ("en", ["the red cross", "no, the blue one"], "X2"),
        ("en", ["the red cross, no, the blue bar"], "I"),
        ("en", ["the red cross, no, the green one"], "T"),
        ("en", ["the blue cross", "no, the other blue one"], "I"),
        ("de", ["das rote Kreuz, nee, das blaue"], "X2"),
        ("de", ["das rote Kreuz", "nein, das blaue"], "X2"),
        ("de", ["das rote Kreuz", "nein, das grüne"], "T"),
    ],
)
def test_a_corrected_colour_keeps_its_noun_where_such_a_piece_lies(lang, lines, meant):
    looks = {"X1": "red", "I": "blue", "X2": "blue", "T": "green"}
    talk = Talk(lang, Scene(tuple(piece(*look, 0.5, 0.5) for look in looks.items())))
    *_, last = map(talk.say, lines)
    assert (last.piece, last.action) == (meant, "take")


def test_the_recognisers_alternatives_outlast_a_reply_and_a_place():
    texts = [f"no put the green {letter} top left" for letter in ("sea", "tea")]
    heard = (Alternative(texts[0], 0.6), Alternative(texts[1], 0.4))
    chosen = Talk().say(texts[0], alternatives=heard)
    assert (chosen.piece, chosen.action) == ("T", "take")


def test_never_mind_drops_the_request_and_teaches_nothing():
    talk = Talk()
    talk.say("the red cross")
    talk.say("never mind")
    talk.say("okay")
    assert (talk.commands, talk.lessons) == (["hover X", "cancel"], [])
    talk.say("the wibble")
    talk.say("forget it, take the yellow u")
    talk.say("yes")
    assert talk.lessons == ["the yellow u is U"]


def test_no_stop_both_refuses_and_halts_and_no_go_releases_nothing():
    talk = Talk()
    talk.say("the red cross")
    talk.say("no, stop")
    assert (talk.halts, talk.lessons) == ([True], ["the red cross is not X"])
    talk.say("no go")
    assert talk.halts == [True]


def test_go_on_revives_an_old_choice_only_after_a_stop():
    for stop, picks in (("stop", ["X"]), ("mhm", [])):
        talk = Talk()
        talk.say("the red cross")
        talk.say(stop)
        talk.wait(100)
        talk.say("go on")
        talk.say("yes")
        assert talk.picks == picks


def test_yes_and_the_next_request_in_one_breath():
    talk = Talk()
    talk.say("the red cross")
    talk.say("yes and now the yellow u")
    assert talk.commands == ["hover X", "take X", "hover U"]


def test_stop_halts_on_a_partial_and_only_go_on_releases():
    talk = Talk()
    talk.say("the red cross")
    talk.say("stop", final=False)
    assert talk.halts == [True]
    talk.say("stop")
    talk.say("yes")
    assert (talk.halts[-1], talk.picks) == (True, [])
    talk.wait(30)
    talk.say("go on")
    talk.wait(0.1)
    assert (talk.halts[-1], talk.picks) == (False, ["X"])
