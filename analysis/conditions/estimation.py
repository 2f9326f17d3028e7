"""Estimating the conditions that some exhibits share, and proposing a recipe for them."""

from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from analysis.audio.decode import probe
from analysis.conditions import simulation
from analysis.conditions.channel_fit import tilt_db_per_octave
from analysis.conditions.excerpts import (
    RATE_HZ,
    evenly,
    exhibit_excerpts,
    identities,
    in_order,
    probes,
)
from analysis.conditions.fitting import fit, measured_noise
from analysis.conditions.pauses import clear_pauses
from analysis.conditions.recipe import Recipe
from analysis.conditions.results import Estimate
from analysis.conditions.simulation import stock
from analysis.conditions.spectra import spectrogram
from analysis.conditions.statistics import Spectra
from analysis.conditions.traces import find_traces
from analysis.errors import Refusal
from analysis.runtime import Runtime
from analysis.sources import Source
from analysis.spans import total_s

VERSION = 4
MOST_EXHIBITS, MOST_LIFTED = 32, 8
# Less than this, repeated through a whole population, would be a pattern and not a noise.
ENOUGH_PAUSE_S = 2.0
DRY_RT60_S, UNKNOWN_RT60_S = 0.2, 1.0
STAGE = "Estimating the conditions"


def propose(exhibits: Sequence[Source], population: Sequence[Source], runtime: Runtime) -> Recipe:
    """The recipe for these exhibits, with its clips ready in the cache."""
    return estimate(exhibits, population, runtime).recipe


def estimate(
    exhibits: Sequence[Source], population: Sequence[Source], runtime: Runtime
) -> Estimate:
    """`population` is the recordings that the recipe is for. The order of neither matters."""
    if not exhibits:
        raise Refusal("There is no exhibit to estimate conditions from. Add a recording.")
    chosen = evenly(in_order(exhibits), MOST_EXHIBITS)

    def compute() -> object:
        return asdict(_estimate(chosen, population, runtime))

    key = ["conditions", VERSION, simulation.VERSION, identities(chosen), identities(population)]
    found = Estimate.from_json(runtime.cache.get_json(chosen[0], key, compute))
    stock(found.recipe, chosen, runtime.cache)
    return found


def recording_rate_hz(exhibits: Sequence[Source]) -> int:
    rates_hz = sorted(probe(source.path, source.name).sample_rate_hz for source in exhibits)
    return int(np.clip(rates_hz[(len(rates_hz) - 1) // 2], 4000, 48000))


def analysis_rate_hz(recording_hz: int) -> int:
    return 8000 if recording_hz <= 8000 else RATE_HZ


def _estimate(exhibits: list[Source], population: Sequence[Source], runtime: Runtime) -> Estimate:
    runtime.progress(STAGE, 0.0)
    exhibits, _ = exhibit_excerpts(exhibits, RATE_HZ, runtime.cache)
    recording_hz = recording_rate_hz(exhibits)
    rate_hz = analysis_rate_hz(recording_hz)
    powers = [
        spectrogram(x, rate_hz) for x in exhibit_excerpts(exhibits, rate_hz, runtime.cache)[1]
    ]
    traces = find_traces(exhibits)
    level_db = np.median([Spectra.of(power).level_db for power in powers])
    recipe = Recipe(
        rate_hz=recording_hz,
        level_db=int(np.clip(3 * round(level_db / 3), -69, 0)),
        clipped_share=traces.clipped_share,
        codecs=traces.codecs,
        lost_share=traces.lost_share,
    )
    runtime.progress(STAGE, 0.2)
    dry = probes(population, rate_hz, runtime.cache)
    runtime.progress(STAGE, 0.4)
    if dry:
        # A few exhibits are likely one speaker's; many are a batch of different people.
        recipe, errors = fit(recipe, powers, dry, max(1, len(exhibits) // 2), rate_hz)
        rt60_s = recipe.room.rt60_s + errors["rt60_s"] if recipe.room else DRY_RT60_S
    else:
        low_hz, high_hz = traces.band_hz or (0, recording_hz / 2)
        band_hz = (min(low_hz, 500), max(high_hz, 1000))
        recipe = replace(recipe, band_hz=band_hz, noise=measured_noise(powers, rate_hz))
        errors, rt60_s = {}, UNKNOWN_RT60_S
    runtime.progress(STAGE, 0.9)
    room, step = recipe.room, recipe.noise
    assert step
    found = [clear_pauses(source, rt60_s, step.snr_db) for source in evenly(exhibits, MOST_LIFTED)]
    lifted = tuple(clip for clip in found if total_s(clip.spans) >= ENOUGH_PAUSE_S)
    if 2 * len(lifted) >= len(found):
        recipe = replace(recipe, noise=replace(step, pauses=lifted))
    runtime.progress(STAGE, 1.0)
    return Estimate(
        exhibits=len(exhibits),
        net_speech_s=traces.net_speech_s,
        sample_rate_hz=recording_hz,
        band_hz=traces.band_hz,
        tilt_db_per_octave=round(tilt_db_per_octave(recipe), 1) if dry else None,
        snr_db=step.snr_db,
        rt60_s=room.rt60_s if room else None,
        drr_db=room.drr_db if room else None,
        errors=errors,
        codec=traces.codec,
        pause_s=round(float(np.median([total_s(clip.spans) for clip in found])), 1),
        recipe=recipe,
    )
