"""A table and a partner for the ranker's tests."""

from functools import cache

from pactref_ros.corpus.scenes import IDEAL_SCENE
from pactref_ros.language.taggers import Taggers
from pactref_ros.records import Piece, Scene, Utterance, likeliest
from pactref_ros.resolver.model import SHIPPED
from pactref_ros.resolver.ranker import RankerModel

TWELVE = IDEAL_SCENE


@cache
def shipped():
    return RankerModel.load(SHIPPED / "ranker"), Taggers.shipped()


def ranker(lang):
    model, taggers = shipped()
    return model.resolver(lang, taggers.mention_finder(lang))


def table(*pieces):
    """Each piece is "id colour shape" or "id colour shape x y"."""
    made = []
    for piece in pieces:
        name, colour, shape, *point = piece.split()
        x, y = map(float, point) if point else (None, None)
        made.append(Piece(name, shape, colour, x=x, y=y))
    return Scene(tuple(made))


class Talk:
    def __init__(self, scene, lang="en", resolver=None):
        self.resolver = resolver or ranker(lang)
        self.resolver.see(scene)

    def say(self, text, ruled_out=frozenset(), **fields):
        """The piece that is taken, else "ask", "nothing fits" or None."""
        self.readings = self.resolver.read(Utterance(text, **fields), ruled_out)
        self.resolver.hear(self.readings)
        self.reading = next((reading for reading in self.readings if reading.target), None)
        if self.reading is None:
            return None
        self.best = likeliest(self.reading.scores)
        if self.reading.action == "take":
            return self.best
        return "nothing fits" if self.reading.nothing_fits else "ask"

    def yes(self):
        return self.resolver.confirm(self.reading, self.best)

    def no(self):
        return self.resolver.reject(self.reading, self.best)

    def teach(self, text, piece, times=1):
        for _ in range(times):
            self.say(text)
            lesson = self.resolver.confirm(self.reading, piece)
        return lesson
