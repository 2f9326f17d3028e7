"""Estimating the conditions that some exhibits share, and proposing a recipe for them."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from analysis.audio.decode import probe
from analysis.audio.sound import Sound
from analysis.cache import Arrays
from analysis.conditions import noise, simulation
from analysis.conditions.channel_fit import fit_channel, tilt_db_per_octave
from analysis.conditions.excerpts import RATE_HZ, evenly, exhibit_excerpts, in_order, probes
from analysis.conditions.pauses import clear_pauses
from analysis.conditions.recipe import NOISE_HZ, Noise, Recipe
from analysis.conditions.results import Estimate
from analysis.conditions.room_fit import Acoustics, fit_acoustics
from analysis.conditions.simulation import simulate, stock
from analysis.conditions.spectra import spectrogram
from analysis.conditions.statistics import Spectra, dynamics, levels_db
from analysis.conditions.traces import find_traces
from analysis.errors import Refusal
from analysis.runtime import Runtime
from analysis.sources import Source
from analysis.spans import total_s

VERSION = 2
MOST_EXHIBITS, MOST_LIFTED = 32, 8
# Less than this, repeated through a whole population, would be a pattern and not a noise.
ENOUGH_PAUSE_S = 2.0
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
    sources = [[s.sha256, s.channel, s.spans] for s in (*chosen, *in_order(population))]

    def compute() -> Arrays:
        return {"json": np.array(json.dumps(asdict(_estimate(chosen, population, runtime))))}

    key = ["conditions", VERSION, simulation.VERSION, len(chosen), sources]
    found = Estimate.from_json(json.loads(str(runtime.cache.get(chosen[0], key, compute)["json"])))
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
    spectra = [Spectra.of(power) for power in powers]
    traces = find_traces(exhibits)
    floor_db = levels_db([s.floor for s in spectra], rate_hz, np.array(NOISE_HZ)).mean(axis=0)
    acoustics = Acoustics(None, float(np.mean([s.snr_db for s in spectra])), 0, 0, {})
    recipe = Recipe(
        rate_hz=recording_hz,
        level_db=int(np.clip(3 * round(np.median([s.level_db for s in spectra]) / 3), -69, 0)),
        clipped_share=traces.clipped_share,
        codecs=traces.codecs,
        lost_share=traces.lost_share,
    )
    runtime.progress(STAGE, 0.2)
    dry = probes(population, rate_hz, runtime.cache)
    runtime.progress(STAGE, 0.4)
    if dry:
        dry_powers = [spectrogram(samples, rate_hz) for samples in dry]
        # A few exhibits are likely one speaker's; many are a batch of different people.
        recipe = fit_channel(recipe, powers, dry_powers, max(1, len(exhibits) // 2), rate_hz)
        channel = Recipe(band_hz=recipe.band_hz, band_orders=recipe.band_orders, eq_db=recipe.eq_db)
        filtered = [simulate(Sound(x, rate_hz), channel, i).samples for i, x in enumerate(dry)]
        observed = np.array([dynamics(power, rate_hz) for power in powers])
        density = noise.density(floor_db, rate_hz)
        acoustics = fit_acoustics(observed, filtered, density, acoustics.snr_db, rate_hz)
    elif traces.band_hz:
        recipe = replace(
            recipe, band_hz=(min(traces.band_hz[0], 500), max(traces.band_hz[1], 1000))
        )
    runtime.progress(STAGE, 0.8)
    room, snr_db = acoustics.room, round(float(np.clip(acoustics.snr_db, -10, 80)))
    rt60_s = room.rt60_s + acoustics.errors["rt60_s"] if room else 0.2 if dry else 1.0
    found = [clear_pauses(source, rt60_s, snr_db) for source in evenly(exhibits, MOST_LIFTED)]
    lifted = tuple(clip for clip in found if total_s(clip.spans) >= ENOUGH_PAUSE_S)
    step = Noise(
        snr_db,
        tuple(round(max(level_db - floor_db.max(), -120)) for level_db in floor_db.tolist()),
        acoustics.talkers,
        acoustics.fluctuation_db,
        lifted if 2 * len(lifted) >= len(found) else (),
    )
    runtime.progress(STAGE, 1.0)
    return Estimate(
        exhibits=len(exhibits),
        net_speech_s=traces.net_speech_s,
        sample_rate_hz=recording_hz,
        band_hz=traces.band_hz,
        tilt_db_per_octave=round(tilt_db_per_octave(recipe), 1) if dry else None,
        snr_db=snr_db,
        rt60_s=room.rt60_s if room else None,
        drr_db=room.drr_db if room else None,
        errors=acoustics.errors,
        codec=traces.codec,
        pause_s=round(float(np.median([total_s(clip.spans) for clip in found])), 1),
        recipe=replace(recipe, room=room, noise=step),
    )
