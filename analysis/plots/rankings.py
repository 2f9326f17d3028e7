"""Figures for the speaker search, the mock-witness test and the voice disguise."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, ScalarFormatter

from analysis.plots.style import INK, KNOWN, LOG10_LR, POPULATION, legend, new_figure, shorten


def scores_by_rank(scores: Sequence[float], first: str) -> Figure:
    """Shows whether the first speaker stands apart or merely heads the crowd."""
    figure, axes = new_figure(6.4, 3.2)
    ranks = np.arange(1, len(scores) + 1)
    axes.plot(ranks, scores, color=POPULATION, marker="o", markersize=4, markevery=slice(100))
    axes.plot(1, scores[0], "o", color=INK)
    axes.annotate(shorten(first), (1, scores[0]), (6, 5), textcoords="offset points")
    # Room up to where a true speaker would score, so that the head of a crowd looks no peak.
    axes.set_ylim(top=max(scores[0] + 1, 6))
    axes.set(xscale="log", xlabel="Rank", ylabel="Score (standard deviations)")
    axes.set_xticks([rank for rank in (1, 2, 5, 10, 20, 50, 100, 1000, 10000) if rank <= ranks[-1]])
    axes.xaxis.set_major_formatter(ScalarFormatter())
    axes.minorticks_off()
    return figure


def mock_choices(choices: Sequence[int], names: Sequence[str], suspect: int) -> Figure:
    figure, axes = new_figure(6.4, 3.2)
    bars = axes.bar(range(len(choices)), choices, color=POPULATION)
    bars[suspect].set(color=KNOWN, hatch="//", edgecolor="white")
    axes.bar_label(bars)
    axes.axhline(
        sum(choices) / len(choices), color=INK, linestyle="--", linewidth=1.2, label="By chance"
    )
    axes.set_xticks(range(len(choices)), names, size=8)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_ylabel("Mock witnesses who chose it")
    axes.grid(False, axis="x")
    legend(figure)
    return figure


def disguise_lrs(versions: Sequence[str], log10_lrs: Sequence[float]) -> Figure:
    figure, axes = new_figure(6.4, 2.2)
    bars = axes.barh(versions, log10_lrs, 0.55, color=POPULATION)
    axes.bar_label(bars, [f"{value:+.1f}".replace("-", "−") for value in log10_lrs], padding=3)
    reach = max(1.0, *map(abs, log10_lrs)) * 1.2
    axes.axvline(0, color=INK, linewidth=1)
    axes.set(xlim=(-reach, reach), xlabel=f"{LOG10_LR} (above 0 points to the true speaker)")
    axes.invert_yaxis()
    axes.grid(False, axis="y")
    return figure
