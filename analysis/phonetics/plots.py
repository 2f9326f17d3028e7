"""Each measure drawn as questioned and known against the population."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.phonetics.quantities import category_name, split_key
from analysis.phonetics.results import F0_GRID_HZ, FORMANT_GRID_HZ
from analysis.phonetics.standings import TOKEN_GROUPS, Exhibit, GroupStanding, Standing
from analysis.phonetics.symbols import LEXICAL_SETS
from analysis.phonetics.tokens import COSINES, POINTS, by_category
from analysis.plots.style import (
    INK,
    KNOWN_LINE,
    MUTED,
    POPULATION,
    QUESTIONED_LINE,
    legend,
    new_grid,
    shorten,
)

LINES = {"questioned": QUESTIONED_LINE, "known": KNOWN_LINE}
MARKERS = {"questioned": "o", "known": "s"}
MOST_STRIPS, MOST_PANELS = 8, 8
MOST_VOWELS = 16


def draw(group: GroupStanding, kind: str) -> Figure:
    """`kind` is one of `group.figures`."""
    drawings: dict[str, Callable[[GroupStanding], Figure]] = {
        "distribution": _distributions,
        "vowel_space": _vowel_space,
        "trajectories": _trajectories,
        "ranges": _ranges,
    }
    figure = drawings[kind](group)
    legend(figure, 3)
    return figure


def _mark(side: str) -> dict[str, Any]:
    return {"color": LINES[side]["color"], "marker": MARKERS[side], "label": side.capitalize()}


def _distributions(group: GroupStanding) -> Figure:
    """A panel an exhibit, since each has the population in its own condition."""
    pitch = group.name == "f0"
    grid_hz = F0_GRID_HZ if pitch else FORMANT_GRID_HZ
    figure, panels = new_grid(
        len(group.exhibits), 1, 6.4, 1 + 1.5 * len(group.exhibits), sharex=True
    )
    used = np.zeros(len(grid_hz), bool)
    for axes, exhibit, measure in zip(panels[:, 0], group.exhibits, group.measures, strict=True):
        for name, curve in measure.curves.items():
            usual = exhibit.reference.curves.get(name) if exhibit.reference else None
            if usual:
                style = {"color": POPULATION, "alpha": 0.35, "linewidth": 0}
                axes.fill_between(grid_hz, usual, label="Population", **style)
            axes.plot(grid_hz, curve, label=exhibit.side.capitalize(), **LINES[exhibit.side])
            if not pitch:
                peak = (grid_hz[np.argmax(curve)], max(curve))
                axes.annotate(name.upper(), peak, (0, 3), textcoords="offset points", ha="center")
            for each in filter(None, (curve, usual)):
                used |= np.array(each) > 0.015 * max(each)
        axes.margins(y=0.2)
        axes.set(yticks=[], ylabel="Share of time", ylim=(0, None))
    axes = panels[-1, 0]
    if pitch:
        axes.set_xscale("log")
        ticks = [50, 60, 80, 100, 125, 150, 200, 250, 300, 400, 500, 600]
        axes.set_xticks(ticks, map(str, ticks))
        axes.minorticks_off()
    axes.set_xlim(0.95 * grid_hz[used].min(initial=200), 1.05 * grid_hz[used].max(initial=200))
    axes.set_xlabel("Fundamental frequency (Hz)" if pitch else "Frequency (Hz)")
    return figure


def _vowel_space(group: GroupStanding) -> Figure:
    figure, panels = new_grid(1, len(group.exhibits), 6.4, 4, sharex=True, sharey=True)
    for axes, exhibit, measure in zip(panels[0], group.exhibits, group.measures, strict=True):
        tokens = by_category(exhibit.voice.tokens, TOKEN_GROUPS[group.name])
        mark, named = _mark(exhibit.side), {}
        for category in group.categories[:MOST_VOWELS]:
            f1, f2 = (measure.values.get(f"{category}:f{n}_hz") for n in (1, 2))
            if f1 is None or f2 is None:
                continue
            each = np.array([token.midpoint_hz for token in tokens[category]], float)
            axes.scatter(each[:, 1], each[:, 0], 5, mark["color"], alpha=0.25, linewidths=0)
            if usual := _usual(group, exhibit, category, ("f2_hz", "f1_hz")):
                (x, y) = usual
                axes.plot([x[2], f2], [y[2], f1], color=MUTED, linewidth=0.5)
                reach = [[[q[2] - q[1]], [q[3] - q[2]]] for q in (y, x)]
                axes.errorbar(x[2], y[2], *reach, color=POPULATION, linewidth=2.5, alpha=0.7)
                axes.plot([], [], color=POPULATION, linewidth=2.5, label="Population's middle half")
            axes.plot(f2, f1, linestyle="", markersize=5, zorder=4, **mark)
            named[shorten(LEXICAL_SETS.get(category, category), 12)] = (f2, f1)
        _name_points(axes, named)
        axes.set_xlabel("F2 (Hz)")
    panels[0, 0].set_ylabel("F1 (Hz)")
    panels[0, 0].invert_xaxis()
    panels[0, 0].invert_yaxis()
    return figure


def _name_points(axes: Axes, points_hz: dict[str, tuple[float, float]]) -> None:
    """Each name goes to the corner of its point that is farthest from the names so far."""
    size_hz, taken = np.array([330, 18]), [np.zeros(2)]
    corners = np.array([[-1, -1], [1, -1], [-1, 1], [1, 1]])
    for name, point in points_hz.items():
        middles = point / size_hz + corners * [0.55, 0.7]
        room = np.abs(middles[:, None] - taken).max(axis=2).min(axis=1).clip(max=1)
        taken.append(middles[room.argmax()])
        # Both axes run backwards.
        x, y = -corners[room.argmax()]
        place: dict[str, Any] = {
            "ha": "left" if x > 0 else "right",
            "va": "bottom" if y > 0 else "top",
        }
        axes.annotate(
            name,
            point,
            (3 * x, 2 * y),
            textcoords="offset points",
            size=7,
            color=INK,
            zorder=5,
            **place,
        )


def _usual(
    group: GroupStanding, exhibit: Exhibit, category: str, names: tuple[str, ...]
) -> list[list[float]]:
    """The population's quantiles for each name, if it has them all."""
    keys = [f"{group.name}.{category}:{name}" for name in names]
    found = [q for key in keys if exhibit.reference and (q := exhibit.reference.quantiles(key))]
    return found if len(found) == len(keys) else []


