import numpy as np
import pytest
from hypothesis import given
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from analysis.calibration import bigaussian_variance, calibrate, cross_calibrate
from analysis.errors import Refusal
from analysis.logistic import fit_logistic
from analysis.metrics import balanced, cllr
from tests.analysis.lr.strategies import labelled, quick

methods = pytest.mark.parametrize("method", ["logistic", "bigaussian"])


def test_the_prior_is_every_score_again_under_both_labels(trials):
    scores, same, speakers = trials
    weights = balanced(same)
    reference = LogisticRegression(C=1e12, tol=1e-10).fit(
        np.tile(scores, 3)[:, None],
        np.concatenate([same, same, ~same]),
        np.concatenate([weights, weights / 60, weights / 60]),
    )
    expected = reference.decision_function(scores[:, None]) / np.log(10)
    assert calibrate(scores, same, speakers).apply(scores) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("seed", range(10))
def test_the_solver_finds_the_constrained_optimum(seed):
    rng = np.random.default_rng(seed)
    truth = np.arange(200) < 100
    scores = rng.normal(size=(200, 5)) @ rng.normal(size=(5, 5)) + np.outer(truth, rng.random(5))
    design, targets = np.column_stack([scores, np.ones(200)]), 0.01 + 0.98 * truth

    def loss(beta):
        return np.mean(np.logaddexp(0, design @ beta) - targets * (design @ beta))

    found = fit_logistic(design, targets[None], np.full((1, 200), 1 / 200), rng.random(6))[0]
    best = minimize(loss, np.zeros(6), bounds=[(0, None)] * 5 + [(None, None)])
    assert loss(found) <= best.fun + 1e-6 and found[:5].min() >= 0


@methods
def test_ten_copies_of_each_different_speaker_score_leave_the_lrs_in_place(trials, method):
    scores, same, speakers = trials
    copies = np.repeat(np.arange(len(same)), np.where(same, 1, 10))
    once = calibrate(scores, same, speakers, method=method)
    tenfold = calibrate(scores[copies], same[copies], speakers[copies], method=method)
    assert tenfold.apply(scores) == pytest.approx(once.apply(scores), abs=1e-5)


@methods
def test_a_trials_calibration_has_seen_neither_of_its_speakers(trials, method):
    scores, same, speakers = trials
    watched = (speakers == (3, 7)).all(1)
    changed = np.where(np.isin(speakers, (3, 7)).any(1) & ~watched, -scores, scores)
    before = cross_calibrate(scores, same, speakers, method=method)
    after = cross_calibrate(changed, same, speakers, method=method)
    assert after[watched] == pytest.approx(before[watched], abs=1e-3)
    assert np.abs(after - before)[(speakers == (1, 2)).all(1)].min() > 0.01


@methods
def test_left_out_trials_are_well_calibrated(trials, method):
    scores, same, speakers = trials
    log10_lr = cross_calibrate(100 + scores / 50, same, speakers, method=method)
    from_the_generating_means = (3 * scores - 4.5) / np.log(10)
    assert cllr(log10_lr, same) < cllr(from_the_generating_means, same) + 0.03


def test_systems_that_add_nothing_do_not_hurt_the_fusion(trials):
    scores, same, speakers = trials
    noise = np.random.default_rng(1).normal(size=(len(same), 3))
    padded = np.column_stack([scores, scores, np.full(len(same), 0.1), noise])
    alone = cllr(cross_calibrate(scores, same, speakers), same)
    assert cllr(cross_calibrate(padded, same, speakers), same) < alone + 0.01


def test_an_independent_system_helps_the_fusion(trials):
    scores, same, speakers = trials
    other = np.random.default_rng(1).normal(size=len(same)) + 3 * same
    fused = cross_calibrate(np.column_stack([scores, other]), same, speakers)
    assert cllr(fused, same) < 0.6 * cllr(cross_calibrate(scores, same, speakers), same)


@methods
def test_a_system_that_points_the_wrong_way_gives_an_lr_of_one(trials, method):
    scores, same, speakers = trials
    assert calibrate(-scores, same, speakers, method=method).apply([-5, 5]) == pytest.approx(0)


@methods
@quick
@given(trials=labelled)
def test_lrs_are_finite_and_rise_with_the_score(trials, method):
    scores, same = trials
    speakers = np.repeat(np.arange(len(same)), 2)
    log10_lr = calibrate(scores, same, speakers, method=method).apply(np.linspace(-9, 9, 50))
    assert np.isfinite(log10_lr).all() and (np.diff(log10_lr) >= -1e-12).all()


def test_bigaussianized_lrs_have_the_variance_that_their_cllr_implies(trials):
    assert bigaussian_variance(0.070409) == pytest.approx(17.43764, abs=1e-4)
    scores, same, _ = trials
    variance = bigaussian_variance(cllr(calibrate(*trials).apply(scores), same))
    ln_lr = calibrate(*trials, method="bigaussian").apply(scores) * np.log(10)
    assert ln_lr[~same].var() == pytest.approx(variance, rel=0.1)
    assert ln_lr[~same].mean() == pytest.approx(-variance / 2, rel=0.1)


def test_two_speakers_cannot_be_cross_validated():
    with pytest.raises(Refusal, match="Too few speakers"):
        cross_calibrate([1, 1, 0], [True, True, False], [(0, 0), (1, 1), (0, 1)])
