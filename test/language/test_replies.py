import pytest

from pactref_ros.language.replies import Replies


@pytest.mark.parametrize(
    ("lang", "said", "reply", "rest"),
    [
        ("de", "Ja.", "yes", ""),
        ("de", "ja genau das", "yes", ""),
        ("de", "genau so", "yes", ""),
        ("de", "mhm ja danke", "yes", ""),
        ("de", "genau, und jetzt das rote", "yes", "und jetzt das rote"),
        ("de", "genau neben dem Kreuz", None, "genau neben dem kreuz"),
        ("de", "ja, aber das andere", None, "aber das andere"),
        ("de", "nein", "no", ""),
        ("de", "Nee, das grüne", "no", "das grüne"),
        ("de", "ja nee das grüne", "no", "das grüne"),
        ("de", "nein, das ist falsch", "no", ""),
        ("de", "nicht das", "no", ""),
        ("de", "nicht das rote", None, "nicht das rote"),
        ("de", "ne rote Figur", None, "ne rote figur"),
        ("de", "das da", None, "das da"),
        ("de", "mhm", None, ""),
        ("de", "ach so", None, ""),
        ("de", "weiter", "go", ""),
        ("de", "weiter links", None, "weiter links"),
        ("de", "stopp, das rote", "stop", "das rote"),
        ("en", "Yes!", "yes", ""),
        ("en", "that's it, thanks", "yes", ""),
        ("en", "okay now the red one", "yes", "now the red one"),
        ("en", "right of the cross", None, "right of the cross"),
        ("en", "the right one", None, "the right one"),
        ("en", "No, the green one", "no", "the green one"),
        ("en", "no no the other one", "no", "the other one"),
        ("en", "not that one", "no", ""),
        ("en", "not the red one", None, "not the red one"),
        ("en", "the red no the blue one", None, "the red no the blue one"),
        ("en", "that one", None, "that one"),
        ("en", "uh-huh", None, ""),
        ("en", "no idea", None, ""),
        ("en", "go on", "go", ""),
        ("en", "go on the left", None, "go on the left"),
        ("en", "yes, stop", "stop", ""),
        ("en", "stop, go on", "stop", ""),
        ("en", "", None, ""),
    ],
)
def test_the_reply_and_the_rest(lang, said, reply, rest):
    assert Replies(lang).split(said) == (reply, rest)


@pytest.mark.parametrize(
    ("lang", "said", "stops"),
    [
        ("de", "nimm das rote STOPP", True),
        ("de", "halt", True),
        ("de", "äh nein warte", True),
        ("de", "bitte halt an", True),
        ("de", "nimm das rote halt halt", True),
        ("de", "nimm das rote nein halt an", True),
        ("de", "das ist halt das rote", False),
        ("en", "take the red stop", True),
        ("en", "please wait", True),
        ("en", "take the stop", True),
        ("en", "take the stop sign", True),
        ("en", "the red no wait the blue one", False),
        ("en", "the stopper at the top", False),
    ],
)
def test_a_stop_is_spotted_in_raw_text(lang, said, stops):
    assert Replies(lang).stop_in(said) is stops
