"""A dialogue with the robot, without ROS."""

import pytest

from pactref_ros.arm.commands import Command
from pactref_ros.dialogue.behaviour import Behaviour, Guess, Say
from pactref_ros.dialogue.floor import Goal, Halt
from pactref_ros.dialogue.offline import open_conversation
from pactref_ros.dialogue.picks import Pick
from pactref_ros.dialogue.settings import DialogueSettings
from pactref_ros.records import Feedback, Piece, Pose, Resolution, Scene, Utterance
from pactref_ros.resolver.model import Model

CROSS = {"en": "the red cross", "de": "das rote kreuz"}
YES = {"en": "yes", "de": "ja"}


def each(**texts):
    return pytest.mark.parametrize(
        ("lang", "words"),
        [(lang, one) for lang, some in texts.items() for one in some.split("; ")],
    )


def piece(name, colour, x, y):
    return Piece(name, name[0], colour, x=x, y=y, pose=Pose(x, y))


TABLE = Scene(
    (
        piece("X", "red", 0.2, 0.2),
        piece("T", "green", 0.5, 0.2),
        piece("W", "green", 0.8, 0.2),
        piece("U", "yellow", 0.2, 0.55),
        piece("L", "orange", 0.5, 0.55),
        piece("I", "blue", 0.8, 0.55),
    ),
    frame="table",
)


class Talk:
    def __init__(self, lang="en", scene=TABLE, **settings):
        model = Model.load()
        self.conversation = open_conversation(model, DialogueSettings(lang=lang, **settings))
        self.behaviour = Behaviour(self.conversation, lang)
        self._filter = model.taggers.disfluency_filter(lang)
        self.now, self.scene, self.camera = 100.0, scene, True
        self.acts, self.resolutions, self.halts = [], [], []
        self._lessons = {}
        self._watch_lessons(self.conversation.resolver)
        self.wait(0)

    def say(self, text, **fields):
        self.wait(1)
        self.send(self._filter.clean(Utterance(text, time=self.now, **fields)))
        return self.resolutions[-1]

    def answer(self, **fields):
        self.wait(0.5)
        self.send(Feedback(time=self.now, **fields))

    def wait(self, seconds):
        self.now += seconds
        if self.camera:
            self.send(self.scene)
            self.acts += self.behaviour.saw_scene(self.now)

    def send(self, record):
        for output in self.conversation.stream(record):
            if isinstance(output, Goal):
                self.acts += self.behaviour.follow(output, self.now)
            if isinstance(output, Halt):
                self.halts.append(output.on)
            elif isinstance(output, Resolution):
                self.resolutions.append(output)

    @property
    def lessons(self):
        """What the resolver has been taught and not made to forget."""
        return sorted(self._lessons.values())

    @property
    def commands(self):
        return [f"{a.kind} {a.piece}".strip() for a in self.acts if isinstance(a, Command)]

    @property
    def last_command(self):
        return [act for act in self.acts if isinstance(act, Command)][-1]

    @property
    def picks(self):
        at = {p.pose: p.id for p in self.scene.pieces}
        return [at[act.pose] for act in self.acts if isinstance(act, Pick)]

    @property
    def guesses(self):
        return [act.piece for act in self.acts if isinstance(act, Guess)]

    @property
    def questions(self):
        return [act.text for act in self.acts if isinstance(act, Say)]

    def _watch_lessons(self, resolver):
        def watched(teach, relation):
            def call(reading, piece):
                lesson = [teach(reading, piece)]
                self._lessons[id(lesson)] = f"{reading.text} {relation} {piece}"
                return lesson

            return call

        def retract(lesson, retract=resolver.retract):
            del self._lessons[id(lesson)]
            retract(lesson[0])

        resolver.confirm = watched(resolver.confirm, "is")
        resolver.reject = watched(resolver.reject, "is not")
        resolver.retract = retract
