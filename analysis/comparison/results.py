"""What a comparison or a validation gives. `as_plain` of each is JSON."""

from dataclasses import dataclass
from typing import Any

from analysis.bounds import Bounds
from analysis.errors import Caveat
from analysis.interval import Interval
from analysis.sources import Side


@dataclass(frozen=True)
class Trials:
    """One column a field, one row a trial. `log10_lr` is cross-validated and not bounded.

    Several pooled recordings are named with " + " between them. `flag` is "" or why the trial
    could not be scored, in which case its log10 LR is 0.
    """

    questioned: list[str]
    known: list[str]
    questioned_speaker: list[str]
    known_speaker: list[str]
    same_speaker: list[bool]
    log10_lr: list[float]
    flag: list[str]


@dataclass(frozen=True)
class SystemValidity:
    """One system calibrated by itself. `weight` is its share of the fused score, from 0 to 1.

    It has one log10 LR a trial, and the raw score behind it (None where it gave none).
    """

    name: str
    title: str
    cllr: float
    cllr_min: float
    eer: float
    weight: float
    log10_lr: list[float]
    scores: list[float | None]


@dataclass(frozen=True)
class Condition:
    """What one side of the population was brought to.

    `origin` is "estimated" (from the exhibit), "reused" (estimated from an earlier exhibit that
    this one is like), "analyst", "recorded" (already in the condition) or "none". `recipe` is
    `Recipe.as_json()` and `steps` its words. `net_speech_s` is None where nothing was cut.
    """

    side: Side
    origin: str
    recipe: dict[str, Any]
    steps: list[str]
    net_speech_s: float | None
    pooled_recordings: int


@dataclass(frozen=True)
class Validation:
    """The fused system's validity, on trials whose speakers nothing fitted had seen."""

    cllr: float
    cllr_min: float
    eer: float
    cllr_interval: Interval
    misleading_same: float
    misleading_different: float
    bounds: Bounds
    better_than_chance: bool
    speakers: int
    recordings: int
    same_trials: int
    different_trials: int
    unscored_trials: int
    calibration: str
    band_hz: tuple[float, float] | None
    conditions: list[Condition]
    systems: list[SystemValidity]
    caveats: list[Caveat]
    trials: Trials


@dataclass(frozen=True)
class Material:
    """How much of one exhibit was scored. `reduction` says in words what was left out, and why."""

    name: str
    sha256: str
    side: Side
    net_speech_s: float
    used_speech_s: float
    reduction: str


@dataclass(frozen=True)
class SystemFinding:
    """One system's own bounded LR, None if it had too little to measure. It `disagrees` when it
    gives more than weak support to the proposition that the fused LR does not support."""

    name: str
    title: str
    log10_lr: float | None
    disagrees: bool
    score: float | None


@dataclass(frozen=True)
class Finding:
    """The evidence for one questioned recording (or pooled set) against one suspect.

    Where there is no LR, the numbers are None and `no_lr` says why. `interval` covers 95% and is
    bounded as the LR is. `bound_share` is how much of the validation's upper bound holds for these
    voices: under 1 near the edge of the population.
    `rank` is the suspect's place for this questioned recording, from 1.
    `validation` indexes `Comparison.validations`, and is None if the refusal came before one.
    """

    questioned: list[str]
    suspect: str
    known: list[str]
    validation: int | None
    material: list[Material]
    caveats: list[Caveat]
    systems: list[SystemFinding]
    log10_lr: float | None = None
    unbounded_log10_lr: float | None = None
    capped: bool = False
    bound_share: float = 1.0
    interval: Interval | None = None
    includes_one: bool = False
    disagreement: bool = False
    rank: int | None = None
    no_lr: Caveat | None = None


@dataclass(frozen=True)
class Exclusion:
    speaker: str
    reason: str


@dataclass(frozen=True)
class Provenance:
    """With the audio, all that is needed to get the same numbers again.

    `model_note` is "" if the speaker model ran; otherwise it says why not and how to add it.
    """

    settings: dict[str, Any]
    systems: list[str]
    model_name: str | None
    model_sha256: str | None
    model_note: str
    versions: dict[str, str]


@dataclass(frozen=True)
class Comparison:
    """`findings` run by questioned recording, then by rank. `caveats` apply to all of them."""

    findings: list[Finding]
    validations: list[Validation]
    caveats: list[Caveat]
    excluded: list[Exclusion]
    provenance: Provenance


@dataclass(frozen=True)
class ValidationRun:
    validation: Validation
    provenance: Provenance
