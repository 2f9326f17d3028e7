"""Fitting a channel, room and noise with which simulated recordings measure as exhibits do."""

from dataclasses import replace

import numpy as np

from analysis.audio.sound import Sound
from analysis.conditions import noise
from analysis.conditions.channel_fit import fit_channel
from analysis.conditions.excerpts import evenly
from analysis.conditions.recipe import NOISE_HZ, Noise, Recipe
from analysis.conditions.room_fit import Acoustics, Regression
from analysis.conditions.simulation import simulate
from analysis.conditions.spectra import at_points, decibels, smoothed, spectrogram, speech_spectrum
from analysis.conditions.statistics import Spectra, dynamics, levels_db, quantiles

REHEARSED = 6
MOST_CORRECTION_DB = 8


def measured_noise(powers: list[np.ndarray], rate_hz: int) -> Noise:
    """The noise as the quietest moments show it, which is all there is without a population."""
    spectra = [Spectra.of(power) for power in powers]
    floor_db = levels_db([s.floor for s in spectra], rate_hz, np.array(NOISE_HZ)).mean(axis=0)
    return _on_grid(Noise(0), float(np.mean([s.snr_db for s in spectra])), floor_db)


def fit(
    recipe: Recipe, powers: list[np.ndarray], probes: list[np.ndarray], voices: int, rate_hz: int
) -> tuple[Recipe, dict[str, float]]:
    """The recipe, which has its codecs already, completed; and the estimates' standard errors.

    `powers` are the exhibits' spectrograms and `probes` are population excerpts.
    """

    def through(steps: Recipe, excerpts: list[np.ndarray]) -> list[np.ndarray]:
        fixed = replace(steps, variation=0)
        return [simulate(Sound(x, rate_hz), fixed, seed).samples for seed, x in enumerate(excerpts)]

    def rehearse(steps: Recipe) -> list[np.ndarray]:
        return [spectrogram(x, rate_hz) for x in through(steps, evenly(probes, REHEARSED))]

    def mean_dynamics(spectrograms: list[np.ndarray]) -> np.ndarray:
        return np.mean([dynamics(power, rate_hz) for power in spectrograms], axis=0)

    def with_acoustics(found: Acoustics) -> Recipe:
        kind = replace(floor, talkers=found.talkers, fluctuation_db=found.fluctuation_db)
        step = _on_grid(kind, found.snr_db, np.array(floor.spectrum_db))
        return replace(recipe, room=found.room, noise=step)

    floor = measured_noise(powers, rate_hz)
    recipe = fit_channel(recipe, powers, [spectrogram(x, rate_hz) for x in probes], voices, rate_hz)
    channel = Recipe(band_hz=recipe.band_hz, band_orders=recipe.band_orders, eq_db=recipe.eq_db)
    density = noise.density(floor.spectrum_db, rate_hz)
    regression = Regression(through(channel, probes), density, floor.snr_db, rate_hz)
    observed = np.array([dynamics(power, rate_hz) for power in powers])
    acoustics = regression.acoustics(observed)
    first = with_acoustics(acoustics)
    plain = replace(first, codecs=(), clipped_share=0, lost_share=0)
    if plain != first:
        # Codecs are too slow for every trial, so their effect is measured once and taken off.
        effect = mean_dynamics(rehearse(first)) - mean_dynamics(rehearse(plain))
        acoustics = regression.acoustics(observed - effect)
    second = with_acoustics(acoustics)
    assert second.noise
    shortfall_db = _valleys_db(powers, rate_hz) - _valleys_db(rehearse(second), rate_hz)
    return replace(second, noise=_corrected(second.noise, shortfall_db, rate_hz)), acoustics.errors


def _valleys_db(powers: list[np.ndarray], rate_hz: int) -> np.ndarray:
    """How low each band sinks, relative to the speech."""
    valleys = [
        quantiles(at_points(smoothed(power, 3).T, rate_hz, NOISE_HZ), (0.08, 0.2)).mean(axis=1)
        - decibels(speech_spectrum(power).sum())
        for power in powers
    ]
    return np.mean(valleys, axis=0)


def _corrected(step: Noise, shortfall_db: np.ndarray, rate_hz: int) -> Noise:
    """The noise seen in pauses has been through the codec once already, and mixed with tails."""
    before_db = np.array(step.spectrum_db)
    after_db = before_db + np.clip(shortfall_db, -MOST_CORRECTION_DB, MOST_CORRECTION_DB)
    gain_db = noise.total_db(after_db, rate_hz) - noise.total_db(before_db, rate_hz)
    return _on_grid(step, step.snr_db - gain_db, after_db)


def _on_grid(step: Noise, snr_db: float, spectrum_db: np.ndarray) -> Noise:
    levels = np.maximum(spectrum_db - spectrum_db.max(), -120)
    snr_db = round(float(np.clip(snr_db, -10, 80)))
    return replace(step, snr_db=snr_db, spectrum_db=tuple(map(round, levels.tolist())))
