"""From scores to the LRs that are reported. It needs no audio, so a stored run can be checked."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from analysis.bounds import Bounds, elub
from analysis.calibration import Calibration, calibrate_many
from analysis.closedset.results import Evidence, Training
from analysis.interval import Interval


def fuse(training: Training, columns: slice = slice(None)) -> Calibration:
    scores, counts = np.array(training.scores)[:, columns], np.array([training.counts])
    return calibrate_many(scores, training.first_spoke, training.units, counts)[0]


def bound(training: Training, held_out_log10_lr: Sequence[float]) -> Bounds:
    """Each pair of development speakers, or each of the candidates' mocks, is one trial."""
    return elub(held_out_log10_lr, training.first_spoke, training.units)


def cautious(readings: Sequence[float | None]) -> float | None:
    """What can be said whichever reading is right."""
    values = [value for value in readings if value is not None]
    if not values or len(values) < len(readings):
        return None
    return 0.0 if min(values) < 0 < max(values) else min(values, key=abs)


def against_rest(name: str, pairs: Sequence[Evidence]) -> Evidence:
    """One candidate against the others at equal weights: the harmonic mean of their pairs' LRs."""
    rows = []
    for pair in pairs:
        if name not in (pair.first, pair.second):
            continue
        if pair.log10_lr is None or pair.interval is None:
            return Evidence(name, None, no_lr=pair.no_lr)
        sign = 1 if pair.first == name else -1
        rows.append(
            [sign * pair.log10_lr, *sorted([sign * pair.interval.low, sign * pair.interval.high])]
        )
    log10_lr, low, high = (-np.log10(np.mean(10.0 ** -np.array(rows), 0)) + 0.0).tolist()
    capped = any(pair.capped for pair in pairs if name in (pair.first, pair.second))
    return Evidence(name, None, log10_lr, Interval(low, high), capped=capped)


def from_scores(outcome: Mapping[str, Any]) -> list[float | None]:
    """Each stretch's log10 LR again, from the scores in `asdict` of an `Outcome`."""
    refitted = []
    for validation in outcome["validations"]:
        training = Training(**validation["training"])
        held_out = (validation["development"] or validation["own"])["log10_lr"]
        refitted.append((fuse(training), bound(training, held_out)))

    def again(pair: Mapping[str, Any]) -> float | None:
        if not pair["scores"]:
            return None
        fusion, bounds = refitted[pair["validation"]]
        return bounds.clip(fusion.apply(pair["scores"])[0])

    return [
        cautious([again(reading["pairs"][0]) for reading in finding["readings"]])
        for finding in outcome["results"]
    ]
