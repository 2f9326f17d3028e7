"""Shares and rates of counted tokens, with 95% intervals.

Both intervals treat tokens as independent. Tokens of one word or one occasion are not, so the
intervals show the least uncertainty that there is.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from analysis.auditory.variables import Variable

Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Counts:
    """One speaker on one occasion. A variable that is absent was not examined."""

    speaker: str
    session: str
    recording_id: int | None
    speech_s: float | None
    counts: Mapping[str, Mapping[str, int]]


@dataclass(frozen=True)
class Estimate:
    """`count` out of `base`, which is tokens for a share and minutes for a rate."""

    count: int
    base: float
    value: float
    low: float
    high: float

    def overlaps(self, other: "Estimate") -> bool:
        return self.low <= other.high and other.low <= self.high


def share(count: int, total: int) -> Estimate:
    """With Wilson's score interval, which stays honest at none and at all."""
    spread = Z_95 * math.sqrt(count * (total - count) / total + Z_95**2 / 4)
    centre, scale = count + Z_95**2 / 2, total + Z_95**2
    low = (centre - spread) / scale if count else 0.0
    high = (centre + spread) / scale if count < total else 1.0
    return Estimate(count, total, count / total, low, high)


def rate(count: int, speech_s: float) -> Estimate:
    """Per minute, with Garwood's exact Poisson interval."""
    from scipy.special import gammaincinv

    minutes = speech_s / 60
    low = float(gammaincinv(count, 0.025)) if count else 0.0
    high = float(gammaincinv(count + 1, 0.975))
    return Estimate(count, minutes, count / minutes, low / minutes, high / minutes)


def pooled(variable: Variable, variant: str, occasions: list[Counts]) -> tuple[int, float]:
    """A variant's count over the occasions that examined it, and its base of tokens or seconds."""
    examined = [o for o in occasions if variable.key in o.counts]
    if variable.per_minute:
        examined = [o for o in examined if o.speech_s]
        base = sum(o.speech_s or 0 for o in examined)
    else:
        base = sum(sum(o.counts[variable.key].values()) for o in examined)
    return sum(o.counts[variable.key].get(variant, 0) for o in examined), base


def estimate(variable: Variable, variant: str, occasions: list[Counts]) -> Estimate | None:
    count, base = pooled(variable, variant, occasions)
    if not base:
        return None
    return rate(count, base) if variable.per_minute else share(count, int(base))
