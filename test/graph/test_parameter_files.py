import pytest

from pactref_ros.errors import UserError
from pactref_ros.graph import GraphSettings, SharedSettings, live_graph, replay_graph

CONTROL = "  ros__parameters:\n    learning: false\n"


@pytest.fixture
def parameters(tmp_path):
    def read(text, encoding="utf-8", node="resolver", **arguments):
        (tmp_path / "mine.yaml").write_text(text, encoding)
        specs = live_graph(GraphSettings(params=str(tmp_path / "mine.yaml"), **arguments))
        return next(spec.parameters for spec in specs if spec.name == node)

    return read


@pytest.mark.parametrize(
    "text",
    [
        *(f"{key}:\n{CONTROL}" for key in ("resolver", "/**/resolver", "/pactref/resolver", "/**")),
        "pactref:\n  resolver:\n    ros__parameters: {learning: Off}\n",
        f"resolver:\n{CONTROL}resolver:\n  ros__parameters:\n    lang: en\n",
        f"usb_cam:\n  ros__parameters:\n    size: [640, 480]\nresolver:\n{CONTROL}",
    ],
)
def test_each_way_to_name_a_node_reaches_it(parameters, text):
    assert parameters(text)["learning"] is False


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_keeps_its_text(parameters, encoding):
    text = "resolver:\r\n  ros__parameters:\r\n    partner: 007\r\n    store: Jörg.db\r\n"
    found = parameters(text, encoding)
    assert (found["partner"], found["store"]) == ("007", "Jörg.db")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("resolver:\n  ros__parameters:\n    learnig: false\n", "did you mean learning"),
        (f"resolvr:\n{CONTROL}", "did you mean resolver"),
        (f"/other/resolver:\n{CONTROL}", "sets nothing"),
        (f"arm:\n{CONTROL}", "no parameter of arm"),
        ("resolver:\n  learning: false\n", "ros__parameters"),
        ("resolver:\n\tros__parameters:\n", "line 2"),
        ("resolver:\n  ros__parameters:\n    learning: maybe\n", "true or false"),
        ("resolver:\n  ros__parameters:\n    commit_margin: 0,5\n", "commit_margin"),
        ("", "ros__parameters"),
    ],
)
def test_what_would_have_no_effect_is_refused(parameters, text, cause):
    with pytest.raises(UserError, match=cause):
        parameters(text)


def test_arguments_win_over_the_file_and_the_file_over_a_bag(parameters, tmp_path):
    text = f"resolver:\n{CONTROL}    lang: de\n"
    assert parameters(text, lang="en")["lang"] == "en"
    graph = SharedSettings(params=str(tmp_path / "mine.yaml"))
    words, resolver = replay_graph(graph, {"learning": True, "lang": "en", "reply_window": 3.0})
    assert (resolver.parameters["learning"], resolver.parameters["reply_window"]) == (False, 3.0)
    assert "lang" not in words.parameters | resolver.parameters  # German is the default
