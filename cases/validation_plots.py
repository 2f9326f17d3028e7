"""A stored validation's plots by name, for pages and reports alike."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from analysis.bounds import Bounds

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# name: (title, how to read it)
PLOTS = {
    "distributions": (
        "Score distributions",
        "The calibrated scores of the validation's same-speaker and different-speaker trials.",
    ),
    "tippett": (
        "Tippett plot",
        "The share of each kind of trial beyond each likelihood ratio. The further apart the "
        "curves, the better the system.",
    ),
    "det": (
        "Detection error trade-off",
        "Misses against false alarms at every threshold. Nearer the lower left is better.",
    ),
    "ece": (
        "Empirical cross-entropy",
        "The information lost at each prior. The system should lie below the neutral curve, and "
        "close to its own best calibration.",
    ),
    "zoo": (
        "Zoo plot",
        "Each speaker's mean same-speaker and different-speaker result. Outliers are the voices "
        "on which the system does unusually well or badly.",
    ),
}


def case_marks(result: dict[str, Any], index: int) -> dict[str, float]:
    """The unbounded log10 LR of each finding that rests on validation `index`, by label."""
    findings = [f for f in result["findings"] if f["validation"] == index]
    return {
        "This case" if len(findings) == 1 else f"{' + '.join(f['questioned'])}, {f['suspect']}": f[
            "unbounded_log10_lr"
        ]
        for f in findings
        if f["log10_lr"] is not None
    }


def figure(name: str, validation: dict[str, Any], marks: Mapping[str, float]) -> "Figure":
    from analysis.plots import det, distributions, ece, tippett, zoo

    trials = validation["trials"]
    log10_lr, same = np.array(trials["log10_lr"]), np.array(trials["same_speaker"])
    if name == "distributions":
        label = "Calibrated score (log10 LR before bounding)"
        return distributions.score_distributions(log10_lr, same, cases=marks, xlabel=label)
    if name == "tippett":
        return tippett.tippett(log10_lr, same, bounds=Bounds(**validation["bounds"]), cases=marks)
    if name == "det":
        parts = {system["title"]: np.array(system["log10_lr"]) for system in validation["systems"]}
        return det.det(
            {"Fused": log10_lr, **parts} if len(parts) > 1 else {"System": log10_lr}, same
        )
    if name == "ece":
        return ece.ece(log10_lr, same)
    pairs = np.array([trials["questioned_speaker"], trials["known_speaker"]]).T
    names, speakers = np.unique(pairs, return_inverse=True)
    return zoo.zoo(log10_lr, same, speakers.reshape(pairs.shape), names.tolist())
