import pytest
from speech_ear import Ear

from pactref_ros.errors import UserError
from pactref_ros.sim.speaker import Speaker
from pactref_ros.speech.settings import speech_language

NAMES = {
    "de": ["den kaktus", "die giraffe", "den elefant", "den pinguin", "die rakete"],
    "en": ["the cactus", "the giraffe", "the elephant", "the penguin", "the rocket"],
}
STORY = {
    "de": """nimm {}
        jetzt bitte äh {}
        gib mir nochmal {}
        dann das rote, nee, ähm, {}
        nimm {} und leg es oben links hin
        nein, das grüne w
        nein, das andere
        nimm das äh das rote, nee, das blaue v
        das kreuz links neben dem gelben u
        ja genau
        stopp
        mach weiter""",
    "en": """take {}
        now please uh {}
        give me {} again
        then the red, no, um, {}
        take {} and put it top left
        no, the green w
        no, the other one
        take the uh the red, no, the blue v
        the cross to the left of the yellow u
        yes exactly
        stop
        go on""",
}


@pytest.mark.parametrize("lang", ["de", "en"])
def test_the_tiny_model_hears_the_story_word_for_word(lang):
    lines = {
        line.strip().format(name): 0 for name in NAMES[lang] for line in STORY[lang].split("\n")
    }
    ear = Ear(lang).play(*map(Speaker(lang).say, lines))
    assert ear.finals == [line.replace(",", "") for line in lines]
    assert ear.stops == 1


@pytest.mark.parametrize("lang", ["de", "en"])
def test_the_tiny_model_knows_every_word_of_the_speaker(lang):
    speaker = Speaker(lang)
    words = [word for word in speaker.vocabulary if word not in speech_language(lang).ghosts]
    assert Ear(lang).play(*map(speaker.say, words)).finals == words


def test_capitals_and_full_stops_make_no_difference(say):
    assert (say("Take the RED cross.") == say("take the red cross")).all()


def test_what_the_speaker_cannot_say_is_named(say):
    with pytest.raises(UserError, match="zeppelin"):
        say("take the zeppelin")
    with pytest.raises(UserError, match="no voice"):
        Speaker("fr")
