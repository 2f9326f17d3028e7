import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from analysis.auditory.agreement import Heard, on_degrees, on_profiles, on_tokens, paired_tokens

degree = st.integers(0, 6)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(degree, degree), min_size=2, max_size=40))
def test_kappas_equal_scikit_learns(pairs):
    found, (first, second) = on_degrees(pairs), zip(*pairs, strict=True)
    if len({*first, *second}) == 1:
        assert (found.kappa, found.weighted_kappa, found.exact) == (None, None, 1)
        return
    assert found.kappa == pytest.approx(cohen_kappa_score(first, second), abs=1e-9)
    weighted = cohen_kappa_score(first, second, labels=range(7), weights="linear")
    assert found.weighted_kappa == pytest.approx(weighted, abs=1e-9)


def test_only_settings_that_both_rated_count():
    found = on_profiles({"a": 0, "b": 1, "c": 3, "d": 2}, {"a": 0, "b": 2, "c": 1, "e": 1})
    assert (found.items, found.exact, found.within_one) == (3, 1 / 3, 2 / 3)
    assert on_profiles({"a": 1}, {"b": 1}) is None


def test_tokens_pair_by_variable_and_overlap():
    first = [Heard("t", 1, 1.2, "[t]"), Heard("t", 2, 2.2, "[ʔ]"), Heard("h", 3, 3.2, "[h]")]
    second = [Heard("t", 1.05, 1.3, "[ʔ]"), Heard("t", 2.19, 2.4, "[ʔ]"), Heard("t", 3, 3.2, "[t]")]
    assert paired_tokens(first, second) == [(first[0], second[0])]


def test_telling_variables_apart_earns_no_kappa():
    answers = [(a, b) for a in "xy" for b in "xy"]
    pairs = [(Heard(v, 0, 1, v + a), Heard(v, 0, 1, v + b)) for v in "thl" for a, b in answers]
    assert (on_tokens(pairs).exact, on_tokens(pairs).kappa) == (0.5, 0)
