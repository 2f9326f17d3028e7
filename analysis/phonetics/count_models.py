"""Likelihood ratios for counts: Poisson-gamma for rates, Dirichlet-multinomial for variants.

After Aitken and Gold (2013). Each prior is fitted to the population's speakers by moments. The
ratios are natural logs `[questioned, known]`, and they are scores until they are calibrated.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

MAX_CONCENTRATION = 1000.0


@dataclass(frozen=True)
class PoissonGamma:
    """Speakers' rates follow a gamma distribution; `rate` is in the unit of the exposures."""

    shape: float
    rate: float

    @classmethod
    def fit(cls, counts: np.ndarray, exposures: np.ndarray) -> "PoissonGamma":
        mean = (counts.sum() + 0.5) / exposures.sum()
        between = np.var(counts / exposures) - mean * np.mean(1 / exposures)
        shape = mean**2 / max(between, mean**2 / MAX_CONCENTRATION)
        return cls(shape, shape / mean)

    def log_lr(
        self,
        first: np.ndarray,
        first_exposure: np.ndarray,
        second: np.ndarray,
        second_exposure: np.ndarray,
    ) -> np.ndarray:
        def evidence(counts: np.ndarray, exposure: np.ndarray) -> np.ndarray:
            prior = self.shape * np.log(self.rate) - gammaln(self.shape)
            total = self.shape + counts
            return prior + gammaln(total) - total * np.log(self.rate + exposure)

        both = evidence(first[:, None] + second, first_exposure[:, None] + second_exposure)
        return both - evidence(first, first_exposure)[:, None] - evidence(second, second_exposure)


@dataclass(frozen=True)
class DirichletMultinomial:
    """Speakers' shares of the variants follow a Dirichlet distribution."""

    alpha: np.ndarray

    @classmethod
    def fit(cls, counts: np.ndarray) -> "DirichletMultinomial":
        """`counts` are `[speakers, variants]`, with at least one token a speaker."""
        totals = counts.sum(axis=1)
        shares = (counts.sum(axis=0) + 0.5) / (totals.sum() + 0.5 * counts.shape[1])
        observed = np.var(counts / totals[:, None], axis=0).sum() / (1 - shares @ shares + 1e-12)
        chance = np.mean(1 / totals)
        correlation = (observed - chance) / max(1 - chance, 1e-6)
        return cls(shares * (1 / np.clip(correlation, 1 / MAX_CONCENTRATION, 0.9) - 1))

    def log_lr(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        def evidence(counts: np.ndarray) -> np.ndarray:
            each = (gammaln(self.alpha + counts) - gammaln(self.alpha)).sum(axis=-1)
            return each + gammaln(self.alpha.sum()) - gammaln(self.alpha.sum() + counts.sum(-1))

        return evidence(first[:, None] + second) - evidence(first)[:, None] - evidence(second)
