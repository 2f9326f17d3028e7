"""Fusion of several systems' scores, some of which may be missing (NaN)."""

from dataclasses import dataclass

import numpy as np

from analysis.calibration import Calibration, Method, calibrate


@dataclass(frozen=True)
class Fusion:
    """A score that a system could not give counts as `neutral`: midway between the two classes."""

    calibration: Calibration
    neutral: np.ndarray

    @classmethod
    def fit(
        cls, scores: np.ndarray, same: np.ndarray, pairs: np.ndarray, method: Method
    ) -> "Fusion":
        """Trials that no system scored are passed over."""
        scored = np.isfinite(scores)
        means = [
            np.nansum(scores[kind], 0, float) / np.maximum(scored[kind].sum(0), 1)
            for kind in (same, ~same)
        ]
        neutral, kept = np.mean(means, 0), scored.any(1)
        filled = np.where(scored, scores, neutral)[kept]
        return cls(calibrate(filled, same[kept], pairs[kept], method=method), neutral)

    def fill(self, scores: np.ndarray) -> np.ndarray:
        return np.where(np.isfinite(scores), scores, self.neutral)

    def apply(self, scores: np.ndarray) -> np.ndarray:
        """The log10 LR of each row of scores (n, systems); 0 for a row with none."""
        return np.where(np.isfinite(scores).any(1), self.calibration.apply(self.fill(scores)), 0)
