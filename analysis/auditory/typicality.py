"""How common a rating or a count is among reference speakers. Each speaker counts once."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from analysis.auditory.counts import Counts, pooled
from analysis.auditory.variables import Variable

# With less, one speaker's figure is mostly chance, and would widen the population's spread.
LEAST_TOKENS = 5
LEAST_SPEECH_S = 20
# With fewer, even a value that nobody has could be that of one speaker in six.
FEW_SPEAKERS = 20


@dataclass(frozen=True)
class Spread:
    """The reference speakers' own shares or rates."""

    values: tuple[float, ...]
    lower_quartile: float
    median: float
    upper_quartile: float

    def as_far_out(self, low: float, high: float) -> int:
        """How many speakers lie as far from the median as this interval does, on its side.

        Going by the interval's nearer end keeps a handful of tokens from looking rare.
        """
        value = min(max(self.median, low), high)
        return min(sum(v <= value for v in self.values), sum(v >= value for v in self.values))


def middle_degree(degrees: Iterable[int]) -> int:
    """The median; between two degrees, the one nearer neutral, which claims less."""
    ordered = sorted(degrees)
    low, high = ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]
    return 0 if low < 0 < high else min(low, high, key=abs)


def middle_profile(profiles: Sequence[Mapping[str, int]]) -> dict[str, int]:
    keys = dict.fromkeys(key for profile in profiles for key in profile)
    return {key: middle_degree(p[key] for p in profiles if key in p) for key in keys}


def degree_counts(setting: str, profiles: Iterable[Mapping[str, int]]) -> Counter[int]:
    return Counter(profile[setting] for profile in profiles if setting in profile)


def spread(variable: Variable, variant: str, speakers: Iterable[list[Counts]]) -> Spread | None:
    least, unit = (LEAST_SPEECH_S, 60) if variable.per_minute else (LEAST_TOKENS, 1)
    totals = (pooled(variable, variant, occasions) for occasions in speakers)
    values = sorted(count / (base / unit) for count, base in totals if base >= least)
    if not values:
        return None
    return Spread(tuple(values), *map(float, np.percentile(values, [25, 50, 75])))
