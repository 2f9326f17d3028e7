"""The bias that a mismatch of distance causes, before and after each compensation."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from analysis.closedset.results import Compensated
from analysis.closedset.systems import SYSTEMS
from analysis.plots import style

METHODS = {
    "none": "None",
    "offset": "Offset",
    "mapping": "Mapping",
    "cldf": "Discriminants",
    "final": "Chosen and calibrated",
}


def bias(rows: Sequence[Compensated], names: tuple[str, str]) -> Figure:
    systems = list(dict.fromkeys(row.system for row in rows))
    figure, grid = style.new_grid(len(systems), 1, height_in=1 + 1.3 * len(systems), sharex=True)
    reach = 1.25 * max(0.4, *(abs(row.bias_log10) for row in rows))
    for system, axes in zip(systems, grid[:, 0], strict=True):
        own = [row for row in rows if row.system == system]
        bars = axes.barh(
            [METHODS[row.method] + " (chosen)" * row.chosen for row in own],
            [row.bias_log10 for row in own],
            color=[style.INK if row.method == "final" else style.POPULATION for row in own],
        )
        labels = [f"{row.bias_log10:+z.2f}".replace("-", "−") for row in own]
        axes.bar_label(bars, labels, padding=3, fontsize=8)
        axes.axvline(0, color=style.MUTED, linewidth=0.8)
        axes.set(title=SYSTEMS[system].title, xlim=(-reach, reach))
        axes.grid(False, axis="y")
        axes.invert_yaxis()
    first, second = (style.shorten(name, 14) for name in names)
    axes.set_xlabel(f"← favours {second}      Bias in log₁₀ LR      favours {first} →")
    return figure
