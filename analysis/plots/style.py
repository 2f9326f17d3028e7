"""The one look of every figure, and its conversion to bytes.

Figures never pass through pyplot, and the settings are made once, on import, so that threads
share nothing that changes. Colour is always doubled by a dash or a marker, for greyscale print.
"""

import io
import threading
from typing import Any, Literal

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

QUESTIONED = "#c2570c"
KNOWN = "#0b6bb0"
POPULATION = "#9aa3ad"
INK = "#1b2129"
MUTED = "#59636e"
GRID = "#e3e6ea"
# Trials have colours of their own, so that they are never taken for one of the exhibits.
SAME = "#0f6b57"
DIFFERENT = "#8a63b8"

QUESTIONED_LINE: dict[str, Any] = {"color": QUESTIONED, "linestyle": "-"}
KNOWN_LINE: dict[str, Any] = {"color": KNOWN, "linestyle": (0, (5, 2))}
SAME_LINE: dict[str, Any] = {"color": SAME, "linestyle": "-"}
DIFFERENT_LINE: dict[str, Any] = {"color": DIFFERENT, "linestyle": (0, (5, 2))}
SERIES_LINES: list[dict[str, Any]] = [
    {"color": INK, "linestyle": "-"},
    {"color": SAME, "linestyle": (0, (5, 2))},
    {"color": DIFFERENT, "linestyle": (0, (1, 1.2))},
    {"color": "#a3780a", "linestyle": (0, (6, 1.5, 1, 1.5))},
    {"color": "#b03a6b", "linestyle": (0, (2.5, 1.5))},
    {"color": MUTED, "linestyle": (0, (5, 1.5, 1, 1.5, 1, 1.5))},
    {"color": "#4aa3a2", "linestyle": (0, (10, 2))},
    {"color": POPULATION, "linestyle": "-"},
]

TRIAL_NAMES = ("Same speaker", "Different speakers")
LOG10_LR = "log₁₀ likelihood ratio"

_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # A speaker may be called "$5 Bill$".
    "svg.hashsalt": "fvclab",
    "font.family": "DejaVu Sans",
    "font.size": 9,
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.w_pad": 0.08,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": MUTED,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": GRID,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "lines.linewidth": 1.8,
    "legend.frameon": False,
    "legend.handlelength": 2.6,
}
matplotlib.rcParams.update(_SETTINGS)
_drawing = threading.Lock()


def new_grid(
    rows: int, columns: int, width_in: float = 6.4, height_in: float = 3.8, **sharing: Any
) -> tuple[Figure, np.ndarray]:
    """A figure and its axes, shaped (rows, columns)."""
    figure = Figure(figsize=(width_in, height_in), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **sharing)


def new_figure(width_in: float = 6.4, height_in: float = 3.8) -> tuple[Figure, Axes]:
    figure, axes = new_grid(1, 1, width_in, height_in)
    return figure, axes[0, 0]


def legend(figure: Figure, columns: int = 2) -> None:
    """One key below the figure, where it can hide no data."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    figure.legend(list(entries.values()), list(entries), loc="outside lower center", ncols=columns)


def shorten(name: str, limit: int = 36) -> str:
    """A user's name for something, on one line and short enough to leave room for the data."""
    line = " ".join(name.split())
    return line if len(line) <= limit else f"{line[: limit - 1]}…"


def render(figure: Figure, kind: Literal["svg", "png"]) -> bytes:
    """The same figure always gives the same bytes, so a report's hash can be checked."""
    metadata = {"Date": None, "Creator": None} if kind == "svg" else {"Software": None}
    out = io.BytesIO()
    with _drawing:
        figure.savefig(out, format=kind, dpi=200, metadata=metadata)
    return out.getvalue()
