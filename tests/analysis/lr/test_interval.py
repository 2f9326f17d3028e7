import numpy as np
import pytest

from analysis.calibration import calibrate
from analysis.interval import cllr_interval, lr_intervals, resampled_calibrations
from analysis.metrics import cllr


def test_the_interval_surrounds_the_lr_and_is_repeatable(trials):
    intervals = lr_intervals(resampled_calibrations(*trials), [1.5, 4.0])
    for interval, log10_lr in zip(intervals, calibrate(*trials).apply([1.5, 4.0]), strict=True):
        assert interval.low < log10_lr < interval.high
    assert [interval.includes(0) for interval in intervals] == [True, False]
    assert intervals == lr_intervals(resampled_calibrations(*trials), [1.5, 4.0])


def test_copies_of_the_same_speakers_trials_do_not_narrow_it(trials):
    (once,) = lr_intervals(resampled_calibrations(*trials), [4.0])
    copies = [np.concatenate([part] * 3) for part in trials]
    (thrice,) = lr_intervals(resampled_calibrations(*copies), [4.0])
    assert (thrice.low, thrice.high) == pytest.approx((once.low, once.high), abs=1e-4)


def test_fewer_speakers_widen_the_interval_of_cllr(trials):
    scores, same, speakers = trials
    log10_lr, few = calibrate(*trials).apply(scores), (speakers < 8).all(1)
    whole = cllr_interval(log10_lr, same, speakers)
    part = cllr_interval(log10_lr[few], same[few], speakers[few])
    assert whole.includes(cllr(log10_lr, same))
    assert part.high - part.low > whole.high - whole.low
