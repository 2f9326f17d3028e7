"""From scores to likelihood ratios.

Logistic calibration and fusion are regularised as in Morrison and Poh (2018); bi-Gaussianized
calibration follows Morrison (2024). Both classes always weigh the same. `speakers` (n, 2) names
the two speakers of each trial, because speakers, not trials, are the independent units.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from analysis.errors import Refusal
from analysis.logistic import fit_logistic
from analysis.metrics import LN_10, balanced, checked_trials, cllr

Method = Literal["logistic", "bigaussian"]

PSEUDO_SPEAKERS = 1.0
MAX_BLOCKS = 20
KNOTS = 101
CHUNK_CELLS = 250_000


@dataclass(frozen=True)
class Calibration:
    """log10 LR = scores · weights + offset, then through `knots` (from, to) if there are any."""

    method: Method
    weights: tuple[float, ...]
    offset: float
    knots: tuple[tuple[float, float], ...] = ()

    def apply(self, scores: ArrayLike) -> np.ndarray:
        rows = np.asarray(scores, dtype=float).reshape(-1, len(self.weights))
        log10_lr = rows @ np.array(self.weights) + self.offset
        if not self.knots:
            return log10_lr
        before, after = np.array(self.knots).T
        return np.interp(log10_lr, before, after)


def speaker_indices(speakers: ArrayLike) -> np.ndarray:
    """The same pairs, with the speakers numbered from 0 in sorted order."""
    return np.unique(np.asarray(speakers), return_inverse=True)[1].reshape(-1, 2)


def trial_weights(counts: np.ndarray, pairs: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
    """How often each trial counts when each speaker counts so often, a few rows at a time."""
    first, second = pairs.T
    size = max(1, CHUNK_CELLS // len(pairs))
    for start in range(0, len(counts), size):
        rows = slice(start, start + size)
        chunk = counts[rows].astype(float)
        yield rows, chunk[:, first] * np.where(first == second, 1, chunk[:, second])


def calibrate(
    scores: ArrayLike, same: ArrayLike, speakers: ArrayLike, *, method: Method = "logistic"
) -> Calibration:
    """Calibrate one system's scores (n,), or fuse several (n, systems)."""
    everyone = np.ones((1, len(np.unique(np.asarray(speakers)))))
    return calibrate_many(scores, same, speakers, everyone, method=method)[0]


def calibrate_many(
    scores: ArrayLike,
    same: ArrayLike,
    speakers: ArrayLike,
    counts: np.ndarray,
    *,
    method: Method = "logistic",
) -> list[Calibration]:
    """One calibration for each row of `counts` (fits, speakers); a 0 leaves that speaker out."""
    values, truth = checked_trials(scores, same)
    if not np.isfinite(values).all():
        raise Refusal("A score is infinite, so it cannot be calibrated. Give finite scores.")
    values = values.reshape(len(truth), -1)
    centre = balanced(truth) @ values
    spread = np.sqrt(balanced(truth) @ (values - centre) ** 2)
    spread[np.ptp(values, axis=0) == 0] = np.inf
    design = np.column_stack([(values - centre) / spread, np.ones(len(truth))])

    start = np.zeros(design.shape[1])
    fits = []
    for rows, weights in trial_weights(counts, speaker_indices(speakers)):
        if not ((weights @ truth).all() and (weights @ ~truth).all()):
            raise Refusal("Too few speakers are left to calibrate on. Add speakers.")
        weights = balanced(truth, weights)
        # Adding every score again under both labels is the same as softening its own label.
        extra = PSEUDO_SPEAKERS / (2 * counts[rows].sum(1, keepdims=True))
        coefficients = fit_logistic(design, (truth + extra) / (1 + 2 * extra), weights, start)
        start = coefficients.mean(0)
        for beta, weight in zip(coefficients / LN_10, weights, strict=True):
            slopes = beta[:-1] / spread
            fit = Calibration("logistic", tuple(slopes.tolist()), float(beta[-1] - slopes @ centre))
            if method == "bigaussian":
                kept = weight > 0
                fit = _bigaussianize(fit, values[kept], truth[kept], weight[kept])
            fits.append(fit)
    return fits


def cross_calibrate(
    scores: ArrayLike, same: ArrayLike, speakers: ArrayLike, *, method: Method = "logistic"
) -> np.ndarray:
    """Each trial's log10 LR, from a calibration that has seen neither of its speakers."""
    values, truth = checked_trials(scores, same)
    pairs = speaker_indices(speakers)
    block = np.arange(pairs.max() + 1) % MAX_BLOCKS
    low, high = np.sort(block[pairs], axis=1).T
    folds, fold_of_trial = np.unique(low * MAX_BLOCKS + high, return_inverse=True)
    kept = (block != folds[:, None] // MAX_BLOCKS) & (block != folds[:, None] % MAX_BLOCKS)
    log10_lr = np.empty(len(truth))
    for fold, fit in enumerate(calibrate_many(values, truth, pairs, kept, method=method)):
        log10_lr[fold_of_trial == fold] = fit.apply(values[fold_of_trial == fold])
    return log10_lr


def bigaussian_variance(cost: float) -> float:
    """The variance of ln LR in the perfectly calibrated two-Gaussian system with this Cllr."""
    return float(-np.log(np.log(np.clip(cost, 1e-6, 1)) / 17.665397 + 1) / 0.00933383)


def _bigaussianize(
    logistic: Calibration, scores: np.ndarray, same: np.ndarray, weights: np.ndarray
) -> Calibration:
    from scipy.special import ndtr

    log10_lr = logistic.apply(scores)
    variance = bigaussian_variance(cllr(log10_lr, same, weights))
    levels, rank = np.unique(log10_lr, return_inverse=True)
    if variance <= 0 or len(levels) < 2:
        return replace(logistic, method="bigaussian", knots=((0.0, 0.0),))
    mass = np.bincount(rank, weights)
    empirical = np.cumsum(mass) - mass / 2
    sigma = np.sqrt(variance)
    ln_lr = np.linspace(-1, 1, 1001) * (variance / 2 + 6 * sigma)
    mixture = (ndtr((ln_lr - variance / 2) / sigma) + ndtr((ln_lr + variance / 2) / sigma)) / 2
    # The knots end at the most extreme scores seen: nothing is extrapolated.
    lowest, highest = np.interp(empirical[[0, -1]], mixture, ln_lr)
    after = np.linspace(lowest, highest, KNOTS)
    before = np.interp(np.interp(after, ln_lr, mixture), empirical, levels)
    knots = tuple(zip(before.tolist(), (after / LN_10).tolist(), strict=True))
    return replace(logistic, method="bigaussian", knots=knots)
