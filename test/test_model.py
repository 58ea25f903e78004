import json

import pytest

from pactref_ros.errors import UserError
from pactref_ros.resolver.model import Model


def test_a_model_lists_its_dialogues_and_not_the_excluded_one(model_without_r6):
    assert Model.load(model_without_r6).dialogues == tuple(f"pentocv/r{n}" for n in "1234578")


def test_saving_replaces_an_earlier_model_and_nothing_else(tmp_path):
    model = Model.load()
    model.save(tmp_path / "m")
    (tmp_path / "m" / "notes.txt").write_text("mine")
    model.save(tmp_path / "m")
    assert (tmp_path / "m" / "notes.txt").read_text() == "mine"
    assert Model.load(tmp_path / "m").version == model.version
    with pytest.raises(UserError, match="other files than a model"):
        model.save(tmp_path)


@pytest.mark.parametrize(
    ("manifest", "cause"), [(json.dumps({"format": 2}), "newer pactref_ros"), ("{", "damaged")]
)
def test_a_newer_or_damaged_model_is_refused(tmp_path, manifest, cause):
    (tmp_path / "model.json").write_text(manifest)
    with pytest.raises(UserError, match=cause):
        Model.load(tmp_path)
