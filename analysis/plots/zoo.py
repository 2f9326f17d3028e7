"""The zoo plot (Yager and Dunstone, 2010): which speakers the system finds hard."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from analysis.metrics import checked_trials
from analysis.plots import style

NAMED = 4


def speaker_means(values: np.ndarray, pairs: np.ndarray, count: int) -> np.ndarray:
    """The mean over the trials that each speaker takes part in; NaN where there are none."""
    with np.errstate(invalid="ignore"):
        totals = np.bincount(pairs.ravel(), np.repeat(values, 2), count)
        return totals / np.bincount(pairs.ravel(), minlength=count)


def zoo(log10_lr: ArrayLike, same: ArrayLike, speakers: ArrayLike, names: Sequence[str]) -> Figure:
    """`speakers` (n, 2) index `names`. The speakers with the least separation are named."""
    values, truth = checked_trials(log10_lr, same)
    pairs = np.asarray(speakers)
    own = speaker_means(values[truth], pairs[truth], len(names))
    others = speaker_means(values[~truth], pairs[~truth], len(names))
    drawn = np.flatnonzero(np.isfinite(own + others))
    hardest = drawn[np.argsort((own - others)[drawn])[:NAMED]]

    figure, axes = style.new_figure(6.4, 4.2)
    axes.scatter(own[drawn], others[drawn], 24, color=style.POPULATION, label="A speaker")
    axes.scatter(own[hardest], others[hardest], 30, style.INK, marker="D", label="The hardest")
    for index in hardest:
        name, point = style.shorten(names[index], 16), (own[index], others[index])
        axes.annotate(name, point, (5, 4), textcoords="offset points", fontsize=8)
    for draw, means in ((axes.axvline, own), (axes.axhline, others)):
        for quartile in np.quantile(means[drawn], [0.25, 0.75]):
            draw(quartile, color=style.MUTED, linewidth=0.8, linestyle=":", label="Quartiles")
    axes.margins(0.1)
    axes.grid(False)
    axes.set_xlabel("Mean log₁₀ LR against their own recordings (higher is better)")
    axes.set_ylabel("Mean log₁₀ LR against others (lower is better)")
    style.legend(figure, columns=3)
    return figure
