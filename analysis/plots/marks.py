"""The case's own values, drawn across a plot of validation trials."""

from collections.abc import Mapping
from itertools import cycle

from matplotlib.axes import Axes

from analysis.plots.style import INK, shorten

MARKERS = "vDos^PX*"


def mark_cases(axes: Axes, cases: Mapping[str, float] | None) -> None:
    """An upright line for each, told apart by the marker on its top."""
    for (name, value), marker in zip((cases or {}).items(), cycle(MARKERS)):
        axes.axvline(
            value,
            color=INK,
            linewidth=1.2,
            marker=marker,
            markevery=[1],
            clip_on=False,
            # The space keeps a name that begins with an underscore in the key.
            label=f" {shorten(name)}",
        )
