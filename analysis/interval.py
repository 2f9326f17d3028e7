"""How far a result depends on which speakers happened to be in the sample.

Speakers are drawn with replacement, never trials: trials that share a speaker move together.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from analysis.bounds import Bounds
from analysis.calibration import Calibration, Method, calibrate_many, speaker_indices, trial_weights
from analysis.metrics import balanced, checked_trials, trial_costs

REPEATS = 200
COVERAGE = 0.95


@dataclass(frozen=True)
class Interval:
    low: float
    high: float

    @classmethod
    def of(cls, repeats: ArrayLike) -> "Interval":
        """The central 95% of repeated estimates."""
        low, high = np.quantile(np.asarray(repeats), [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2])
        return cls(float(low), float(high))

    def includes(self, value: float) -> bool:
        return self.low <= value <= self.high

    def within(self, bounds: Bounds) -> "Interval":
        return Interval(bounds.clip(self.low), bounds.clip(self.high))


def resample_speakers(same: np.ndarray, pairs: np.ndarray, seed: int) -> np.ndarray:
    """How often each speaker is drawn (draws, speakers), in the draws that keep both classes."""
    count = int(pairs.max()) + 1
    counts = np.random.default_rng(seed).multinomial(count, np.full(count, 1 / count), REPEATS)
    usable = [(w @ same > 0) & (w @ ~same > 0) for _, w in trial_weights(counts, pairs)]
    return counts[np.concatenate(usable)]


def resampled_calibrations(
    scores: ArrayLike,
    same: ArrayLike,
    speakers: ArrayLike,
    *,
    method: Method = "logistic",
    seed: int = 0,
) -> list[Calibration]:
    values, truth = checked_trials(scores, same)
    pairs = speaker_indices(speakers)
    counts = resample_speakers(truth, pairs, seed)
    return calibrate_many(values, truth, pairs, counts, method=method)


def lr_intervals(fits: Sequence[Calibration], case_scores: ArrayLike) -> list[Interval]:
    """The unbounded log10 LR of each case score, over calibrations on resampled speakers."""
    return [Interval.of(row) for row in np.array([fit.apply(case_scores) for fit in fits]).T]


def cllr_interval(
    log10_lr: ArrayLike, same: ArrayLike, speakers: ArrayLike, *, seed: int = 0
) -> Interval:
    values, truth = checked_trials(log10_lr, same)
    pairs, costs = speaker_indices(speakers), trial_costs(values, truth)
    draws = trial_weights(resample_speakers(truth, pairs, seed), pairs)
    return Interval.of(np.concatenate([balanced(truth, weights) @ costs for _, weights in draws]))
