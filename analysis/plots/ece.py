"""Empirical cross-entropy: the uncertainty that the LRs leave, whatever the prior odds."""

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from analysis.metrics import ece_curves
from analysis.plots import style


def ece(log10_lr: ArrayLike, same: ArrayLike) -> Figure:
    priors = np.linspace(-3, 3, 61)
    system, best, neutral = ece_curves(log10_lr, same, priors)
    figure, axes = style.new_figure()
    axes.plot(priors, system, label="This system", **style.SERIES_LINES[0])
    axes.plot(priors, best, label="If perfectly calibrated", **style.SERIES_LINES[1])
    axes.plot(priors, neutral, label="No evidence (LR = 1)", color=style.MUTED, linestyle=":")
    axes.set(xlim=(-3, 3), ylim=(0, None))
    axes.set(xlabel="log₁₀ prior odds", ylabel="Uncertainty that remains (bits)")
    style.legend(figure, columns=3)
    return figure
