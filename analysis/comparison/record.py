"""A validated system and the run that made it, written down as results."""

import platform
from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version

import numpy as np

from analysis.comparison.assessment import assess
from analysis.comparison.crossvalidation import ValidatedSystem
from analysis.comparison.ladder import Band
from analysis.comparison.results import Condition, Provenance, SystemValidity, Trials, Validation
from analysis.comparison.settings import Settings
from analysis.errors import Caveat
from analysis.features.embedding import load_model
from analysis.metrics import summarise
from analysis.runtime import Runtime
from analysis.systems.base import System

LIBRARIES = ("numpy", "scipy", "soxr", "av", "soundfile", "onnxruntime")


def validation_record(
    system: ValidatedSystem,
    band_hz: Band,
    conditions: list[Condition],
) -> Validation:
    design = system.design
    files = {part.sha256 for each in design.references for part in each.prepared.excerpt.parts}
    caveats = [
        Caveat("system_idle", f"{each.title} took no part: too few reference speakers have it.")
        for each in system.idle
    ]
    found = assess(_trials(system), len(files), system.method, caveats, design.seed)
    return replace(found, band_hz=band_hz, conditions=conditions, systems=_validities(system))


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
