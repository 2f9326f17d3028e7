"""The Tippett plot: how strong the validation LRs were, and how often they misled."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from analysis.bounds import Bounds
from analysis.metrics import checked_trials
from analysis.plots import style
from analysis.plots.marks import mark_cases

POINTS = 800


def tippett(
    log10_lr: ArrayLike,
    same: ArrayLike,
    *,
    bounds: Bounds | None = None,
    cases: Mapping[str, float] | None = None,
    names: tuple[str, str] = style.TRIAL_NAMES,
) -> Figure:
    values, truth = checked_trials(log10_lr, same)
    shown = np.concatenate([values[np.isfinite(values)], [-1, 1], list((cases or {}).values())])
    margin = 0.04 * np.ptp(shown)
    grid = np.linspace(shown.min() - margin, shown.max() + margin, POINTS)
    at_most = np.searchsorted(np.sort(values[truth]), grid, "right") / truth.sum()
    at_least = 1 - np.searchsorted(np.sort(values[~truth]), grid) / (~truth).sum()

    figure, axes = style.new_figure()
    first, second = (style.shorten(name) for name in names)
    axes.plot(grid, 100 * at_most, label=f"{first}: this LR or lower", **style.SAME_LINE)
    axes.plot(grid, 100 * at_least, label=f"{second}: this LR or higher", **style.DIFFERENT_LINE)
    axes.axvline(0, color=style.MUTED, linewidth=0.8)
    if bounds:
        for outside in ((grid[0], bounds.lower_log10), (bounds.upper_log10, grid[-1])):
            axes.axvspan(
                *outside, color=style.POPULATION, alpha=0.2, lw=0, label="Beyond the bounds"
            )
    mark_cases(axes, cases)
    axes.set(xlim=grid[[0, -1]], ylim=(-1, 101))
    axes.set(xlabel=style.LOG10_LR, ylabel="Cumulative share of trials (%)")
    style.legend(figure)
    return figure
