"""The passband and equalisation that bring the population's spectrum to the exhibits'.

An exhibit's long-term spectrum is its channel's and its speaker's together, and a population
equalised to it in full would take on the speaker's traits. So a difference counts for little
where population speakers differ among themselves in the same way, and the equaliser has only
one gain an octave, held smooth and small by a prior.
"""

from dataclasses import replace

import numpy as np
from scipy import linalg, optimize

from analysis.conditions.filters import slope_db
from analysis.conditions.recipe import EQ_HZ, Recipe
from analysis.conditions.spectra import at_points, bin_hz, decibels, floor_spectrum
from analysis.conditions.statistics import levels_db, peaks_and_medians_db, points_hz

EQ_LIMIT_DB = 12.0
PRIOR_GAIN_DB, PRIOR_TILT_DB_PER_OCTAVE = 2.0, 1.0
MISFIT_DB, SPILL_DB = 1.0, 20.0
# An edge must improve the fit by this much, in squared standard errors, to be believed.
EDGE_COST = 4.0
OCTAVES = np.log2(np.array(EQ_HZ) / 1000)


def _speaker_covariance(levels: np.ndarray, hz: np.ndarray) -> np.ndarray:
    """The population's, eked out with a smooth one since there are few probes."""
    octaves = np.log2(hz)
    smooth = 16 * np.exp(-np.abs(octaves[:, None] - octaves) / 0.7)
    deviations = levels - levels.mean(axis=0)
    return (deviations.T @ deviations + 12 * smooth) / (len(levels) + 11)


def _whitener(covariance: np.ndarray) -> np.ndarray:
    return linalg.inv(linalg.cholesky(covariance, lower=True))


def _noise_whitener(floor_db: np.ndarray, hz: np.ndarray) -> np.ndarray:
    """Noise spectra slope and bend but seldom fall off a cliff, unless a filter made them."""
    octaves = np.log2(hz / 1000)
    apart = np.abs(octaves[:, None] - octaves) * np.sqrt(3) / 1.5
    covariance = 40**2 + 5**2 * np.outer(octaves, octaves) + 7**2 * (1 + apart) * np.exp(-apart)
    # Far down a slope lies noise that came after the filter.
    misfit_db = 2.5 + 0.3 * np.maximum(np.median(floor_db) - floor_db - 10, 0)
    misfit_db += (hz < 150) * 4
    return _whitener(covariance + np.diag(misfit_db**2))


def fit_channel(
    recipe: Recipe, exhibits: list[np.ndarray], probes: list[np.ndarray], voices: int, rate_hz: int
) -> Recipe:
    """From spectrograms. `voices` is the number of speakers that the exhibits average over."""
    hz, points = np.maximum(bin_hz(rate_hz), 10), points_hz(rate_hz)
    peak_db, median_db = np.mean([peaks_and_medians_db(p, rate_hz) for p in exhibits], axis=0)
    floor_db = levels_db([floor_spectrum(p) for p in exhibits], rate_hz, points).mean(axis=0)
    probe_db = np.array([peaks_and_medians_db(p, rate_hz)[0] for p in probes])
    source = 10 ** (np.interp(hz, points, probe_db.mean(axis=0)) / 10)
    source_db = at_points(source, rate_hz, points)
    depth_db = probe_db.mean(axis=0) - peak_db
    depth_db -= np.median(depth_db[(points > 400) & (points < 2600)])
    whiten = _whitener(
        _speaker_covariance(probe_db, points) * (1 / voices + 1 / len(probes))
        + np.diag((MISFIT_DB + 0.07 * np.maximum(depth_db, 0)) ** 2)
    )
    # Speech codecs spill sound into a bass that the filter before them had emptied, so a faint
    # bass says only that the filter let through no more than that.
    spill_db = np.where(points < 300, np.minimum(peak_db, peak_db.max() - SPILL_DB), -np.inf)
    deepest_db = np.where(points < 300, -SPILL_DB, -45)
    whiten_noise = _noise_whitener(floor_db - floor_db.max(), points)
    prior = PRIOR_GAIN_DB**2 * np.exp(-0.5 * (OCTAVES[:, None] - OCTAVES) ** 2) + 0.5 * np.eye(7)
    shapes = linalg.cholesky(prior + PRIOR_TILT_DB_PER_OCTAVE**2 * np.outer(OCTAVES, OCTAVES)).T
    spread = (
        np.array([np.interp(np.log(points), np.log(EQ_HZ), row) for row in np.eye(7)]).T @ shapes
    )

    def residuals(values: np.ndarray, low: bool, high: bool) -> np.ndarray:
        low_hz, low_order, high_hz, high_order = np.exp(values[:4])
        edges_db = low * slope_db(low_hz / hz, low_order) + high * slope_db(
            hz / high_hz, high_order
        )
        edges_db = at_points(source * 10 ** (edges_db / 10), rate_hz, points) - source_db
        gains_db = edges_db + values[4] + spread @ values[5:]
        model = 10 ** ((probe_db.mean(axis=0) + gains_db) / 10) + 1.5 * 10 ** (median_db / 10)
        return np.concatenate(
            [
                whiten @ (np.maximum(decibels(model), spill_db) - peak_db),
                whiten_noise @ (floor_db - floor_db.max() - np.maximum(edges_db, deepest_db)),
                values[5:],
                (values[[1, 3]] - np.log([4, 20])) / (0.5, 0.6),
            ]
        )

    high_hz = np.clip(points[depth_db < 10][-1], 2100, 0.48 * rate_hz)
    starts = [
        ((low, high), np.log([280, 4, high_hz, order]))
        for low in (False, True)
        for high, order in ((False, 16), (True, 8), (True, 48))
    ]
    bounds = (
        [*np.log([50, 1, 2000, 2]), -40, *[-6] * 7],
        [*np.log([1000, 16, rate_hz / 2, 64]), 40, *[6] * 7],
    )
    fits = []
    for edges, start in starts:
        fit = optimize.least_squares(
            residuals, [*start, *[0] * 8], bounds=bounds, args=edges, max_nfev=30, ftol=1e-3
        )
        fits.append((2 * fit.cost + EDGE_COST * sum(edges), edges, fit.x))
    _, (low, high), values = min(fits, key=lambda fit: fit[0])
    low_hz, low_order, high_hz, high_order = np.exp(values[:4])
    eq_db = shapes @ values[5:]
    eq_db = np.clip(eq_db - eq_db[2:5].mean(), -EQ_LIMIT_DB, EQ_LIMIT_DB)
    return replace(
        recipe,
        band_hz=(low * 10 * round(low_hz / 10), high * 50 * round(high_hz / 50)),
        band_orders=(round(low_order) if low else 4, round(high_order) if high else 8),
        eq_db=tuple(round(gain_db) for gain_db in eq_db),
    )


def tilt_db_per_octave(recipe: Recipe) -> float:
    """The equaliser's slope over 250 to 4,000 Hz."""
    return float(np.polyfit(OCTAVES[1:6], recipe.eq_db[1:6], 1)[0]) if recipe.eq_db else 0.0
