import numpy as np
import pytest
from hypothesis import given

from analysis.bounds import Bounds, elub
from tests.analysis.lr.strategies import joined_lrs, labelled, quick


def test_bounds_reproduce_published_values(published):
    breath = published["elub"]["breath_analyser"] | {
        "same_lrs": [1000] * 90 + [0.101] * 10,
        "different_lrs": [0.101] * 990 + [1000] * 10,
    }
    for case in [breath, *published["elub"]["cases"]]:
        bounds = elub(*joined_lrs(case["same_lrs"], case["different_lrs"]))
        found = (10**bounds.lower_log10, 10**bounds.upper_log10)
        assert found == pytest.approx((case["lower"], case["upper"]), rel=1e-6)


def test_more_trials_of_the_same_speakers_do_not_widen_the_bounds(trials):
    _, same, speakers = trials
    perfect = np.where(same, 9.0, -9.0)
    bounds = elub(perfect, same, speakers)
    assert bounds == Bounds(-1.49, 2.62)  # 30 speakers and 435 pairs, and one added to each.
    assert elub(np.tile(perfect, 5), np.tile(same, 5), np.tile(speakers, (5, 1))) == bounds
    assert elub(perfect, same).upper_log10 > 3


@quick
@given(labelled)
def test_bounds_hold_one_and_never_pass_the_counts(trials):
    log10_lr, same = trials
    bounds = elub(log10_lr, same)
    assert -np.log10(same.sum() + 1) <= bounds.lower_log10 <= 0
    assert 0 <= bounds.upper_log10 <= np.log10((~same).sum() + 1)


def test_a_capped_lr_says_so():
    bounds = Bounds(-1.0, 2.0)
    assert [bounds.clip(x) for x in (-3, 0.5, 3)] == [-1, 0.5, 2]
    assert [bounds.caps(x) for x in (-3, 2, 3)] == [True, False, True]
