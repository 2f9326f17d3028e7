"""The mock-witness test: can people who never heard the offender pick out the suspect?

Functional size is from Wells, Leippe and Ostrom (1979), and effective size from Tredoux (1998).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

ALPHA = 0.05
POWER = 0.8
MIN_MOCK_WITNESSES = 20
RESAMPLES = 5000

Verdict = Literal["too_few", "biased", "uneven", "no_bias_found"]


@dataclass(frozen=True)
class Fairness:
    """Intervals are 95%. `detectable_share` is the least bias that the test would usually find."""

    witnesses: int
    choices: tuple[int, ...]
    suspect: int
    chance: float
    suspect_share: float
    suspect_interval: tuple[float, float]
    suspect_p: float
    functional_size: float | None
    effective_size: float
    effective_size_if_fair: tuple[float, float]
    evenness_p: float
    standing_out: tuple[int, ...]
    detectable_share: float | None
    verdict: Verdict

    @property
    def sentence(self) -> str:
        chosen = (
            f"{self.choices[self.suspect]} of {self.witnesses} mock witnesses chose the suspect "
            f"({self.suspect_share:.0%}, against {self.chance:.0%} by chance)."
        )
        return f"{chosen} {VERDICTS[self.verdict]}"


VERDICTS = {
    "too_few": f"That is too few to judge: at least {MIN_MOCK_WITNESSES} are needed.",
    "biased": "The suspect stands out. Choose other foils or cut the samples again.",
    "uneven": "The choices are uneven, so some foils stand out or are implausible. Replace them.",
    "no_bias_found": "No bias was found.",
}


def fairness(choices: Sequence[int], suspect: int) -> Fairness:
    """`choices` counts the mock witnesses who chose each voice; at least one did."""
    from scipy.stats import binom, binomtest

    counts = np.asarray(choices)
    witnesses, voices = int(counts.sum()), len(counts)
    chance = 1 / voices
    tails = binom.sf(counts - 1, witnesses, chance)
    low, high = binomtest(int(counts[suspect]), witnesses).proportion_ci()
    # With a few witnesses a voice, chi-squared tables are wrong, so fair panels are simulated.
    fair = _effective_size(
        np.random.default_rng(0).multinomial(witnesses, [chance] * voices, RESAMPLES)
    )
    size = float(_effective_size(counts))
    evenness_p = float((1 + np.sum(fair <= size + 1e-9)) / (1 + RESAMPLES))
    shares = np.linspace(0, 1, 101)
    found = binom.sf(binom.isf(ALPHA, witnesses, chance), witnesses, shares) >= POWER
    verdict: Verdict = "no_bias_found"
    if tails[suspect] <= ALPHA:
        verdict = "biased"
    elif witnesses < MIN_MOCK_WITNESSES:
        verdict = "too_few"
    elif evenness_p <= ALPHA:
        verdict = "uneven"
    return Fairness(
        witnesses=witnesses,
        choices=tuple(counts.tolist()),
        suspect=suspect,
        chance=chance,
        suspect_share=float(counts[suspect] / witnesses),
        suspect_interval=(float(low), float(high)),
        suspect_p=float(tails[suspect]),
        functional_size=float(witnesses / counts[suspect]) if counts[suspect] else None,
        effective_size=size,
        effective_size_if_fair=(float(np.quantile(fair, 0.025)), float(np.quantile(fair, 0.975))),
        evenness_p=evenness_p,
        standing_out=tuple(np.flatnonzero(tails * voices <= ALPHA).tolist()),
        detectable_share=float(shares[found][0]) if found.any() else None,
        verdict=verdict,
    )


def _effective_size(counts: np.ndarray) -> np.ndarray:
    return counts.sum(axis=-1) ** 2 / (counts**2).sum(axis=-1)
