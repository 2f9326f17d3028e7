"""Noise of any length: made from a spectrum, or pieced together from recorded stretches."""

from collections.abc import Sequence

import numpy as np
from scipy import fft
from scipy.ndimage import gaussian_filter

from analysis.conditions.recipe import NOISE_HZ
from analysis.conditions.spectra import bin_hz, frame_length

FADE_S = 0.02


def density(spectrum_db: Sequence[float], rate_hz: int) -> np.ndarray:
    """A recipe's noise spectrum as each bin's share of the power."""
    hz = bin_hz(rate_hz)
    levels_db = spectrum_db if len(spectrum_db) else -10 * np.log10(NOISE_HZ)
    power = 10 ** (np.interp(hz, NOISE_HZ, levels_db) / 10)
    return power / power.sum()


def _wander(frames: int, bins: int, rng: np.random.Generator) -> np.ndarray:
    """A unit-variance field that moves as a crowd does: in syllables, formants and harmonics."""
    field = np.zeros((frames, bins), np.float32)
    for share, frames_wide, bins_wide in ((0.2, 6, 200), (0.4, 3, 8), (0.4, 3, 0.7)):
        step = max(1, int(bins_wide / 2))
        coarse = rng.standard_normal((frames, bins // step + 1), np.float32)
        coarse = gaussian_filter(coarse, (frames_wide, bins_wide / step), truncate=2.5)
        field += np.sqrt(share) / coarse.std() * coarse[:, np.arange(bins) // step]
    return field


def synthesised(
    spectrum: np.ndarray, fluctuation_db: float, length: int, rate_hz: int, rng: np.random.Generator
) -> np.ndarray:
    """Noise with the power in each bin that `spectrum` gives."""
    size = frame_length(rate_hz)
    hop = size // 2
    frames, bins = length // hop + 2, len(spectrum)
    white = rng.standard_normal((frames, 2 * bins), np.float32).view(np.complex64)
    if fluctuation_db:
        gains = np.exp(_wander(frames, bins, rng) * np.float32(fluctuation_db * np.log(10) / 20))
        white *= gains / np.sqrt(np.mean(gains**2))
    pieces = fft.irfft(white * (np.sqrt(spectrum) * size / 2).astype(np.float32), size)
    # This window keeps the power constant, and leaks less into empty bands than a sine does.
    pieces *= np.sin(np.pi / 2 * np.sin(np.pi * (np.arange(size) + 0.5) / size) ** 2)
    return (pieces[1:, :hop] + pieces[:-1, hop:]).ravel()[:length]


def pieced(
    stretches: Sequence[np.ndarray], length: int, rate_hz: int, rng: np.random.Generator
) -> np.ndarray:
    """Random parts of the stretches, cross-faded, so that no two results repeat each other."""
    fade = min(int(FADE_S * rate_hz), min(map(len, stretches)) // 4)
    rise = np.sin(np.pi / 2 * (np.arange(fade) + 0.5) / fade)
    lengths = np.array([len(stretch) for stretch in stretches])
    noise = np.zeros(length + fade + lengths.max(), np.float32)
    position = 0
    while position < length + fade:
        stretch = stretches[rng.choice(len(stretches), p=lengths / lengths.sum())]
        size = int(len(stretch) * rng.uniform(0.6, 1))
        start = rng.integers(len(stretch) - size + 1)
        piece = stretch[start : start + size] * np.float32(rng.choice((-1, 1)))
        piece[:fade] *= rise
        piece[size - fade :] *= rise[::-1]
        noise[position : position + size] += piece
        position += size - fade
    return noise[fade : fade + length]
