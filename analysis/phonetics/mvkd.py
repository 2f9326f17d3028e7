"""The multivariate kernel density likelihood ratio (Aitken and Lucy, 2004), in the log domain.

Tokens vary normally about their source's mean, and the means follow a kernel density. The
bandwidth and the pooled covariance are those of the R package `comparison`.
"""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Mvkd:
    """The sources' `means` `[sources, p]`, and the covariances within one and of a kernel."""

    means: np.ndarray
    within: np.ndarray
    kernel: np.ndarray

    def log_lr(
        self, first: np.ndarray, first_n: np.ndarray, second: np.ndarray, second_n: np.ndarray
    ) -> np.ndarray:
        """Natural log LRs `[a, b]` for token means `[a, p]` and `[b, p]` and their counts."""
        # One rotation makes both covariances diagonal, so that any count costs the same.
        whiten = np.linalg.inv(np.linalg.cholesky(self.within))
        spread, axes = np.linalg.eigh(whiten @ self.kernel @ whiten.T)
        rotate = whiten.T @ axes
        centre = self.means.mean(axis=0)
        means, x, y = ((rows - centre) @ rotate for rows in (self.means, first, second))

        def population(at: np.ndarray, counts: np.ndarray) -> np.ndarray:
            precision = 1 / (spread + 1 / counts[..., None])
            own = (np.log(precision) - precision * at**2).sum(axis=-1, keepdims=True) / 2
            logs = own + (precision * at) @ means.T - precision @ (means**2).T / 2
            peak = logs.max(axis=-1)
            return peak + np.log(np.exp(logs - peak[..., None]).mean(axis=-1))

        n, m = first_n[:, None].astype(float), second_n[None].astype(float)
        variance = 1 / n + 1 / m
        apart = ((x[:, None] - y) ** 2).sum(axis=-1)
        similarity = -(apart / variance + len(spread) * np.log(variance)) / 2
        pooled = (n[..., None] * x[:, None] + m[..., None] * y) / (n + m)[..., None]
        alone = population(x, first_n)[:, None] + population(y, second_n)
        return similarity + population(pooled, n + m) - alone


def fit_mvkd(counts: np.ndarray, means: np.ndarray, scatter: np.ndarray) -> Mvkd:
    """From each source's count and mean, and the summed squares of tokens about those means."""
    sources, p = means.shape
    within = scatter / max(counts.sum() - sources, 1)
    within = within + 1e-10 * (np.trace(within) + 1e-6) * np.eye(p)
    between = np.atleast_2d(np.cov(means.T)) - within * np.mean(1 / counts)
    # Few tokens a source can make that difference negative in some direction.
    values, axes = np.linalg.eigh(between)
    between = (axes * values.clip(0)) @ axes.T
    bandwidth = (4 / ((2 * p + 1) * sources)) ** (1 / (p + 4))
    return Mvkd(means, within, bandwidth**2 * between)


def fit_mvkd_to_tokens(values: np.ndarray, sources: np.ndarray) -> Mvkd:
    """`values` are `[tokens, p]`, and `sources` name the source of each."""
    _, index, counts = np.unique(sources, return_inverse=True, return_counts=True)
    means = np.array([values[index == source].mean(axis=0) for source in range(len(counts))])
    residuals = values - means[index]
    return fit_mvkd(counts, means, residuals.T @ residuals)
