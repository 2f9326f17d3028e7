"""Detection error trade-off: each system's two error rates, on normal-deviate axes."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy.special import ndtri

from analysis.metrics import det_curve, eer
from analysis.plots import style

TICKS_PERCENT = np.array([0.1, 0.5, 1, 2, 5, 10, 20, 40, 60])


def det(systems: Mapping[str, ArrayLike], same: ArrayLike) -> Figure:
    figure, axes = style.new_figure(6.4, 4.6)
    ticks = ndtri(TICKS_PERCENT / 100)
    axes.plot(ticks, ticks, color=style.POPULATION, linewidth=0.8)
    for (name, scores), line in zip(systems.items(), cycle(style.SERIES_LINES)):
        false_alarms, misses = ndtri(np.clip(det_curve(scores, same), 1e-6, 1 - 1e-6))
        label = f"{style.shorten(name, 28)} (EER {eer(scores, same):.1%})"
        axes.plot(false_alarms, misses, label=label, **line)
    labels = [f"{tick:g}" for tick in TICKS_PERCENT]
    axes.set_xticks(ticks, labels)
    axes.set_yticks(ticks, labels)
    axes.set(xlim=ticks[[0, -1]], ylim=ticks[[0, -1]])
    axes.set_xlabel("Different-speaker trials above the threshold (%)")
    axes.set_ylabel("Same-speaker trials below the threshold (%)")
    style.legend(figure)
    return figure
