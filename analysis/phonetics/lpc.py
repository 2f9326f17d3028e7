"""Selective linear prediction (Makhoul, 1975): one spectrum serves any band and any order."""

from functools import cache

import numpy as np

from analysis.features.cepstra import levinson


@cache
def _cosines(bins: int, order: int) -> np.ndarray:
    cosines = np.cos(np.pi * np.outer(np.linspace(0, 1, bins), np.arange(order + 1)))
    cosines[[0, -1]] /= 2
    return cosines


def resonances(power: np.ndarray, order: int, top_hz: float) -> tuple[np.ndarray, np.ndarray]:
    """Frequencies in rising order and their bandwidths, `[frames, order // 2]`, NaN past the last.

    The bins of `power` run from 0 to `top_hz`.
    """
    companion = np.tile(np.eye(order, k=-1), (len(power), 1, 1))
    lags = (power @ _cosines(power.shape[1], order)).T
    lags[0] += 1e-7 * lags[0] + 1e-30
    companion[:, 0] = levinson(lags).T
    poles = np.linalg.eigvals(companion)
    hz_per_radian = top_hz / np.pi
    hz = np.angle(poles) * hz_per_radian
    hz[(hz < 50) | (hz > top_hz - 50)] = np.nan
    widths_hz = np.where(np.isnan(hz), np.nan, -2 * np.log(np.abs(poles) + 1e-9) * hz_per_radian)
    rising = np.argsort(hz, axis=1)[:, : order // 2]
    return np.take_along_axis(hz, rising, 1), np.take_along_axis(widths_hz, rising, 1)
