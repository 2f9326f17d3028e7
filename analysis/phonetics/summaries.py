"""Long-term statistics of tracks, and the statistics of tokens."""

from collections.abc import Iterable

import numpy as np

from analysis.phonetics.results import F0_GRID_HZ, FORMANT_GRID_HZ, Values, number
from analysis.phonetics.tokens import FORMANTS, MIDPOINT, Kind, Token, by_category

MIN_FRAMES = 5
F0_NAMES = (
    "median_hz", "mean_hz", "sd_hz", "p5_hz", "p95_hz", "range_hz",
    "median_st", "mean_st", "sd_st", "range_st",
)  # fmt: skip
Curves = dict[str, list[float]]


def f0_summary(hz: np.ndarray) -> tuple[Values, Curves]:
    if len(hz) < MIN_FRAMES:
        return dict.fromkeys(F0_NAMES), {}
    semitones = 12 * np.log2(hz / 100)
    low, median, high = np.percentile(hz, [5, 50, 95])
    in_hz = (median, hz.mean(), hz.std(ddof=1), low, high, high - low)
    in_st = (
        np.median(semitones),
        semitones.mean(),
        semitones.std(ddof=1),
        12 * np.log2(high / low),
    )
    curve = density(semitones, 12 * np.log2(F0_GRID_HZ / 100))
    return dict(zip(F0_NAMES, in_hz + in_st, strict=True)), {"f0": curve}


def formant_summary(hz: np.ndarray) -> tuple[Values, Curves]:
    """From `[frames, 4]`. A formant that most frames lack has no values."""
    means: Values = {}
    spreads: Values = {}
    curves = {}
    for n, column in enumerate(hz.T, 1):
        found = column[np.isfinite(column)]
        enough = len(found) >= max(MIN_FRAMES, len(column) / 2)
        means[f"f{n}_mean_hz"] = found.mean() if enough else None
        spreads[f"f{n}_sd_hz"] = found.std(ddof=1) if enough else None
        if enough:
            curves[f"f{n}"] = density(found, FORMANT_GRID_HZ)
    return means | spreads, curves


def density(values: np.ndarray, grid: np.ndarray) -> list[float]:
    """A histogram on an even grid, lightly smoothed, per unit of the grid."""
    step = grid[1] - grid[0]
    counts, _ = np.histogram(values, len(grid), (grid[0] - step / 2, grid[-1] + step / 2))
    smooth = np.convolve(counts, np.array([1, 4, 6, 4, 1]) / 16, "same") / (len(values) * step)
    return [float(f"{value:.3g}") for value in smooth]


def token_values(tokens: Iterable[Token], kind: Kind) -> Values:
    """For each category, commonest first: medians, which a mistracked token barely moves."""
    values: Values = {}
    groups = sorted(by_category(tokens, kind).items(), key=lambda item: (-len(item[1]), item[0]))
    for category, group in groups:
        hz, dct_hz = np.array([t.hz for t in group]), np.array([t.dct_hz for t in group])
        columns = {f"f{n}_hz": hz[:, n - 1, MIDPOINT] for n in FORMANTS}
        columns["duration_ms"] = np.array([1000 * token.span.duration_s for token in group])
        columns |= {f"f{n}_dct{k}_hz": dct_hz[:, n - 1, k] for n in FORMANTS for k in range(3)}
        values[f"{category}:tokens"] = len(group)
        for name, column in columns.items():
            found = column[np.isfinite(column)]
            values[f"{category}:{name}"] = number(np.median(found)) if len(found) else None
    return values
