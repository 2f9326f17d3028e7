"""What each measure adds to the others: cross-validated Cllr alone, and with it left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from analysis.calibration import cross_calibrate
from analysis.comparison.results import Trials
from analysis.comparison.settings import Settings
from analysis.comparison.validate import validate
from analysis.explorer.agreement import profile_distances
from analysis.explorer.correlations import Measures
from analysis.metrics import cllr
from analysis.runtime import Runtime
from analysis.sources import Member

SYSTEMS = {"formants": "ltfd", "mfcc": "mfcc", "lpcc": "lpcc", "embedding": "embedding"}
MIN_RATED_SPEAKERS = 20


@dataclass(frozen=True)
class Contribution:
    """`gain` is how much the fused Cllr rises without this measure; about 0 if it adds nothing."""

    measure: str
    cllr_alone: float
    cllr_without: float
    gain: float


@dataclass(frozen=True)
class Fusion:
    speakers: int
    trials: int
    cllr: float
    contributions: list[Contribution]


def fusions(members: Sequence[Member], ratings: Measures, runtime: Runtime) -> list[Fusion]:
    """The acoustic measures on all trials; then, if there are enough, with VPA on the rated ones.

    `ratings` are by recording name. A profile of a speaker, not of one recording, would equal
    itself in every same-speaker trial and look perfect.
    """
    wanted = {m: s for m, s in SYSTEMS.items() if m != "embedding" or runtime.speaker_model}
    settings = Settings(systems=tuple(wanted.values()), simulate=False)
    validation = validate(members, settings, runtime).validation
    by_system = {system.name: np.array(system.log10_lr) for system in validation.systems}
    scores = {m: by_system[system] for m, system in wanted.items() if system in by_system}
    trials = validation.trials
    same = np.array(trials.same_speaker)
    names = np.c_[trials.questioned_speaker, trials.known_speaker]
    speakers = np.unique(names, return_inverse=True)[1].reshape(-1, 2)
    runtime.progress("Fusing the measures", 0.0)
    found = [contributions(scores, same, speakers)]
    vpa = _vpa_scores(trials, ratings)
    rated = np.isfinite(vpa)
    if len(np.unique(speakers[rated & same])) >= MIN_RATED_SPEAKERS:
        kept = {measure: column[rated] for measure, column in {"vpa": vpa, **scores}.items()}
        found.append(contributions(kept, same[rated], speakers[rated]))
    return found


def contributions(
    scores: Mapping[str, np.ndarray], same: np.ndarray, speakers: np.ndarray
) -> Fusion:
    def cost(measures: Sequence[str]) -> float:
        if not measures:
            return 1.0
        columns = np.column_stack([scores[measure] for measure in measures])
        return float(cllr(cross_calibrate(columns, same, speakers), same))

    fused = cost(list(scores))
    parts = []
    for measure in scores:
        without = cost([other for other in scores if other != measure])
        parts.append(Contribution(measure, cost([measure]), without, without - fused))
    return Fusion(len(np.unique(speakers)), len(same), fused, parts)


def _vpa_scores(trials: Trials, ratings: Measures) -> np.ndarray:
    rows = {name: row for row, name in enumerate(sorted({*trials.questioned, *trials.known}))}
    distances = profile_distances(ratings, list(rows), standardise=False)
    first, second = ([rows[name] for name in side] for side in (trials.questioned, trials.known))
    return -np.sqrt(distances[first, second])
