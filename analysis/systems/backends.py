"""Scorers fitted to a population in both conditions.

Both remove each condition's mean, which maps one condition's features onto the other's, and both
learn how one speaker varies across recording sessions and conditions.
"""

import numpy as np

from analysis.systems.base import Scorer, Training


def whitened_cosine(training: Training, *, shrinkage: float = 0.8, total: float = 0.0) -> Scorer:
    """For long vectors: within-speaker whitening shrunk towards none (Hatch, Kajarekar and
    Stolcke, 2006), cosine similarity, then S-norm against the training recordings (Kenny, 2010).

    `total` is the share of the whitening that goes by the population's whole spread instead. It
    suits vectors learnt on other speech, in which this population fills few directions.
    """
    from scipy.linalg import cholesky, solve_triangular

    questioned_mean, known_mean, centred = _centre(training)
    within = _within(centred, training.speakers)
    scatter = within.T @ within
    if total:
        spread = centred.T @ centred
        scatter = (1 - total) * scatter + total * spread * np.trace(scatter) / np.trace(spread)
    floor = shrinkage * np.trace(scatter) / min(within.shape) + 1e-12
    root = cholesky((1 - shrinkage) * scatter + floor * np.eye(len(scatter)), lower=True)

    def project(vectors: np.ndarray) -> np.ndarray:
        white = solve_triangular(root, vectors.T, lower=True, check_finite=False).T
        return white / (np.linalg.norm(white, axis=1, keepdims=True) + 1e-12)

    cohort = project(centred)

    def score(questioned: np.ndarray, known: np.ndarray) -> np.ndarray:
        left, right = project(questioned - questioned_mean), project(known - known_mean)
        cosines = left @ right.T
        by_questioned = _normalise(cosines, left @ cohort[~training.questioned].T)
        by_known = _normalise(cosines.T, right @ cohort[training.questioned].T).T
        return (by_questioned + by_known) / 2

    return score


def two_covariance(training: Training, *, shrinkage: float = 0.1) -> Scorer:
    """For a few dozen measurements at most: the log ratio of two Gaussians on the pair, one in
    which its halves covary as a speaker's do and one in which they are independent (Brümmer and
    de Villiers, 2010). Each condition has its own spread."""
    questioned_mean, known_mean, centred = _centre(training)
    scale = centred.std(0) + 1e-12
    centred = centred / scale
    within = _within(centred, training.speakers)
    freedom = max(1, len(within) - len(np.unique(training.speakers)))

    def covariance(rows: np.ndarray, count: float) -> np.ndarray:
        plain = rows.T @ rows / max(count, 1)
        return (1 - shrinkage) * plain + shrinkage * np.diag(np.diag(plain) + 1e-6)

    noise = [
        covariance(within[side], side.mean() * freedom)
        for side in (training.questioned, ~training.questioned)
    ]
    values, axes = np.linalg.eigh(covariance(centred, len(centred)) - covariance(within, freedom))
    between = (axes * np.maximum(values, 0)) @ axes.T
    totals = [between + part for part in noise]
    joint = np.linalg.inv(np.block([[totals[0], between], [between, totals[1]]]))
    size = len(between)
    own = np.linalg.inv(totals[0]) - joint[:size, :size]
    other = np.linalg.inv(totals[1]) - joint[size:, size:]

    def score(questioned: np.ndarray, known: np.ndarray) -> np.ndarray:
        left, right = (questioned - questioned_mean) / scale, (known - known_mean) / scale
        alone = ((left @ own) * left).sum(1)[:, None] + ((right @ other) * right).sum(1)
        return alone / 2 - left @ joint[:size, size:] @ right.T

    return score


def _centre(training: Training) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    vectors, questioned = training.vectors, training.questioned
    means = vectors[questioned].mean(0), vectors[~questioned].mean(0)
    return *means, vectors - np.where(questioned[:, None], *means)


def _within(vectors: np.ndarray, speakers: np.ndarray) -> np.ndarray:
    """Each vector less its speaker's mean."""
    _, index, counts = np.unique(speakers, return_inverse=True, return_counts=True)
    members = (index == np.arange(len(counts))[:, None]).astype(vectors.dtype)
    return vectors - (members @ vectors / counts[:, None].astype(vectors.dtype))[index]


def _normalise(scores: np.ndarray, cohort: np.ndarray) -> np.ndarray:
    return (scores - cohort.mean(1, keepdims=True)) / (cohort.std(1, keepdims=True) + 1e-12)
