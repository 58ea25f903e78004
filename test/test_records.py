import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pactref_ros.records import MAX_PIECES, MAX_WORDS, Piece, RecordError, dumps, loads

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["id", "x", "text", "shape"]), inner)
    ),
    max_leaves=6,
)
FIELDS = st.sampled_from(
    ["text", "pieces", "id", "time", "correct", "piece", "before", "words", "name", "seq"]
)
KINDS = st.sampled_from(["scene", "utterance", "feedback", "game", "partner", "resolution"])


@settings(max_examples=400, deadline=None, derandomize=True)
@given(KINDS, st.dictionaries(FIELDS, JSON, max_size=3))
def test_any_json_is_refused_clearly_or_survives_a_round_trip(kind, fields):
    try:
        record = loads(json.dumps({"type": kind, **fields}))
    except RecordError as error:
        assert "\n" not in str(error)
    else:
        assert loads(dumps(record)) == record


def test_labels_are_read_in_any_letter_case_and_as_distributions():
    piece = Piece("1", {"x": 3, "T": 1}, {"Gray": 1, "GREY": 1})
    assert (piece.shapes(), piece.colours()) == ({"X": 0.75, "T": 0.25}, {"grey": 1.0})
    assert (Piece("1").best_shape(), Piece("1", colour="Mauve").best_colour()) == (None, "mauve")


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"text": "hi"}, "`type`"),
        ({"type": "scene", "pieces": [{"id": "a"}, {"id": "a"}]}, "two pieces have the id 'a'"),
        ({"type": "scene", "pieces": [{"id": n} for n in range(MAX_PIECES + 1)]}, "1000"),
        ({"type": "utterance", "text": "a " * (MAX_WORDS + 1)}, "at most 1000 words"),
        ({"type": "utterance", "text": "a" * 5_000_000}, "bytes"),
        ({"type": "feedback", "correct": True, "piece": "a"}, "exactly one"),
    ],
)
def test_a_refusal_names_its_cause(record, cause):
    with pytest.raises(RecordError, match=cause):
        loads(json.dumps(record))
