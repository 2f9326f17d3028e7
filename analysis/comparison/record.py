"""A validated system and the run that made it, written down as results."""

import platform
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version

import numpy as np

from analysis.comparison.crossvalidation import ValidatedSystem
from analysis.comparison.ladder import Band
from analysis.comparison.results import Condition, Provenance, SystemValidity, Trials, Validation
from analysis.comparison.settings import Settings
from analysis.errors import Caveat
from analysis.features.embedding import load_model
from analysis.metrics import summarise
from analysis.runtime import Runtime
from analysis.systems.base import System

COMFORTABLE_SPEAKERS = 30
LIBRARIES = ("numpy", "scipy", "soxr", "av", "soundfile", "onnxruntime")


def validation_record(
    system: ValidatedSystem,
    band_hz: Band,
    conditions: list[Condition],
    caveats: Sequence[Caveat] = (),
) -> Validation:
    design = system.design
    metrics = summarise(system.log10_lr, design.same)
    speakers = len(np.unique(design.pairs[design.same]))
    unscored = sum(map(bool, system.flags))
    return Validation(
        cllr=metrics.cllr,
        cllr_min=metrics.cllr_min,
        eer=metrics.eer,
        cllr_interval=system.cllr_interval,
        misleading_same=metrics.misleading_same,
        misleading_different=metrics.misleading_different,
        bounds=system.bounds,
        better_than_chance=system.better_than_chance,
        speakers=len(design.names),
        recordings=len({p.sha256 for r in design.references for p in r.prepared.excerpt.parts}),
        same_trials=metrics.same_trials,
        different_trials=metrics.different_trials,
        unscored_trials=unscored,
        calibration=system.method,
        band_hz=band_hz,
        conditions=conditions,
        systems=_validities(system),
        caveats=[*caveats, *_caveats(system, speakers, unscored), *_duplicates(system)],
        trials=_trials(system),
    )


def provenance(settings: Settings, systems: Sequence[System], runtime: Runtime) -> Provenance:
    model, note = None, ""
    if not runtime.speaker_model:
        note = runtime.model_note
    elif any(system.needs_model for system in systems):
        model = load_model(runtime.speaker_model)
    else:
        note = "The neural embedding was not among the systems chosen."
    names, sha256 = [system.name for system in systems], model.sha256 if model else None
    return Provenance(
        replace(settings, systems=tuple(names), model_sha256=sha256).as_json(),
        names,
        model.name if model else None,
        sha256,
        note,
        {"python": platform.python_version(), **{name: version(name) for name in LIBRARIES}},
    )


def plain(scores: np.ndarray) -> list[float | None]:
    """JSON has no NaN."""
    return np.where(np.isfinite(scores), scores.astype(float).round(6), np.array(None)).tolist()


def duplicate_log10_lr(system: ValidatedSystem) -> float:
    """How alike two recordings must sound before one suspects that they are of one person."""
    return max(float(np.quantile(system.log10_lr[system.design.same], 0.4)), 1.0)


def _trials(system: ValidatedSystem) -> Trials:
    design = system.design
    questioned = [reference.prepared.excerpt.name for reference in design.questioned]
    known = [
        " + ".join(design.known[index].prepared.excerpt.name for index in members)
        for members in design.enrolments
    ]
    speakers = np.array(design.names, object)[design.pairs]
    return Trials(
        np.array(questioned, object)[design.rows].tolist(),
        np.array(known, object)[design.columns].tolist(),
        speakers[:, 0].tolist(),
        speakers[:, 1].tolist(),
        design.same.tolist(),
        system.log10_lr.tolist(),
        system.flags,
    )


def _validities(system: ValidatedSystem) -> list[SystemValidity]:
    fusion = system.fusion()
    pull = np.abs(fusion.calibration.weights) * fusion.fill(system.outer).std(0)
    validities = []
    for column, fitting in enumerate(system.fittings):
        log10_lr = system.cross_validated([column])
        metrics = summarise(log10_lr, system.design.same)
        validities.append(
            SystemValidity(
                fitting.system.name,
                fitting.system.title,
                metrics.cllr,
                metrics.cllr_min,
                metrics.eer,
                float(pull[column] / (pull.sum() or 1)),
                log10_lr.round(4).tolist(),
                plain(system.outer[:, column]),
            )
        )
    return validities


def _caveats(system: ValidatedSystem, speakers: int, unscored: int) -> list[Caveat]:
    caveats = []
    if speakers < COMFORTABLE_SPEAKERS:
        text = (
            f"Only {speakers} reference speakers have two recording sessions. With fewer than "
            f"{COMFORTABLE_SPEAKERS}, the validation itself is uncertain."
        )
        caveats.append(Caveat("few_speakers", text))
    if unscored:
        text = (
            f"{unscored:,} validation trials could not be scored and count as a likelihood ratio "
            f"of 1. The first: {next(flag for flag in system.flags if flag)}"
        )
        caveats.append(Caveat("unscored_trials", text))
    for idle in system.idle:
        text = f"{idle.title} took no part: too few reference recordings have enough for it."
        caveats.append(Caveat("system_idle", text))
    return caveats


def _duplicates(system: ValidatedSystem) -> list[Caveat]:
    """They stay in: dropping voices for sounding alike would inflate the likelihood ratio."""
    design, count = system.design, len(system.design.names)
    codes = design.pairs.min(1) * count + design.pairs.max(1)
    pairs, group = np.unique(codes[~design.same], return_inverse=True)
    means = np.bincount(group, system.log10_lr[~design.same]) / np.bincount(group)
    alike = [
        " and ".join(sorted(design.names[number] for number in divmod(code, count)))
        for code in pairs[means >= duplicate_log10_lr(system)].tolist()
    ]
    if not alike:
        return []
    text = (
        f"Reference speakers {'; '.join(alike)} sound like one person. They were kept: correct "
        "the corpus only if their identity is confirmed."
    )
    return [Caveat("possible_duplicate", text)]
