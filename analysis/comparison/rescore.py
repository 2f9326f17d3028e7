"""A stored comparison's likelihood ratios again, from its scores alone: no audio is needed."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from analysis.bounds import elub
from analysis.comparison.fusion import Fusion


def from_scores(result: Mapping[str, Any]) -> list[float | None]:
    """One bounded log10 LR for each finding of a `Comparison` as JSON; None where it gave none."""
    return [
        None
        if finding["no_lr"]
        else _log10_lr(finding, result["validations"][finding["validation"]])
        for finding in result["findings"]
    ]


def _log10_lr(finding: Mapping[str, Any], validation: Mapping[str, Any]) -> float:
    trials = validation["trials"]
    same = np.array(trials["same_speaker"])
    pairs = np.array([trials["questioned_speaker"], trials["known_speaker"]]).T
    scores = np.array([system["scores"] for system in validation["systems"]], float).T
    case = np.array([[system["score"] for system in finding["systems"]]], float)
    fusion = Fusion.fit(scores, same, pairs, validation["calibration"])
    return elub(trials["log10_lr"], same, pairs).clip(fusion.apply(case)[0])
