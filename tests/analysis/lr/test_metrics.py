import numpy as np
import pytest
from hypothesis import given
from scipy.stats import norm

from analysis.errors import Refusal
from analysis.metrics import cllr, cllr_min, det_curve, ece_curves, eer, summarise
from tests.analysis.lr.strategies import joined, joined_lrs, labelled, quick


def test_cllr_reproduces_published_values(published):
    for case in published["cllr"]["cases"]:
        trials = joined_lrs(case["same_lrs"], case["different_lrs"])
        assert cllr(*trials) == pytest.approx(case["cllr"])


def test_eer_is_taken_on_the_convex_hull(published):
    for case in published["eer_ties"]["cases"]:
        trials = joined(case["same"], case["different"])
        assert eer(*trials) == pytest.approx(case["eer_convex_hull"])


def test_two_gaussians_give_their_known_figures(published):
    quantiles = 2 * norm.ppf((np.arange(20_000) + 0.5) / 20_000)
    ln_lr, same = joined(quantiles + 2, quantiles - 2)
    result = summarise(ln_lr / np.log(10), same)
    assert result.cllr == pytest.approx(published["gaussian"]["published_cllr"], abs=1e-4)
    for rate in (result.eer, result.misleading_same, result.misleading_different):
        assert rate == pytest.approx(norm.cdf(-1), abs=1e-4)


def test_a_real_evaluation_gives_its_published_figures(shared, published):
    path = shared / "reference" / "lr" / "evalita_2009.csv"
    same, log10_lr = np.loadtxt(path, delimiter=",", skiprows=1).T
    expected = published["evalita_2009"]
    result = summarise(log10_lr, same)
    assert {"cllr": result.cllr, "cllr_min": result.cllr_min} == pytest.approx(
        expected["computed_for_this_project"], abs=1e-6
    )
    false_alarms, misses = det_curve(log10_lr, same)
    least_error = ((misses + 9.9 * false_alarms) / 10.9).min()
    assert least_error == pytest.approx(expected["published"]["min_bayes_error"])


@quick
@given(labelled)
def test_no_calibration_beats_the_minimum(trials):
    assert 0 <= cllr_min(*trials) <= min(cllr(*trials), 1) + 1e-12
    assert 0 <= eer(*trials) <= 0.5


@quick
@given(labelled)
def test_discrimination_depends_on_order_alone(trials):
    values, same = trials
    assert cllr_min(np.exp(values), same) == pytest.approx(cllr_min(values, same))
    assert eer(-values, ~same) == pytest.approx(eer(values, same))


@quick
@given(labelled)
def test_cross_entropy_at_even_odds_is_cllr(trials):
    curves = np.ravel(ece_curves(*trials, np.zeros(1)))
    assert curves == pytest.approx([cllr(*trials), cllr_min(*trials), 1])


def test_an_lr_of_one_misleads_nobody():
    result = summarise(*joined([0, -1], [0, 0, 0, 1]))
    assert (result.misleading_same, result.misleading_different) == (0.5, 0.25)


@pytest.mark.parametrize(
    ("same", "different", "cause"),
    [([1], [], "no different-speaker"), ([], [1], "no same-speaker"), ([np.nan], [1], "no score")],
)
def test_trials_that_cannot_be_measured_are_refused(same, different, cause):
    with pytest.raises(Refusal, match=cause):
        summarise(*joined(same, different))
