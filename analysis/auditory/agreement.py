"""Agreement between two raters: percent, within one degree, and kappa (Cohen, 1960; 1968)."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

Category = TypeVar("Category", bound=Hashable)


@dataclass(frozen=True)
class Agreement:
    """A kappa is None where both raters gave one and the same answer throughout: chance alone
    would then agree, and there is nothing to correct."""

    items: int
    exact: float
    kappa: float | None
    within_one: float | None = None
    weighted_kappa: float | None = None


class Heard(NamedTuple):
    variable: str
    start_s: float
    end_s: float
    variant: str


def kappa(
    pairs: Sequence[tuple[Category, Category]],
    distance: Callable[[Category, Category], float] = operator.ne,
) -> float | None:
    by_chance = _by_chance(pairs, distance)
    return 1 - sum(distance(a, b) for a, b in pairs) / by_chance if by_chance else None


def _by_chance(
    pairs: Sequence[tuple[Category, Category]], distance: Callable[[Category, Category], float]
) -> float:
    """The total disagreement expected if each rater's answers were shuffled."""
    first, second = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    crossed = (distance(a, b) * m * n for a, m in first.items() for b, n in second.items())
    return sum(crossed) / len(pairs)


def on_degrees(pairs: Sequence[tuple[int, int]]) -> Agreement | None:
    """The weighted kappa has linear weights."""
    if not pairs:
        return None
    gaps = [abs(a - b) for a, b in pairs]
    return Agreement(
        items=len(pairs),
        exact=gaps.count(0) / len(pairs),
        kappa=kappa(pairs),
        within_one=sum(gap <= 1 for gap in gaps) / len(pairs),
        weighted_kappa=kappa(pairs, lambda a, b: abs(a - b)),
    )


def on_profiles(first: Mapping[str, int], second: Mapping[str, int]) -> Agreement | None:
    return on_degrees([(degree, second[key]) for key, degree in first.items() if key in second])


def on_tokens(pairs: Sequence[tuple[Heard, Heard]]) -> Agreement | None:
    """Chance is reckoned within each variable: raters never confuse a variant of (t) with one of
    (h), and counting that as agreement would inflate kappa."""
    if not pairs:
        return None
    by_variable = defaultdict(list)
    for a, b in pairs:
        by_variable[a.variable].append((a.variant, b.variant))
    by_chance = sum(_by_chance(own, operator.ne) for own in by_variable.values())
    differing = sum(a.variant != b.variant for a, b in pairs)
    corrected = 1 - differing / by_chance if by_chance else None
    return Agreement(len(pairs), 1 - differing / len(pairs), corrected)


def paired_tokens(first: Sequence[Heard], second: Sequence[Heard]) -> list[tuple[Heard, Heard]]:
    """Tokens of one variable that overlap by half of the shorter one, each used once."""
    ours, theirs, pairs = sorted(first), sorted(second), []
    i = j = 0
    while i < len(ours) and j < len(theirs):
        a, b = ours[i], theirs[j]
        overlap_s = min(a.end_s, b.end_s) - max(a.start_s, b.start_s)
        if a.variable == b.variable and 2 * overlap_s >= min(t.end_s - t.start_s for t in (a, b)):
            pairs.append((a, b))
            i, j = i + 1, j + 1
        elif (a.variable, a.end_s) < (b.variable, b.end_s):
            i += 1
        else:
            j += 1
    return pairs
