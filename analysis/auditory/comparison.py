"""The questioned voice against the known, feature by feature, beside the population.

No validated method turns these into a likelihood ratio, so they are never combined into one.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from analysis.auditory import typicality
from analysis.auditory.counts import Counts, Estimate, estimate, share
from analysis.auditory.protocols import Protocol, Setting
from analysis.auditory.variables import Variable

SIMILARITY = ("similar", "somewhat different", "different", "not comparable")
TYPICALITY = ("common", "fairly unusual", "rare", "cannot say")


@dataclass(frozen=True)
class Rated:
    """`in_population` is the share of rated reference speakers who have the same degree."""

    degree: int | None
    reading: str
    in_population: Estimate | None


@dataclass(frozen=True)
class SettingRow:
    setting: Setting
    questioned: Rated
    known: Rated
    population: tuple[tuple[int, int], ...]

    @property
    def feature(self) -> str:
        return f"setting:{self.setting.key}"

    @property
    def gap(self) -> int | None:
        first, second = self.questioned.degree, self.known.degree
        return None if first is None or second is None else abs(first - second)

    @property
    def neutral(self) -> bool:
        return not (self.questioned.degree or self.known.degree)


@dataclass(frozen=True)
class Counted:
    """`in_population` is the share of reference speakers who lie at least as far out."""

    count: int | None
    estimate: Estimate | None
    in_population: Estimate | None


@dataclass(frozen=True)
class VariantRow:
    variant: str
    questioned: Counted
    known: Counted
    population: typicality.Spread | None

    @property
    def apart(self) -> bool:
        first, second = self.questioned.estimate, self.known.estimate
        return bool(first and second and not first.overlaps(second))


@dataclass(frozen=True)
class VariableRows:
    variable: Variable
    rows: tuple[VariantRow, ...]

    @property
    def feature(self) -> str:
        return f"variable:{self.variable.key}"


def compare_settings(
    protocol: Protocol,
    questioned: Mapping[str, int],
    known: Mapping[str, int],
    population: Sequence[Mapping[str, int]],
) -> list[SettingRow]:
    rows = []
    for setting in protocol.settings:
        if setting.key not in questioned and setting.key not in known:
            continue
        found = typicality.degree_counts(setting.key, population)
        first, second = (
            Rated(
                degree,
                protocol.reading(setting, degree),
                share(found[degree], found.total()) if found and degree is not None else None,
            )
            for degree in (questioned.get(setting.key), known.get(setting.key))
        )
        bars = tuple((degree, found[degree]) for degree in setting.degrees) if found else ()
        rows.append(SettingRow(setting, first, second, bars))
    return rows


def compare_variables(
    variables: Iterable[Variable],
    questioned: list[Counts],
    known: list[Counts],
    population: Sequence[list[Counts]],
) -> list[VariableRows]:
    """Each argument holds one speaker's occasions; `population` has a list for each speaker."""
    tables = []
    for variable in variables:
        examined = [o.counts[variable.key] for o in questioned + known if variable.key in o.counts]
        if not examined:
            continue
        heard = {variant for counts in examined for variant, n in counts.items() if n}
        listed = [v for v in variable.variants if v in heard or not (variable.open_ended and heard)]
        rows = []
        for variant in listed + sorted(heard - set(listed)):
            spread = typicality.spread(variable, variant, population)
            first, second = (_counted(variable, variant, s, spread) for s in (questioned, known))
            rows.append(VariantRow(variant, first, second, spread))
        tables.append(VariableRows(variable, tuple(rows)))
    return tables


def _counted(
    variable: Variable, variant: str, occasions: list[Counts], spread: typicality.Spread | None
) -> Counted:
    counts = [o.counts[variable.key].get(variant, 0) for o in occasions if variable.key in o.counts]
    found = estimate(variable, variant, occasions)
    place = None
    if found and spread:
        place = share(spread.as_far_out(found.low, found.high), len(spread.values))
    return Counted(sum(counts) if counts else None, found, place)


def describe_count(variable: Variable, side: Counted) -> str:
    """As "3 of 12, 25% (9–53)" or "4, 2.0 a minute (0.5–5.1)"."""
    found = side.estimate
    if found is None:
        return "not examined" if side.count is None else f"{side.count} heard"
    if variable.per_minute:
        return f"{found.count}: {found.value:.1f} a minute ({found.low:.1f}–{found.high:.1f})"
    return describe_share(found)


def describe_share(found: Estimate) -> str:
    interval = f"{100 * found.low:.0f}–{100 * found.high:.0f}"
    return f"{found.count} of {found.base:.0f}: {found.value:.0%} ({interval})"


def describe_spread(variable: Variable, spread: typicality.Spread) -> str:
    low, median, high = spread.lower_quartile, spread.median, spread.upper_quartile
    if variable.per_minute:
        middle = f"{median:.1f} a minute, middle half {low:.1f}–{high:.1f}"
    else:
        middle = f"{median:.0%}, middle half {100 * low:.0f}–{100 * high:.0f}"
    count = len(spread.values)
    return f"median {middle}; {count} speaker{'s' * (count != 1)}"
