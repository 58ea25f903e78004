"""Messages as the nodes publish them, for the window's tests: topic and data."""

import msgspec

from pactref_ros.dialogue.report import State, TrialRow
from pactref_ros.records import Mention, Resolution, Scene, Utterance, Word, likeliest
from pactref_ros.sim.table import Table


def message(topic, value):
    return topic, msgspec.json.encode(value).decode()


def table(*pieces):
    return message("scene", Scene(pieces) if pieces else Table().scene())


def heard(text, id="u1", **fields):
    """A word that begins with ~ is disfluent."""
    words = tuple(
        Word(w.lstrip("~"), "repaired" if w[0] == "~" else "fluent") for w in text.split()
    )
    fluent = " ".join(word.text for word in words if word.tag == "fluent")
    return message("speech/fluent", Utterance(fluent, id, words=words, **fields))


def chose(text, scores, choice="u1:1", *, final=True, action="take", **evidence):
    piece = likeliest(scores)
    mentions = (Mention(text, piece, choice),) if scores else ()
    action = action if scores else "none"
    return message(
        "resolution",
        Resolution(
            choice, choice.split(":")[0], 0, final, piece, action, scores, mentions, evidence
        ),
    )


def trial(text, scores, utterance="u1", *, confirmed=None, rejected=(), partner=None):
    row = TrialRow(
        *(f"{utterance}:1", utterance, partner, None, text, "", True, likeliest(scores), 0, "take"),
        *(list(rejected), confirmed, None, None, None, None, scores),
    )
    return message("trials", row)


def state(partner=None, replaying=False, **names):
    return message(
        "dialogue/state", State(partner, names, "ranker", "1", (), {"lang": "en"}, replaying)
    )
