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
from analysis.conditions.spectra import at_points, bin_hz
from analysis.conditions.statistics import Spectra, levels_db, points_hz, typical

EQ_LIMIT_DB = 12.0
PRIOR_GAIN_DB, PRIOR_TILT_DB_PER_OCTAVE = 2.0, 1.5
MISFIT_DB = 1.0
# An edge must improve the fit by this much, in squared standard errors, to be believed.
EDGE_COST = 6.0
OCTAVES = np.log2(np.array(EQ_HZ) / 1000)


def _speaker_covariance(levels: np.ndarray, hz: np.ndarray) -> np.ndarray:
    """The population's, eked out with a smooth one since there are few probes."""
    octaves = np.log2(hz)
    smooth = 16 * np.exp(-np.abs(octaves[:, None] - octaves) / 0.7)
    deviations = levels - levels.mean(axis=0)
    return (deviations.T @ deviations + 12 * smooth) / (len(levels) + 11)


def fit_channel(
    recipe: Recipe, exhibits: list[Spectra], probes: list[Spectra], voices: int, rate_hz: int
) -> Recipe:
    """`voices` is the number of speakers whom the exhibits can be taken to average over."""
    hz, points = np.maximum(bin_hz(rate_hz), 10), points_hz(rate_hz)
    observed_db = levels_db([e.speech for e in exhibits], rate_hz, points).mean(axis=0)
    floor = typical([e.floor for e in exhibits])
    probe_db = levels_db([p.speech for p in probes], rate_hz, points)
    source = typical([p.speech for p in probes])
    # Averaging before and after the bins are pooled differ where harmonics are resolved.
    bias_db = probe_db.mean(axis=0) - at_points(source, rate_hz, points)
    source = source * 10 ** (np.interp(hz, points, bias_db) / 10)
    covariance = _speaker_covariance(probe_db, points) * (1 / voices + 1 / len(probes))
    # Far down a slope, the filter's true shape is anyone's guess.
    depth_db = probe_db.mean(axis=0) - observed_db
    covariance += np.diag((MISFIT_DB + 0.05 * np.maximum(depth_db - np.median(depth_db), 0)) ** 2)
    whiten = linalg.inv(linalg.cholesky(covariance, lower=True))
    prior = PRIOR_GAIN_DB**2 * np.exp(-0.5 * (OCTAVES[:, None] - OCTAVES) ** 2) + 0.5 * np.eye(7)
    shapes = linalg.cholesky(prior + PRIOR_TILT_DB_PER_OCTAVE**2 * np.outer(OCTAVES, OCTAVES)).T
    spread = np.array([np.interp(np.log(hz), np.log(EQ_HZ), row) for row in np.eye(7)]).T @ shapes

    def residuals(values: np.ndarray, low: bool, high: bool) -> np.ndarray:
        low_hz, low_order, high_hz, high_order = np.exp(values[:4])
        gains_db = values[4] + spread @ values[5:]
        gains_db += low * slope_db(low_hz / hz, low_order)
        gains_db += high * slope_db(hz / high_hz, high_order)
        model_db = at_points(source * 10 ** (gains_db / 10) + floor, rate_hz, points)
        orders = (values[[1, 3]] - np.log([4, 10])) / 0.8
        return np.concatenate([whiten @ (model_db - observed_db), values[5:], orders])

    passed = points[depth_db < np.median(depth_db[(points > 400) & (points < 2600)]) + 10]
    start = np.log([np.clip(passed[0], 70, 900), 4, np.clip(passed[-1], 2100, 0.48 * rate_hz), 10])
    bounds = (
        [*np.log([50, 1, 2000, 2]), -40, *[-6] * 7],
        [*np.log([1000, 16, max(2200, rate_hz / 2), 64]), 40, *[6] * 7],
    )
    fits = {
        edges: optimize.least_squares(
            residuals, [*start, *[0] * 8], bounds=bounds, args=edges, max_nfev=25, ftol=1e-3
        )
        for edges in ((False, False), (True, False), (False, True), (True, True))
    }
    low, high = min(fits, key=lambda edges: 2 * fits[edges].cost + EDGE_COST * sum(edges))
    values = fits[low, high].x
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
