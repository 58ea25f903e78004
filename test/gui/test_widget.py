import json
from functools import partial

import pytest
from gui_messages import chose, heard, message, state, table, trial
from msgspec.structs import replace

from pactref_ros.corpus.scenes import IDEAL_SCENE
from pactref_ros.records import SHAPES, Piece, Scene
from pactref_ros.sim.table import Table

X_LEADS = {"X": 0.7, "L": 0.2, "W": 0.1}
L_LEADS = {"X": 0.0, "L": 0.7, "W": 0.3}
MARKUP = "<b>bold</b><img src='x.png'>&amp;"


class Wire:
    """A link whose other end is the test."""

    namespace = "/pactref"

    def __init__(self):
        self.inbox, self.sent, self.heard = [], [], True

    def take(self):
        messages, self.inbox = self.inbox, []
        return messages

    def send(self, topic, data):
        self.sent.append((topic, json.loads(data) if topic in ("feedback", "control") else data))

    def is_heard(self, topic):
        return self.heard

    def close(self):
        pass


@pytest.fixture
def user(open_window):
    return open_window(Wire())


def show(user, *messages):
    user.window.link.inbox += messages
    user.look(frames=20)
    return user.window.grab().toImage()


def feedback(**fields):
    return "feedback", {"type": "feedback", **fields}


def test_bars_are_ranked_and_follow_the_words(user):
    show(user, table(), chose("the", X_LEADS, final=False, action="ask"))
    assert list(user.window.bars.rows()) == ["X", "L", "W"]
    assert user.window.headline.title == "Unsure: red X"
    show(user, chose("the orange", L_LEADS, "u1:2"))
    assert list(user.window.bars.rows()) == ["L", "W", "X"]
    assert user.window.headline.title == "Choice: orange L"


def test_a_bar_is_as_long_as_its_probability_and_split_by_evidence(user):
    from pactref_ros.gui.paint import Theme

    parts = {"pact": {"X": 3, "L": 1}, "experience": {"X": 1, "L": -2}}
    show(user, table(), chose("it", {"X": 0.8, "L": 0.2}, parts=parts))
    bars = user.window.bars
    image = bars.grab().toImage()

    def length(piece, part):
        y, colour = round(bars.rows()[piece].center().y()), Theme(bars.palette()).accent(part)
        return sum(image.pixelColor(x, y) == colour for x in range(round(0.75 * bars.width())))

    assert length("X", "pact") == pytest.approx(3 * length("X", "experience"), rel=0.1)
    assert length("L", "pact") == pytest.approx(length("X", "experience"), rel=0.1)
    assert length("L", "experience") == 0


def test_twins_are_told_apart_by_their_ids(user):
    twins = table(Piece("1", "X", "red"), Piece("2", "X", "red"))
    show(user, twins, chose("the cross", {"1": 0.4, "2": 0.6}))
    assert user.window.headline.title == "Choice: red X (2)"


def test_answers_are_tied_to_the_choice_on_show(user):
    window = user.window
    assert not any(b.isEnabled() for b in (window.bottom.yes, window.bottom.no, window.bottom.undo))
    show(user, table(), chose("it", X_LEADS), trial("it", X_LEADS, rejected=["W"]))
    window.link.inbox.append(chose("that", L_LEADS, "u2:1"))  # has come, but is not drawn yet
    user.click(window.bottom.yes)
    user.click(window.bottom.no)
    user.click_piece("U")
    user.click(window.bars, window.bars.rows()["L"].center())
    user.click(window.bottom.undo)
    assert window.link.sent == [
        feedback(correct=True, choice="u1:1"),
        feedback(correct=False, choice="u1:1"),
        feedback(piece="U", choice="u1:1"),
        feedback(piece="L", choice="u1:1"),
        feedback(retract=True, utterance="u1"),
    ]


def test_a_double_click_on_no_does_not_refuse_the_next_guess(user, qt, request):
    application = qt.QtWidgets.QApplication
    request.addfinalizer(
        partial(application.setDoubleClickInterval, application.doubleClickInterval())
    )
    application.setDoubleClickInterval(600_000)  # however slow this machine is
    show(user, table(), chose("it", X_LEADS))
    user.window.link.inbox.append(chose("it", L_LEADS, "u1:2"))
    user.click(user.window.bottom.no, twice=True)
    assert user.window.link.sent == [feedback(correct=False, choice="u1:1")]


def test_stop_never_releases(user, qt):
    window = user.window
    user.click(window.top.stop)
    show(user, ("stop", True))
    assert window.status.title == "Halted"
    user.click(window.top.stop)
    user.press(qt.Qt.Key.Key_Escape)
    user.click(window.top.release)
    assert window.link.sent == [("stop", True)] * 3 + [("stop", False)]


def test_an_arm_says_for_itself_whether_it_is_halted(user):
    show(user, ("arm/state", "halted: not homed"), ("stop", False))
    assert user.window.status.title == "Halted: not homed"
    show(user, ("arm/state", "idle"))
    assert (user.window.status.title, user.window.status.text) == ("Live", "arm: idle · /pactref")