def _trajectories(group: GroupStanding) -> Figure:
    """The diphthongs come first, since they move most."""
    moving = sorted(group.categories, key=lambda c: not (len(c) > 1 and group.least_tokens(c)))
    shown = moving[:MOST_PANELS]
    columns = min(4, len(shown))
    rows = -(-len(shown) // columns)
    figure, panels = new_grid(rows, columns, 6.4, 1 + 1.9 * rows, sharex=True, sharey=True)
    for axes, category in zip(panels.flat, shown, strict=False):
        axes.set_title(shorten(category_name(group.name, category), 16), size=8.5)
        for exhibit, measure in zip(group.exhibits, group.measures, strict=True):
            for n in (1, 2, 3):
                names = tuple(f"f{n}_dct{k}_hz" for k in range(3))
                own = np.array([measure.values.get(f"{category}:{name}") for name in names], float)
                line = LINES[exhibit.side] | {"label": exhibit.side.capitalize(), "linewidth": 1.4}
                axes.plot(100 * POINTS, own @ COSINES, **line)
                if usual := _usual(group, exhibit, category, names):
                    shape = np.array([q[2] for q in usual[1:]]) @ COSINES[1:]
                    style = {"color": POPULATION, "alpha": 0.25, "linewidth": 0}
                    low, high = usual[0][1] + shape, usual[0][3] + shape
                    axes.fill_between(
                        100 * POINTS, low, high, label="Population's middle half", **style
                    )
    for axes in panels.flat[len(shown) :]:
        axes.set_visible(False)
    for axes in panels[:, 0]:
        axes.set_ylabel("F1, F2, F3 (Hz)")
    panels[-1, 0].set_xlabel("Through the vowel (%)")
    return figure


def _ranges(group: GroupStanding) -> Figure:
    """A strip a quantity: the population's spread in each condition, with the exhibit on it."""
    wanted = ("centre_hz", "f1_hz", "f2_hz")
    every = [standing.key for standing in group.standings]
    keys = [key for key in every if not split_key(key)[0] or split_key(key)[1] in wanted]
    keys = [key for key in keys if not key.endswith("_st")][:MOST_STRIPS]
    figure, panels = new_grid(len(keys), 1, 6.4, 0.5 + 0.78 * len(keys))
    for axes, key in zip(panels[:, 0], keys, strict=True):
        _strip(axes, group.standing(key))
    return figure


def _strip(axes: Axes, standing: Standing) -> None:
    for row, place in enumerate(standing.places):
        if q := place.quantiles:
            axes.plot(q[::4], [-row] * 2, color=POPULATION, linewidth=1.2)
            bar: dict[str, Any] = {"color": POPULATION, "linewidth": 7, "solid_capstyle": "butt"}
            axes.plot(q[1::2], [-row] * 2, label="Population: middle half, 5% to 95%", **bar)
            axes.plot(q[2], -row, "|", color="white", markersize=7)
        if place.value is not None:
            axes.plot(
                place.value,
                -row,
                linestyle="",
                markeredgecolor="white",
                markersize=8,
                **_mark(place.side),
            )
    label, unit, _ = standing.quantity
    axes.set_title(shorten(f"{label} ({unit})" if unit else label, 70), size=8.5, pad=2)
    axes.set(yticks=[], ylim=(0.4 - len(standing.places), 0.6))
    axes.spines["left"].set_visible(False)
    axes.tick_params(labelsize=8)
