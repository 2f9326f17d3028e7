"""Whether an exhibit is like the recordings that stand for its condition in the validation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analysis.audio.quality import band_edges_hz
from analysis.audio.sound import Sound
from analysis.cache import Arrays, FeatureCache
from analysis.conditions import simulation
from analysis.conditions.excerpts import (
    RATE_HZ,
    evenly,
    exhibit_excerpts,
    identities,
    in_order,
    probes,
)
from analysis.conditions.likely_codec import likely_codecs, unbroken
from analysis.conditions.recipe import CODECS, Recipe
from analysis.conditions.results import Fairness, Measure, Spectrum
from analysis.conditions.simulation import simulate
from analysis.conditions.spectra import at_points, smoothed, spectrogram
from analysis.conditions.statistics import (
    POINTS_HZ,
    Spectra,
    band_levels_db,
    changes_db,
    levels_db,
    quantiles,
)
from analysis.conditions.traces import clipped_share, lost_share
from analysis.errors import Caveat, Refusal
from analysis.runtime import Runtime
from analysis.sources import Side, Source

VERSION = 1
SPREADS = 3.0
SLOPE_HZ = np.array([350, 500, 700, 1000, 1400, 2000, 2800])


class Property(NamedTuple):
    """A difference under `tolerance` is one that two speakers in one condition often show."""

    name: str
    unit: str
    tolerance: float
    if_lower: str
    if_higher: str


PROPERTIES = (
    Property("Signal-to-noise ratio", "dB", 6, "it is noisier", "it is less noisy"),
    Property("Fastest decay in 64 ms", "dB", 4.5, "its sounds linger more", "it is drier"),
    Property("Upper band edge", "Hz", 700, "its band is narrower", "its band is wider"),
    Property("Bass against mid-range", "dB", 12, "it has less bass", "it has more bass"),
    Property("Slope of the speech", "dB/octave", 4, "it is duller", "it is brighter"),
    Property("Slope of the noise", "dB/octave", 3, "its noise is deeper", "its noise is hissier"),
    Property("Clipped samples", "%", 1, "it is less clipped", "it is more clipped"),
    Property("Dropouts", "%", 3, "it has fewer dropouts", "it has more dropouts"),
)


def check_simulation(
    exhibit: Source,
    recipe: Recipe,
    population: Sequence[Source],
    runtime: Runtime,
    side: Side = "questioned",
) -> Fairness:
    """The exhibit against a sample of the population put through the recipe."""
    simulated = _sampled(population, recipe, runtime.cache)
    opening = f"The {side} recording {exhibit.name} is unlike the simulated recordings"
    closing = "The validation may not hold for it: adjust the recipe."
    codecs = _codecs(population, runtime.cache) | {codec.name for codec in recipe.codecs}
    return _compare(exhibit, simulated, codecs, runtime, "unlike_simulation", opening, closing)


def in_condition(
    exhibit: Source, recordings: Sequence[Source], runtime: Runtime, side: Side = "questioned"
) -> Fairness:
    """The recordings may be used as they are if the result has no caveats."""
    found = _sampled(recordings, Recipe(), runtime.cache)
    opening = f"The {side} recording {exhibit.name} is unlike those marked as in its condition"
    closing = "They cannot stand for it as they are."
    codecs = _codecs(recordings, runtime.cache)
    return _compare(exhibit, found, codecs, runtime, "not_in_condition", opening, closing)


def _sampled(recordings: Sequence[Source], recipe: Recipe, cache: FeatureCache) -> Arrays:
    """Kept, since each further exhibit in the same condition is held against the same sample."""

    def measure() -> Arrays:
        dry = [Sound(samples, RATE_HZ) for samples in probes(recordings, RATE_HZ, cache)]
        if not dry:
            raise Refusal("There is no usable recording to hold the exhibit against. Add some.")
        return _table([simulate(x, recipe, seed, cache).samples for seed, x in enumerate(dry)])

    key = ["fairness", VERSION, simulation.VERSION, recipe.key, identities(recordings)]
    return cache.get(in_order(recordings)[0], key, measure) if recordings else measure()


def _codecs(recordings: Sequence[Source], cache: FeatureCache) -> set[str]:
    """The codecs that matter to a voice comparison and can be told for sure from the audio."""
    sample = evenly(in_order(recordings), 3)

    def examine() -> Arrays:
        try:
            sounds = [unbroken(source) for source in sample]
        except Refusal:
            return {"names": np.array([], str)}
        top_hz = (band_edges_hz(sounds[0].samples, sounds[0].rate_hz) or (0, 0))[1]
        found = likely_codecs(sample, sounds, top_hz, chance=1e-6)[0]
        return {"names": np.array([codec.name for codec in found], str)}

    names = cache.get(sample[0], ["codecs", VERSION, identities(sample)], examine)["names"]
    return set(names.tolist()) - {"alaw", "mulaw"}


def _table(excerpts: list[np.ndarray]) -> Arrays:
    values, spectra = zip(*map(_measured, excerpts), strict=True)
    return {
        "values": np.array(values, float),
        "speech": levels_db([each.speech for each in spectra], RATE_HZ, POINTS_HZ),
        "noise": levels_db([each.floor for each in spectra], RATE_HZ, POINTS_HZ),
    }


def _measured(samples: np.ndarray) -> tuple[list[float], Spectra]:
    """The values of PROPERTIES, in order."""
    sound, power = Sound(samples, RATE_HZ), spectrogram(samples, RATE_HZ)
    spectra = Spectra.of(power)
    telephone_db = smoothed(band_levels_db(power, RATE_HZ)[:4].T, 2).T
    speech_db, noise_db = (
        at_points(s, RATE_HZ, POINTS_HZ) for s in (spectra.speech, spectra.floor)
    )
    slopes = [
        np.polyfit(np.log2(SLOPE_HZ), np.interp(SLOPE_HZ, POINTS_HZ, spectrum_db), 1)[0]
        for spectrum_db in (speech_db, noise_db)
    ]
    values = [
        min(spectra.snr_db, 45),
        -quantiles(changes_db(telephone_db, 4), (0.03,)).mean(),
        (band_edges_hz(samples, RATE_HZ) or (0, 0))[1],
        speech_db[2:5].max() - speech_db[7:12].mean(),
        *slopes,
        100 * clipped_share(sound),
        100 * lost_share(sound),
    ]
    return values, spectra


def _compare(
    exhibit: Source,
    others: Arrays,
    codecs: set[str],
    runtime: Runtime,
    code: str,
    opening: str,
    closing: str,
) -> Fairness:
    exhibits = _table(exhibit_excerpts([exhibit], RATE_HZ, runtime.cache)[1])
    measures, differences = [], []
    for kind, own, column in zip(
        PROPERTIES, np.median(exhibits["values"], axis=0), others["values"].T, strict=True
    ):
        low, median, high = np.quantile(column, (0.05, 0.5, 0.95))
        allowed = max(kind.tolerance, SPREADS * 1.48 * np.median(np.abs(column - median)))
        outside = max(low - own, own - high)
        far = abs(own - median) > allowed
        unlike = bool(outside > (kind.tolerance / 2 if far else kind.tolerance))
        own, low, median, high = (round(float(value), 1) for value in (own, low, median, high))
        measures.append(Measure(kind.name, kind.unit, own, low, median, high, unlike))
        if unlike:
            differences.append(
                f"{kind.if_lower if own < median else kind.if_higher} ({kind.name.lower()} "
                f"{own:.0f} {kind.unit}, against {low:.0f} to {high:.0f})"
            )
    for name in sorted(_codecs([exhibit], runtime.cache) - codecs):
        differences.append(f"it has been through {CODECS[name].label}, and they have not")
    caveat = Caveat(code, f"{opening}: {'; '.join(differences)}. {closing}")
    return Fairness(
        recordings=len(others["values"]),
        measures=tuple(measures),
        spectra={name: _spectrum(exhibits[name], others[name]) for name in ("speech", "noise")},
        caveats=(caveat,) if differences else (),
    )


def _spectrum(own_db: np.ndarray, others_db: np.ndarray) -> Spectrum:
    spread_db = np.quantile(others_db, (0.05, 0.5, 0.95), axis=0)
    return Spectrum(POINTS_HZ.tolist(), *np.round([own_db.mean(axis=0), *spread_db], 1).tolist())
