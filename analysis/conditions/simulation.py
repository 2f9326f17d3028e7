"""Putting one recording through a recipe."""

from dataclasses import replace

import numpy as np

from analysis.audio.sound import Sound, resample
from analysis.cache import FeatureCache, digest
from analysis.conditions import clips, noise, room
from analysis.conditions.clips import stock
from analysis.conditions.coding import coded, of_length, with_losses
from analysis.conditions.filters import channel_response, convolved
from analysis.conditions.recipe import EQ_HZ, Recipe, Room
from analysis.conditions.spectra import floor_spectrum, smoothed, spectrogram, speech_spectrum

__all__ = ["VERSION", "simulate", "stock"]

VERSION = 5
NOMINAL_LEVEL_DB = -26.0
# Standard deviations between recordings at a `variation` of 1.
SPREAD_LN_RT60, SPREAD_DRR_DB, SPREAD_SNR_DB, SPREAD_EQ_DB = 0.1, 1.5, 1.5, 0.7


def simulate(
    sound: Sound, recipe: Recipe, seed: int | str, cache: FeatureCache | None = None
) -> Sound:
    """The sound in the recipe's condition, at the same rate and on the same timeline.

    `cache` holds the recipe's clips, if it has any. Each step has its own random stream, so
    that editing one step leaves the others as they were.
    """
    if replace(recipe, variation=1.0) == Recipe() or not sound.samples.any():
        return sound
    for_spread, for_room, for_noise, for_losses = np.random.default_rng(
        int(digest(seed), 16)
    ).spawn(4)
    recipe = _varied(recipe, for_spread)
    recording_hz = recipe.rate_hz or sound.rate_hz
    rate_hz = min(sound.rate_hz, recording_hz)
    samples = resample(sound.samples, sound.rate_hz, rate_hz)
    samples = _filtered(samples, rate_hz, recipe, for_room, cache)
    power = spectrogram(samples, rate_hz)
    speech_power = speech_spectrum(power).sum()
    if recipe.noise:
        own = floor_spectrum(power, with_silence=True)
        wanted = max(speech_power - own.sum(), speech_power / 10) / 10 ** (recipe.noise.snr_db / 10)
        added = _noise(recipe, wanted, own, len(samples), rate_hz, for_noise, cache)
        samples = samples + added
        speech_power += np.mean(added**2)
    level_db = NOMINAL_LEVEL_DB if recipe.level_db is None else recipe.level_db
    samples = samples * np.float32(10 ** (level_db / 20) / np.sqrt(speech_power + 1e-20))
    if recipe.clipped_share:
        ceiling = np.quantile(np.abs(samples), 1 - recipe.clipped_share)
        samples = np.clip(samples, -ceiling, ceiling)
    samples = samples / max(1, np.abs(samples).max())
    for codec in recipe.codecs:
        samples = coded(samples, rate_hz, codec, recording_hz)
    if recipe.lost_share:
        samples = with_losses(samples, rate_hz, recipe.lost_share, for_losses)
    if recipe.level_db is not None:
        # In an empty band, rounding to 16 bits is all that an exhibit holds.
        samples = np.rint(samples * 32768) / 32768
    samples = of_length(resample(samples, rate_hz, sound.rate_hz), len(sound.samples))
    return Sound(samples.astype(np.float32), sound.rate_hz)


def _varied(recipe: Recipe, rng: np.random.Generator) -> Recipe:
    """No two calls or interviews are quite alike, and no estimate of one is exact."""
    rt60, drr, snr, *eq = recipe.variation * np.clip(rng.standard_normal(3 + len(EQ_HZ)), -2, 2)
    if recipe.room:
        rt60_s = np.clip(recipe.room.rt60_s * np.exp(SPREAD_LN_RT60 * rt60), 0.05, 4)
        drr_db = np.clip(recipe.room.drr_db + SPREAD_DRR_DB * drr, -20, 30)
        recipe = replace(recipe, room=Room(rt60_s, drr_db, recipe.room.treble_ratio))
    if recipe.noise:
        snr_db = np.clip(recipe.noise.snr_db + SPREAD_SNR_DB * snr, -10, 80)
        recipe = replace(recipe, noise=replace(recipe.noise, snr_db=snr_db))
    if recipe.eq_db:
        eq_db = np.clip(recipe.eq_db + SPREAD_EQ_DB * np.array(eq), -30, 30)
        recipe = replace(recipe, eq_db=tuple(eq_db))
    return recipe


def _filtered(
    samples: np.ndarray,
    rate_hz: int,
    recipe: Recipe,
    rng: np.random.Generator,
    cache: FeatureCache | None,
) -> np.ndarray:
    response, delay = channel_response(recipe, rate_hz), 0
    if recipe.response:
        measured = clips.stretches(recipe.response, cache, rate_hz)[0]
        measured, delay = room.from_direct_sound(measured, rate_hz)
        response = convolved(response, measured)
    elif recipe.room:
        response = convolved(response, room.impulse_response(recipe.room, rate_hz, rng))
    return convolved(samples, response)[delay : delay + len(samples)]


def _noise(
    recipe: Recipe,
    wanted: float,
    own: np.ndarray,
    length: int,
    rate_hz: int,
    rng: np.random.Generator,
    cache: FeatureCache | None,
) -> np.ndarray:
    """What must be added to a recording whose `own` noise spectrum falls short of `wanted`."""
    assert recipe.noise
    step = recipe.noise
    if not (step.file or step.pauses):
        target = wanted * noise.density(step.spectrum_db, rate_hz)
        return noise.synthesised(_short_of(target, own), step, length, rate_hz, rng)
    # One exhibit's noise for each recording, since exhibits differ in level.
    clip = step.file or step.pauses[rng.integers(len(step.pauses))]
    added = noise.pieced(clips.stretches(clip, cache, rate_hz), length, rate_hz, rng)
    if step.file:
        added = convolved(added, channel_response(recipe, rate_hz))[:length]
    spectrum = spectrogram(added, rate_hz).mean(axis=0, dtype=float)
    total = spectrum.sum() + 1e-20
    return added * np.float32(np.sqrt(_short_of(wanted * spectrum / total, own).sum() / total))


def _short_of(target: np.ndarray, own: np.ndarray) -> np.ndarray:
    return target * smoothed(np.clip(1 - own / (target + 1e-20), 0, 1), 5).clip(0)
