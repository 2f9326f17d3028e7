"""Where the case's score falls among the scores of trials whose truth is known."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from analysis.metrics import checked_trials
from analysis.plots import style
from analysis.plots.marks import mark_cases


def score_distributions(
    scores: ArrayLike,
    same: ArrayLike,
    *,
    cases: Mapping[str, float] | None = None,
    xlabel: str = "Score (higher means more alike)",
    names: tuple[str, str] = style.TRIAL_NAMES,
) -> Figure:
    """Histograms, since a smoothed curve would draw tails where there are no trials."""
    values, truth = checked_trials(scores, same)
    smaller = min(truth.sum(), (~truth).sum())
    edges = np.histogram_bin_edges(values, int(np.clip(1.8 * np.sqrt(smaller), 12, 50)))
    figure, axes = style.new_figure()
    lines = (style.SAME_LINE, style.DIFFERENT_LINE)
    for members, name, line in zip((truth, ~truth), names, lines, strict=True):
        percent = 100 * np.histogram(values[members], edges)[0] / members.sum()
        label = f"{style.shorten(name)} ({members.sum():,} trials)"
        axes.stairs(percent, edges, fill=True, color=line["color"], alpha=0.16)
        axes.stairs(percent, edges, linewidth=1.5, label=label, **line)
    mark_cases(axes, cases)
    axes.set(xlabel=xlabel, ylabel="Share of that kind of trial (%)")
    style.legend(figure)
    return figure
