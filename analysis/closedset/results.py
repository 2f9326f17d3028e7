"""What a closed-set evaluation gives. A positive log10 LR favours the first of a pair."""

from dataclasses import dataclass, field
from typing import Any

from analysis.bounds import Bounds
from analysis.closedset.scene import Distance, Effort
from analysis.comparison.results import Exclusion, Provenance
from analysis.errors import Caveat
from analysis.interval import Interval
from analysis.metrics import Metrics

COMPENSATIONS = {
    "none": "None",
    "offset": "Log-LR offset",
    "mapping": "Feature mapping",
    "cldf": "Canonical linear discriminant functions",
    "final": "The chosen one, calibrated for the mismatch",
}


@dataclass(frozen=True)
class Validity:
    """Held-out mock utterances, not bounded. `mean_log10_lr` weighs both speakers equally."""

    metrics: Metrics
    mean_log10_lr: float
    log10_lr: list[float]
    first_spoke: list[bool]


@dataclass(frozen=True)
class Training:
    """The mock utterances' scores (trials, systems) that the fusion is fitted to.

    `units` (trials, 2) are the two development speakers of each trial or, on the candidates' own
    speech, the mock utterance itself twice. `counts` is each unit's weight.
    """

    scores: list[list[float]]
    first_spoke: list[bool]
    units: list[list[int]]
    counts: list[float]


@dataclass(frozen=True)
class Compensated:
    """One system and method on the development pairs, calibrated as if nothing were mismatched.

    `bias_log10` is the mean log10 LR, mismatched minus matched. The "final" row alone is
    calibrated on mismatched trials, as the system that scores the case is.
    """

    system: str
    method: str
    bias_log10: float
    cllr: float
    cllr_min: float
    chosen: bool


@dataclass(frozen=True)
class PairValidation:
    """The final system for one pair of candidates and one kind of disputed stretch.

    It is calibrated and bounded on `development` pairs where there are any, and otherwise on
    `own` speech. `alike_mocks` counts each candidate's mock utterances at the disputed distance.
    """

    first: str
    second: str
    distance: Distance
    effort: Effort
    mock_s: float
    mismatched: bool
    bounds: Bounds
    own: Validity
    alike_mocks: tuple[int, int]
    development: Validity | None
    development_speakers: int
    compensations: list[Compensated]
    caveats: list[Caveat]
    training: Training


@dataclass(frozen=True)
class Evidence:
    """`first` rather than `second`, or rather than the rest at equal weights if that is None.

    Where there is no LR, `no_lr` says why. `interval` covers 95% of repeated calibrations.
    `systems` holds each system's own bounded log10 LR and `scores` its score, in the provenance's
    order. `uncompensated_log10_lr` is the published system's, with distance ignored.
    `validation` indexes `Outcome.validations`.
    """

    first: str
    second: str | None
    log10_lr: float | None = None
    interval: Interval | None = None
    unbounded_log10_lr: float | None = None
    capped: bool = False
    systems: list[float] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    uncompensated_log10_lr: float | None = None
    validation: int | None = None
    no_lr: Caveat | None = None


@dataclass(frozen=True)
class Reading:
    """A disputed stretch taken as spoken at one distance."""

    distance: Distance
    pairs: list[Evidence]
    against_rest: list[Evidence]


@dataclass(frozen=True)
class Finding:
    """One disputed stretch. `log10_lr` is the first candidate's against the second's.

    Where the distance is not known there are two readings, and `log10_lr` is the weaker of
    them, or 0 if they point opposite ways.
    """

    recording: str
    start_s: float
    end_s: float
    net_speech_s: float
    distance: Distance | None
    effort: Effort
    log10_lr: float | None
    no_lr: Caveat | None
    readings: list[Reading]
    caveats: list[Caveat]


@dataclass(frozen=True)
class CandidateSpeech:
    name: str
    turns: int
    near_s: float
    far_s: float


@dataclass(frozen=True)
class DistanceCondition:
    """What the population was put through."""

    distance: Distance
    recipe: dict[str, Any]
    steps: list[str]


@dataclass(frozen=True)
class Outcome:
    """`results` run by recording, then by time. `caveats` apply to all of them."""

    results: list[Finding]
    candidates: list[CandidateSpeech]
    validations: list[PairValidation]
    conditions: list[DistanceCondition]
    caveats: list[Caveat]
    excluded: list[Exclusion]
    provenance: Provenance
