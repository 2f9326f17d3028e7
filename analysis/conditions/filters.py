"""The channel's frequency response, and filtering by it."""

import numpy as np
from scipy import fft

from analysis.conditions.recipe import EQ_HZ, Recipe


def slope_db(ratio: np.ndarray, order: np.ndarray | float) -> np.ndarray:
    """A Butterworth slope; `ratio` is above 1 in the stopband."""
    return -10 / np.log(10) * np.logaddexp(0, 2 * order * np.log(ratio))


def gain_db(recipe: Recipe, hz: np.ndarray) -> np.ndarray:
    hz = np.maximum(hz, 10.0)
    gains_db = np.zeros(len(hz))
    (low_hz, high_hz), (low_order, high_order) = recipe.band_hz, recipe.band_orders
    if low_hz:
        gains_db += slope_db(low_hz / hz, low_order)
    if high_hz:
        gains_db += slope_db(hz / high_hz, high_order)
    if recipe.eq_db:
        gains_db += np.interp(np.log(hz), np.log(EQ_HZ), recipe.eq_db)
    return np.maximum(gains_db, -100)


def channel_response(recipe: Recipe, rate_hz: int) -> np.ndarray:
    """Minimum phase, as analogue and telephone filters are: no delay and no pre-echo."""
    length = 2 * fft.next_fast_len(rate_hz // 8, real=True)
    cepstrum = fft.irfft(gain_db(recipe, fft.rfftfreq(length, 1 / rate_hz)) * np.log(10) / 20)
    cepstrum[1 : length // 2] *= 2
    cepstrum[length // 2 + 1 :] = 0
    return fft.irfft(np.exp(fft.rfft(cepstrum)))[: length // 2].astype(np.float32)


def convolved(samples: np.ndarray, response: np.ndarray) -> np.ndarray:
    # It takes a second to import, and a run whose population is already simulated never needs it.
    from scipy.signal import oaconvolve

    return oaconvolve(samples, response)
