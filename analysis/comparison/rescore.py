"""A stored comparison's likelihood ratios again, from its scores alone: no audio is needed."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from analysis.bounds import Bounds, elub
from analysis.comparison.fusion import Fusion


def from_scores(result: Mapping[str, Any]) -> list[float | None]:
    """One bounded log10 LR for each finding of a `Comparison` as JSON; None where it gave none."""
    return [
        None
        if finding["no_lr"]
        else _log10_lr(finding, result["validations"][finding["validation"]])
        for finding in result["findings"]
    ]


def bounds_for(finding: Mapping[str, Any], validated: Bounds) -> Bounds:
    """The bounds that held for a stored finding. Those of release 0.1.0 have no share."""
    return validated.lowered(finding.get("bound_share", 1))


def _log10_lr(finding: Mapping[str, Any], validation: Mapping[str, Any]) -> float:
    trials = validation["trials"]
    same = np.array(trials["same_speaker"])
    pairs = np.array([trials["questioned_speaker"], trials["known_speaker"]]).T
    scores = np.array([system["scores"] for system in validation["systems"]], float).T
    case = np.array([[system["score"] for system in finding["systems"]]], float)
    fusion = Fusion.fit(scores, same, pairs, validation["calibration"])
    bounds = bounds_for(finding, elub(trials["log10_lr"], same, pairs))
    return bounds.clip(fusion.apply(case)[0])
