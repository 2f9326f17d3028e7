"""Spearman correlations between long-term formant means and VPA settings (French et al., 2015)."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

MIN_SPEAKERS = 10
ALPHA = 0.05
# Enough that one true correlation can survive the correction for some 130 tests.
PERMUTATIONS = 19_999

Measures = Mapping[str, Mapping[str, float | None]]


@dataclass(frozen=True)
class Correlation:
    """`q` is `p` corrected for the false discovery rate (Benjamini and Hochberg, 1995)."""

    setting: str
    formant: str
    speakers: int
    rho: float
    p: float
    q: float


def correlate(formants: Measures, profiles: Measures) -> list[Correlation]:
    """Both map a speaker to named values. A pair with too few speakers, or no spread, is left out.

    Most speakers are neutral on most settings. With so many ties the usual t approximation
    gives p values that are far too small, so they come from permuting the speakers.
    """
    from scipy.stats import false_discovery_control

    speakers = sorted(set(formants) & set(profiles))
    tests = []
    for formant, hz in columns(formants, speakers).items():
        shuffled: dict[bytes, np.ndarray] = {}
        for setting, degrees in columns(profiles, speakers).items():
            both = np.isfinite(hz) & np.isfinite(degrees)
            if both.sum() < MIN_SPEAKERS or not (np.ptp(hz[both]) and np.ptp(degrees[both])):
                continue
            first, second = unit_ranks(hz[both]), unit_ranks(degrees[both])
            if both.tobytes() not in shuffled:
                copies = np.tile(first.astype(np.float32), (PERMUTATIONS, 1))
                shuffled = {both.tobytes(): np.random.default_rng(0).permuted(copies, axis=1)}
            rho = float(first @ second)
            as_large = (
                np.abs(shuffled[both.tobytes()] @ second.astype(np.float32)) > abs(rho) - 1e-5
            )
            p = float((1 + as_large.sum()) / (1 + PERMUTATIONS))
            tests.append((setting, formant, int(both.sum()), rho, p))
    corrected = false_discovery_control([test[-1] for test in tests]) if tests else []
    return [Correlation(*test, float(q)) for test, q in zip(tests, corrected, strict=True)]


def columns(measures: Measures, speakers: list[str]) -> dict[str, np.ndarray]:
    """Each measure's values in the order of `speakers`, NaN where one is missing."""
    names = dict.fromkeys(name for speaker in speakers for name in measures.get(speaker, {}))
    return {
        name: np.array([measures.get(speaker, {}).get(name) for speaker in speakers], float)
        for name in names
    }


def unit_ranks(values: np.ndarray) -> np.ndarray:
    """Ranks, centred and of length 1, so that the product of two is Spearman's rho."""
    from scipy.stats import rankdata

    ranks = rankdata(values) - (len(values) + 1) / 2
    return ranks / np.linalg.norm(ranks)