def test_keys_answer_while_typing(user, qt):
    show(user, table(), chose("it", X_LEADS))
    user.press(qt.Qt.Key.Key_Y, qt.Qt.KeyboardModifier.AltModifier)
    assert user.window.link.sent == [feedback(correct=True, choice="u1:1")]


def test_words_partners_and_games_go_out(user):
    user.type("  ")
    user.type(" das grüne ")
    user.change_partner(" Zoë ")
    user.change_partner("")
    user.click(user.window.top.game)
    assert user.window.link.sent == [
        ("text", "das grüne"),
        ("control", {"type": "partner", "name": "Zoë"}),
        ("control", {"type": "partner"}),
        ("control", {"type": "game"}),
    ]


def test_words_that_nobody_hears_stay_in_the_field(user):
    user.window.link.heard = False
    user.type("the cross")
    assert user.window.bottom.text.text() == "the cross"
    assert user.window.status.title == "Nobody listens to text in /pactref"


def test_disfluencies_are_struck_out_and_novel_words_underlined(user):
    words = [{"text": "stairthing", "novel": True}]
    show(user, heard("the ~uh stairthing"), chose("the stairthing", X_LEADS, words=words))
    document = user.window.words.document()
    fonts = [document.find(word).charFormat().font() for word in ("the", "uh", "stairthing")]
    assert [font.strikeOut() for font in fonts] == [False, True, False]
    assert [font.underline() for font in fonts] == [False, False, True]


def test_markup_stays_text(user, qt):
    from pactref_ros.gui.paint import tooltip

    show(user, table(), state(MARKUP, X=MARKUP), heard(MARKUP), chose(MARKUP, X_LEADS))
    show(user, ("say", MARKUP), trial(MARKUP, X_LEADS, confirmed="X"))
    window = user.window
    assert window.words.toPlainText().count(MARKUP) == 2
    tip = qt.QtGui.QTextDocument()
    tip.setHtml(tooltip(*window.bars.tip_at(window.bars.rows()["X"].center())))
    assert MARKUP in tip.toPlainText()


def test_a_bad_message_is_named_and_the_next_one_shown(user):
    show(user, ("resolution", "{"), chose("it", X_LEADS))
    assert user.window.status.title.startswith("Skipped a message on resolution")
    assert user.window.headline.title == "Choice: X"


SCENES = {
    "outlines": Table().scene().pieces,
    "shapes": tuple(replace(piece, outline=()) for piece in Table().scene().pieces),
    "no places": IDEAL_SCENE.pieces,
    "only ids": tuple(Piece(f"image {n}") for n in range(6)),
    "mixed": (Piece("a", "mug", "teal", x=0.5, y=0.5), Piece("b", x=9e99, y=-3), Piece("c", "X")),
    "200": tuple(
        Piece(str(n), SHAPES[n % 12], "red", x=(n % 17 + 0.5) / 17, y=(n // 17 + 0.5) / 12)
        for n in range(200)
    ),
}


@pytest.mark.parametrize("size", [(940, 690), (330, 420)])
@pytest.mark.parametrize("pieces", SCENES.values(), ids=SCENES)
def test_any_scene_is_drawn_and_can_be_clicked(open_window, pieces, size):
    user = open_window(Wire(), size)
    scores, last = {piece.id: 1 / len(pieces) for piece in pieces}, pieces[-1].id
    show(user, table(*pieces), chose("it", scores), trial("it", scores, confirmed=last))
    for tab in (0, 2, 1):
        user.window.panels.tabs.setCurrentIndex(tab)
        show(user)
    user.click_piece(last)
    assert user.window.link.sent == [feedback(piece=last, choice="u1:1")]
    assert (user.window.width(), user.window.height()) == size


@pytest.mark.parametrize(
    "evidence",
    [
        {},
        {"parts": {"gaze": {"X": 1}, "pact": {}}},
        {"parts": {"pact": {"X": None}}, "words": "it"},
        {"parts": {"pact": {"X": 1e308}}},
        {"parts": [1, 2], "words": [{"novel": True}]},
    ],
)
def test_any_evidence_leaves_the_bars_standing(user, evidence):
    show(user, table(), chose("it", X_LEADS, **evidence), trial("it", X_LEADS, confirmed="X"))
    assert list(user.window.bars.rows()) == ["X", "L", "W"]


def test_a_small_dock_shows_one_panel_at_a_time(user):
    window = user.window
    views = window.bars, window.table, window.pacts
    assert all(view.isVisible() for view in views)
    window.resize(330, 420)
    window.panels.tabs.setCurrentIndex(2)
    user.look()
    assert [view.isVisible() for view in views] == [False, False, True]


def test_camera_noise_is_not_drawn_but_a_move_is(user):
    def at(x):
        show(user, message("scene", Scene((Piece("X", "X", x=x, y=0.5),))))
        return user.window.table.outlines()["X"].boundingRect().center().x()

    assert at(0.5) == at(0.502) < at(0.506)
