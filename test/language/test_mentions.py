import pytest

from pactref_ros.language.taggers import Taggers
from pactref_ros.language.words import tokenize

MARKED = {
    "de": """
        nimm [das rote kreuz]
        dann nimm mal [das blaue tee] da oben
        [das kreuz] links neben [dem gelben u]
        [das rote] und [das blaue]
        nicht [das rote]
        nicht [das rote] sondern [das blaue]
        nein [das andere]
        und jetzt [das andere]
        [das lila n] oben links
        [den nupsi] in der mitte
        nimm [den nupsi]
        gib mir bitte [den kaktus]
        jetzt [die giraffe]
        [der nupsi] kommt neben [das kreuz]
        ich hätte gern [den elefanten]
        kannst du mir [die ente] geben
        [nupsi]
        [die sonnen blume]
        [kaktus] bitte
        [rot]
        [grünes t]
        [das gruene]
        nimm [das weiße teil]
        nimm [das rote] und dreh [es] nach links
        nimm [das]
        dreh [es] um
        leg [den langen blauen balken] unter [die treppe]
        nimm [das holzfarbene tetristeil]
        nimm [das linke teil]
        [das teil] oben links
        nimm [das weh]
        nimm [das telefon]
        [das auto] bitte
        [die sonne]
        nimm [den mann]
    """,
    "en": """
        take [the red cross]
        [the blue one]
        [the cross] to the left of [the yellow u]
        [the red one] and [the blue one]
        not [the red one]
        no [the other one]
        take [the wibble]
        could you hand me [the little giraffe] please
        now [the cactus]
        [the wibble] goes next to [the cross]
        i would like [the elephant]
        [wibble]
        [cactus] please
        [red]
        [green t]
        take [the red one] and turn [it] around
        take [it]
        pick up [that one]
        put [the long blue bar] under [the stairs]
        [the piece] in the top left corner
        [the one] on the right
        take [the left one]
        take [the green tea]
        [the yellow you]
        take [the i]
        take [the double you]
        take [the phone]
        [the house] please
        [the sun]
        grab [the little man]
        take [the little old man]
        i'll have [the zorblax]
    """,
}
SMALL_TALK = {
    "de": """
        wie spät ist es
        das ist gut
        das ist aber schön
        guten morgen
        hallo
        hallo roboter wie geht es dir
        danke
        ja genau
        mhm
        es regnet schon wieder
        das wetter ist heute schön
        ich habe hunger
        ich weiß nicht
        wo ist die toilette
        ich muss mal kurz nachdenken
        mein nachbar hat einen hund
        wir waren gestern im kino
        das war eine gute idee
        ich brauche eine pause
        einen moment bitte
        das macht spaß
        okay
        wann kommt der bus
        das verstehe ich nicht
        ich möchte einen kaffee
        das tut weh
        mir tut der kopf weh
        ich trinke tee
        keine ahnung
        hervorragend
        natürlich
        tatsächlich
        richtik
    """,
    "en": """
        what a nice day
        what time is it
        that is good
        that's great
        good morning
        hello
        hello robot how are you
        thank you
        yes exactly
        uh huh
        it is raining again
        the weather is nice today
        i am hungry
        i don't know
        where is the toilet
        let me think about it
        my neighbour has a dog
        we went to the cinema yesterday
        that was a good idea
        i need a break
        one moment please
        this is fun
        okay
        why
        i do not understand that
        would you like a cup of coffee
        see you tomorrow
        excellent
        oops
        absolutely
        i drink tea
        oh my god
        bless you
    """,
}


def lines(texts):
    return [(lang, line.strip()) for lang in texts for line in texts[lang].strip().splitlines()]


def marked(lang, said, names=frozenset()):
    words = tokenize(said)
    for start, end in Taggers.shipped().mention_finder(lang).find(tokenize(said), names):
        words[start] = "[" + words[start]
        words[end - 1] += "]"
    return " ".join(words)


@pytest.mark.parametrize(("lang", "line"), lines(MARKED))
def test_each_mention_is_found(lang, line):
    assert marked(lang, line) == line


@pytest.mark.parametrize(("lang", "said"), lines(SMALL_TALK))
def test_other_talk_has_no_mention(lang, said):
    assert marked(lang, said) == said


def test_a_partners_name_is_found_where_it_would_be_small_talk():
    assert marked("de", "wo ist die Toilette", {"toilette"}) == "wo ist [die toilette]"
    assert marked("en", "coffee", {"coffee"}) == "[coffee]"
    assert marked("en", "I think the dog is nice", {"dog"}) == "i think [the dog] is nice"


@pytest.mark.parametrize("name", ["hand", "can", "point", "robot", "end"])
def test_after_an_article_a_name_may_be_any_word(name):
    assert marked("en", f"now the {name}", {name}) == f"now [the {name}]"


def test_a_word_of_a_name_has_other_uses():
    assert marked("de", "wir lassen uns Zeit", {"lassen"}) == "wir lassen uns zeit"


def test_a_grammatical_word_is_never_a_name():
    assert marked("de", "das ist gut", {"das", "ist"}) == "das ist gut"


def test_names_may_change_between_calls():
    finder = Taggers.shipped().mention_finder("en")
    assert finder.find(["coffee"]) == []
    assert finder.find(["coffee"], {"coffee"}) == [(0, 1)]
    assert finder.find([]) == []
