"""How good a set of likelihood ratios is, given the truth about each trial.

Cllr and Cllr_min follow Brümmer and du Preez (2006); empirical cross-entropy follows Ramos and
Gonzalez-Rodriguez (2013). `same` is true where the first proposition holds.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from analysis.errors import Refusal

LN_10 = float(np.log(10))
LN_2 = float(np.log(2))


@dataclass(frozen=True)
class Metrics:
    """Rates are fractions. A trial misleads when its LR lies on the wrong side of 1."""

    cllr: float
    cllr_min: float
    eer: float
    misleading_same: float
    misleading_different: float
    same_trials: int
    different_trials: int


def checked_trials(values: ArrayLike, same: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Both as arrays, refused unless every trial has a number and both classes have a trial."""
    numbers, truth = np.asarray(values, dtype=float), np.asarray(same, dtype=bool)
    if len(numbers) != len(truth):
        raise ValueError(f"{len(numbers)} values for {len(truth)} trials")
    if truth.all() or not truth.any():
        missing = "different-speaker" if truth.any() else "same-speaker"
        raise Refusal(f"There are no {missing} trials. Both kinds are needed.")
    if np.isnan(numbers).any():
        raise Refusal("A trial has no score. Give it a log10 LR of 0, or leave it out.")
    return numbers, truth


def balanced(same: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """Weights, (n,) or (sets, n), scaled so that each class of each set sums to a half."""
    weights = np.ones(len(same)) if weights is None else np.asarray(weights, dtype=float)
    first, second = (weights @ same)[..., None], (weights @ ~same)[..., None]
    return weights / np.where(same, 2 * first, 2 * second)


def trial_costs(log10_lr: np.ndarray, same: np.ndarray) -> np.ndarray:
    """Each trial's logarithmic cost, in bits."""
    return np.logaddexp(0, np.where(same, -LN_10, LN_10) * log10_lr) / LN_2


def cllr(log10_lr: ArrayLike, same: ArrayLike, weights: np.ndarray | None = None) -> float:
    values, truth = checked_trials(log10_lr, same)
    return float(balanced(truth, weights) @ trial_costs(values, truth))


def _hull(values: np.ndarray, same: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pool adjacent violators: each pool's share of either class, and each trial's pool."""
    from scipy.optimize import isotonic_regression

    # Tied scores cannot be told apart by any calibration, so they start in one pool.
    _, rank = np.unique(values, return_inverse=True)
    first, total = np.bincount(rank, same), np.bincount(rank)
    edges = isotonic_regression(first / total, weights=total).blocks
    pool = np.repeat(np.arange(len(edges) - 1), np.diff(edges))[rank]
    return np.bincount(pool, same) / same.sum(), np.bincount(pool, ~same) / (~same).sum(), pool


def pav_log10_lr(scores: ArrayLike, same: ArrayLike) -> np.ndarray:
    """The best LRs that keep the scores' order. Infinite where a pool holds one class only."""
    first, second, pool = _hull(*checked_trials(scores, same))
    with np.errstate(divide="ignore"):
        return (np.log10(first) - np.log10(second))[pool]


def cllr_min(scores: ArrayLike, same: ArrayLike) -> float:
    return cllr(pav_log10_lr(scores, same), same)


def eer(scores: ArrayLike, same: ArrayLike) -> float:
    """Where the convex hull of the ROC has as many misses as false alarms."""
    first, second, _ = _hull(*checked_trials(scores, same))
    misses = np.append(0, np.cumsum(first))
    false_alarms = 1 - np.append(0, np.cumsum(second))
    return round(float(np.interp(0, misses - false_alarms, misses)), 14)


def summarise(log10_lr: ArrayLike, same: ArrayLike) -> Metrics:
    values, truth = checked_trials(log10_lr, same)
    return Metrics(
        cllr=cllr(values, truth),
        cllr_min=cllr_min(values, truth),
        eer=eer(values, truth),
        misleading_same=float(np.mean(values[truth] < 0)),
        misleading_different=float(np.mean(values[~truth] > 0)),
        same_trials=int(truth.sum()),
        different_trials=int((~truth).sum()),
    )


def det_curve(scores: ArrayLike, same: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """False-alarm and miss rates as the threshold rises through every score."""
    values, truth = checked_trials(scores, same)
    _, rank = np.unique(values, return_inverse=True)
    misses = np.append(0, np.cumsum(np.bincount(rank, truth))) / truth.sum()
    rejections = np.append(0, np.cumsum(np.bincount(rank, ~truth))) / (~truth).sum()
    return 1 - rejections, misses


def ece_curves(
    log10_lr: ArrayLike, same: ArrayLike, prior_log10_odds: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Empirical cross-entropy in bits at each prior: as given, after PAV, and with every LR 1."""
    values, truth = checked_trials(log10_lr, same)

    def curve(lrs: np.ndarray) -> np.ndarray:
        points = []
        for odds in prior_log10_odds:
            costs, prior = trial_costs(lrs + odds, truth), 1 / (1 + 10.0**-odds)
            points.append(prior * costs[truth].mean() + (1 - prior) * costs[~truth].mean())
        return np.array(points)

    return curve(values), curve(pav_log10_lr(values, truth)), curve(np.zeros(len(values)))
