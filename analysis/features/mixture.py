"""Diagonal Gaussian mixtures, and their MAP adaptation (Reynolds, Quatieri and Dunn, 2000).

The mixture grows by splitting, so it needs no seed and the same frames give the same model.
"""

from typing import NamedTuple

import numpy as np

CHUNK_FRAMES = 4096
VARIANCE_FLOOR = 0.01


class Statistics(NamedTuple):
    """For each component: its share of the frames, their weighted sum and sum of squares."""

    counts: np.ndarray
    sums: np.ndarray
    squares: np.ndarray


class Mixture(NamedTuple):
    """Weights of shape (components,); means and variances of shape (components, dimensions)."""

    weights: np.ndarray
    means: np.ndarray
    variances: np.ndarray

    def log_likelihood(self, frames: np.ndarray) -> np.ndarray:
        """The natural log density of each frame."""
        joint = self._log_joint(_powers(frames))
        peak = joint.max(0)
        return peak + np.log(np.exp(joint - peak).sum(0))

    def statistics(self, frames: np.ndarray) -> Statistics:
        dimensions = self.means.shape[1]
        total = np.zeros((len(self.weights), 2 * dimensions + 1))
        for start in range(0, len(frames), CHUNK_FRAMES):
            powers = _powers(frames[start : start + CHUNK_FRAMES])
            shares = self._log_joint(powers)
            shares -= shares.max(0)
            # Subnormal numbers would slow the products below many times over.
            np.exp(np.maximum(shares, -40, out=shares), out=shares)
            total += shares @ (powers / shares.sum(0)[:, None])
        return Statistics(total[:, 0], *np.hsplit(total[:, 1:], 2))

    def adapt(self, frames: np.ndarray, *, relevance: float = 16) -> "Mixture":
        """The means moved towards one speaker's frames, as far as their number warrants."""
        counts, sums, _ = self.statistics(frames)
        return self._replace(means=(sums + relevance * self.means) / (counts[:, None] + relevance))

    def supervector(self, frames: np.ndarray, *, relevance: float = 16) -> np.ndarray:
        """The adapted means' shifts, scaled so that distance bounds the Kullback-Leibler
        divergence between two adapted mixtures (Campbell, Sturim and Reynolds, 2006)."""
        shifts = self.adapt(frames, relevance=relevance).means - self.means
        return (shifts * np.sqrt(self.weights[:, None] / self.variances)).ravel()

    def _log_joint(self, powers: np.ndarray) -> np.ndarray:
        precisions = 1 / self.variances
        offsets = (np.log(2 * np.pi * self.variances) + self.means**2 * precisions).sum(1)
        terms = np.c_[np.log(self.weights) - offsets / 2, self.means * precisions, -precisions / 2]
        return terms.astype(np.float32) @ powers.T


def fit_mixture(frames: np.ndarray, components: int, *, iterations: int = 4) -> Mixture:
    """A background model for frames of shape (frames, dimensions), by expectation-maximisation.

    It computes in single precision: give it features whose spread is not tiny beside their mean.
    """
    spread = frames.var(0, dtype=float) + 1e-10
    mixture = Mixture(np.ones(1), frames.mean(0, dtype=float)[None], spread[None])
    while len(mixture.weights) < components:
        mixture = _split(mixture, components, spread)
        for _ in range(iterations):
            counts, sums, squares = mixture.statistics(frames)
            counts = counts[:, None] + 1e-6
            means = sums / counts
            variances = np.maximum(squares / counts - means**2, VARIANCE_FLOOR * spread)
            mixture = Mixture(counts[:, 0] / counts.sum(), means, variances)
    return mixture


def _split(mixture: Mixture, components: int, spread: np.ndarray) -> Mixture:
    """The heaviest components, each halved along its relatively widest dimension."""
    weights, means, variances = mixture
    chosen = np.argsort(-weights, kind="stable")[: components - len(weights)]
    widest = (variances[chosen] / spread).round(6).argmax(1)
    step = np.zeros_like(means)
    step[chosen, widest] = 0.7 * np.sqrt(variances[chosen, widest])
    weights = weights.copy()
    weights[chosen] /= 2
    return Mixture(
        np.r_[weights, weights[chosen]],
        np.r_[means - step, (means + step)[chosen]],
        np.r_[variances, variances[chosen]],
    )


def _powers(frames: np.ndarray) -> np.ndarray:
    """1, x and x² for each frame: log densities and statistics are both linear in them."""
    return np.concatenate([np.ones((len(frames), 1)), frames, frames**2], 1, dtype=np.float32)
