"""An exhibit's long-term spectra against those of the recordings that stand for its condition."""

from collections.abc import Mapping
from typing import Any

from matplotlib.figure import Figure

from analysis.plots.style import KNOWN_LINE, MUTED, POPULATION, QUESTIONED_LINE, legend, new_grid

TITLES = {"speech": "While speaking", "noise": "In the quietest moments"}
SHOWN_DB = 75


def condition_spectra(spectra: Mapping[str, Any], side: str) -> Figure:
    """`spectra` is `Fairness.spectra` as JSON."""
    figure, axes = new_grid(1, 2, 6.4, 3.0, sharey=True)
    line = QUESTIONED_LINE if side == "questioned" else KNOWN_LINE
    top_db = max(*spectra["speech"]["high"], *spectra["speech"]["exhibit"]) + 3
    for panel, (name, title) in zip(axes[0], TITLES.items(), strict=True):
        curve = spectra[name]
        hz = curve["hz"]
        band = {"color": POPULATION, "alpha": 0.4, "linewidth": 0}
        panel.fill_between(hz, curve["low"], curve["high"], label="Simulated: 9 in 10", **band)
        panel.plot(hz, curve["median"], color=MUTED, linewidth=1, label="Simulated: median")
        panel.plot(hz, curve["exhibit"], label=f"{side.capitalize()} recording", **line)
        panel.set(title=title, xscale="log", xlabel="Frequency (Hz)", xlim=(hz[0], hz[-1]))
        panel.set_xticks([100, 300, 1000, 3000], ["100", "300", "1,000", "3,000"])
        panel.set_ylim(top_db - SHOWN_DB, top_db)
    axes[0, 0].set_ylabel("Level relative to the speech (dB)")
    legend(figure, 3)
    return figure
