"""The population explorer's figures, drawn from a stored survey."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse
from matplotlib.ticker import MaxNLocator

from analysis.explorer.correlations import ALPHA
from analysis.plots.style import (
    INK,
    KNOWN,
    QUESTIONED,
    SERIES_LINES,
    legend,
    new_figure,
    shorten,
)

Stored = Mapping[str, Any]
CLUSTER_MARKERS = "os^vP<X>"
CLUSTER_COLOURS = [line["color"] for line in (*SERIES_LINES[1:], SERIES_LINES[0])]


def format_p(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def correlation_heat_map(correlations: Sequence[Stored]) -> Figure:
    cells = {
        (cell["setting"], cell["formant"]): (
            cell["rho"],
            f"{cell['rho']:+.2f}  (p {format_p(cell['p'])}){' *' * (cell['q'] <= ALPHA)}",
        )
        for cell in correlations
    }
    figure, axes = _heat_map(cells)
    axes.set_xlabel("* stands after correction for the false discovery rate (q ≤ 0.05)")
    return figure


def agreement_heat_map(agreements: Sequence[Stored], titles: Mapping[str, str]) -> Figure:
    cells = {
        (titles[pair["second"]], titles[pair["first"]]): (pair["rho"], f"{pair['rho']:+.2f}")
        for pair in agreements
    }
    return _heat_map(cells, width_in=5.8, row_in=0.45)[0]


def _heat_map(
    cells: Mapping[tuple[str, str], tuple[float, str]], width_in: float = 8, row_in: float = 0.26
) -> tuple[Figure, Axes]:
    rows, columns = (list(dict.fromkeys(key[part] for key in cells)) for part in (0, 1))
    figure, axes = new_figure(width_in, 1.2 + row_in * len(rows))
    grid = np.full((len(rows), len(columns)), np.nan)
    for (row, column), (rho, text) in cells.items():
        y, x = rows.index(row), columns.index(column)
        grid[y, x] = rho
        colour = "white" if abs(rho) > 0.6 else INK
        weight = "bold" if text.endswith("*") else "normal"
        text = text.replace("-", "−")
        axes.text(x, y, text, ha="center", va="center", size=7.5, color=colour, weight=weight)
    mesh = axes.pcolormesh(
        np.arange(len(columns) + 1) - 0.5,
        np.arange(len(rows) + 1) - 0.5,
        grid,
        cmap="RdBu_r",
        vmin=-1,
        vmax=1,
        edgecolors="white",
    )
    axes.set_xticks(range(len(columns)), [column.replace(" ", "\n") for column in columns])
    axes.set_yticks(range(len(rows)), [shorten(row) for row in rows])
    axes.invert_yaxis()
    axes.xaxis.tick_top()
    axes.tick_params(length=0, labelcolor=INK)
    axes.spines[:].set_visible(False)
    axes.grid(False)
    figure.colorbar(mesh, label="Spearman's rho", aspect=max(10, len(rows) * 1.5))
    return figure, axes


def map_plot(chart: Stored, sides: Mapping[str, str]) -> Figure:
    """`sides` says whether each visitor is questioned or known."""
    figure, axes = new_figure(7.2, 5.6)
    for cluster, marker, colour in zip(
        chart["clusters"], CLUSTER_MARKERS, CLUSTER_COLOURS, strict=False
    ):
        own = [point for point in chart["speakers"] if point["cluster"] == cluster["number"]]
        x, y = ([point[axis] for point in own] for axis in "xy")
        axes.scatter(
            x, y, 28, colour, marker=marker, label=f"Cluster {cluster['number']} ({len(own)})"
        )
        variances, directions = np.linalg.eigh(cluster["covariance"])
        angle = float(np.degrees(np.arctan2(directions[1, 0], directions[0, 0])))
        width, height = 4 * np.sqrt(variances)
        axes.add_patch(
            Ellipse(cluster["centre"], width, height, angle=angle, color=colour, alpha=0.08)
        )
    for point in chart["speakers"]:
        if point["outlier"]:
            axes.scatter(point["x"], point["y"], 130, "none", edgecolors=INK, label="Outlier")
            _name(axes, point)
    for point in chart["visitors"]:
        side = sides[point["name"]]
        colour, marker, size = (QUESTIONED, "*", 220) if side == "questioned" else (KNOWN, "D", 80)
        axes.scatter(point["x"], point["y"], size, colour, marker=marker, label=side.capitalize())
        _name(axes, point)
    axes.set(xlabel="First dimension", ylabel="Second dimension")
    axes.set_aspect("equal", "datalim")
    legend(figure, 4)
    return figure


def map_places(figure: Figure, points: Sequence[Stored]) -> list[tuple[float, float]]:
    """Where each point lies on a map, in percent from its left and its top."""
    figure.draw_without_rendering()
    pixels = figure.axes[0].transData.transform([(point["x"], point["y"]) for point in points])
    shares = figure.transFigure.inverted().transform(pixels)
    return [(round(100 * x, 2), round(100 * (1 - y), 2)) for x, y in shares.tolist()]


def aic_plot(aic: Sequence[float]) -> Figure:
    figure, axes = new_figure(3.4, 2)
    axes.plot(range(1, len(aic) + 1), aic, color=INK, marker="o", markerfacecolor="white")
    axes.plot(np.argmin(aic) + 1, min(aic), "o", color=INK)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlabel="Number of clusters", ylabel="AIC (lower is better)")
    return figure


def _name(axes: Axes, point: Stored) -> None:
    place = (point["x"], point["y"])
    axes.annotate(shorten(point["name"], 22), place, (8, 6), textcoords="offset points", size=8)
