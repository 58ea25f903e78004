import pytest

from pactref_ros.evaluation.statistics import interval, mcnemar, p_text


def test_mcnemar_looks_only_at_disagreements():
    first, second = [True] * 9 + [False] + [True] * 50, [False] * 9 + [True] + [True] * 50
    assert mcnemar(first, second) == pytest.approx(2 * 11 / 1024)
    assert mcnemar(first, first) == 1
    assert [p_text(p) for p in (0.2, 0.02, 1e-5)] == ["0.200", "0.020 *", "< 0.001 ***"]


def test_one_dialogue_has_wilsons_interval():
    assert interval([(81, 100)], pooled=False) == pytest.approx((0.7222, 0.8749), abs=1e-4)


def test_dialogues_that_differ_widen_the_interval():
    alike = interval([(80, 100)] * 6, pooled=False)
    unlike = interval([(60, 100), (100, 100)] * 3, pooled=False)
    assert unlike[0] < alike[0] < 0.8 < alike[1] < unlike[1]


def test_a_perfect_score_is_not_certain():
    assert interval([(5, 5)] * 3, pooled=True)[0] < 0.8
