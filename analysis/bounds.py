"""Empirical lower and upper bounds (ELUB) on a reported LR, after Vergeer et al. (2016).

An LR is supported only as far out as deciding by the system still beats ignoring it, after one
misleading trial has been added to each side.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from analysis.calibration import speaker_indices
from analysis.metrics import checked_trials

STEPS_A_DECADE = 100


@dataclass(frozen=True)
class Bounds:
    lower_log10: float
    upper_log10: float

    def clip(self, log10_lr: float) -> float:
        return float(min(max(log10_lr, self.lower_log10), self.upper_log10))

    def lowered(self, share: float) -> "Bounds":
        """With only that share of the upper bound, in decades."""
        return Bounds(self.lower_log10, round(share * self.upper_log10, 2))

    def caps(self, log10_lr: float) -> bool:
        return not self.lower_log10 <= log10_lr <= self.upper_log10


def speaker_weights(same: np.ndarray, speakers: ArrayLike) -> np.ndarray:
    """Weights that make one same-speaker trial of a speaker, and one of a pair of speakers."""
    low, high = np.sort(speaker_indices(speakers), axis=1).T
    keys = 2 * (low * (high.max() + 1) + high) + same
    _, group, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    return 1 / sizes[group]


def elub(
    log10_lr: ArrayLike,
    same: ArrayLike,
    speakers: ArrayLike | None = None,
    *,
    weights: np.ndarray | None = None,
) -> Bounds:
    """Each trial counts as independent unless `speakers` (n, 2) or `weights` say otherwise."""
    values, truth = checked_trials(log10_lr, same)
    if weights is None:
        weights = np.ones(len(truth)) if speakers is None else speaker_weights(truth, speakers)
    # The added trials alone make the system lose beyond the larger count, so the grid ends there.
    reach = int(np.log10(weights.sum() + 1) * STEPS_A_DECADE) + 2
    thresholds = np.arange(-reach, reach + 1) / STEPS_A_DECADE

    def rejected(members: np.ndarray) -> tuple[np.ndarray, float]:
        order = np.argsort(values[members])
        below = np.append(0, np.cumsum(weights[members][order]))
        return below[np.searchsorted(values[members][order], thresholds, "right")], below[-1]

    (missed, same_count), (cleared, different_count) = rejected(truth), rejected(~truth)
    miss_rate = (missed + 1) / (same_count + 1)
    false_alarm_rate = (different_count - cleared + 1) / (different_count + 1)
    odds = 10.0**thresholds
    loses = miss_rate + odds * false_alarm_rate > np.minimum(odds, 1) * (1 + 1e-12)
    down, up = (max(int(np.argmax(side)) - 1, 0) for side in (loses[reach::-1], loses[reach:]))
    return Bounds(-down / STEPS_A_DECADE, up / STEPS_A_DECADE)
