import pytest
from annotation_files import naming_table

from pactref_ros.cli.main import main

FIXED = ["--n-ex", "1", "--n-pact", "1", "--k-ex", "0.9", "--k-pact", "0.1", "--stable", "2"]


@pytest.fixture
def log(tmp_path):
    return tmp_path / "tune.jsonl"


@pytest.fixture
def tune(tmp_path, log, capsys):
    def tune(*flags, table=None, status=0):
        (tmp_path / "data.csv").write_text(table or naming_table())
        assert main(["tune", str(tmp_path / "data.csv"), "-o", str(log), *FIXED, *flags]) == status
        return capsys.readouterr()

    return tune


def test_private_names_call_for_pacts(tune):
    assert "--lam 0.5 --stable 2" in tune("--lam", "0", "0.5").out


def test_a_search_resumes_after_a_crash_and_repeats_nothing(tune, log):
    whole = tune("--lam", "0", "0.5").out
    log.write_bytes(log.read_bytes()[:-20])
    assert tune("--lam", "0", "0.5").out == whole
    tune("--lam", "0", "0.5", "0.9")
    assert len(log.read_text().splitlines()) == 1 + 3


def test_results_for_other_data_are_neither_used_nor_lost(tune, log):
    tune("--lam", "0.5")
    before = log.read_bytes()
    assert "other data" in tune("--lam", "0.5", table=naming_table(rounds=2), status=2).err
    assert "other data" in tune("--lam", "0.5", "--pairs", "1", status=2).err
    assert log.read_bytes() == before


def test_another_file_is_left_alone(tune, log):
    log.write_text("my notes")
    assert "not from `pactref tune`" in tune(status=2).err
    assert log.read_text() == "my notes"


def test_a_value_out_of_range_is_refused(tune):
    assert "lam" in tune("--lam", "2", status=2).err
