"""Mel-frequency and linear-prediction cepstra.

Davis and Mermelstein (1980); Atal (1974); Lim (1979).
"""

import numpy as np

from analysis.features.spectra import frames, mel_filters, power_spectra

PRE_EMPHASIS = 0.97
POWER_FLOOR = 1e-12
ROOT = 0.15


def spectrogram(samples: np.ndarray, rate_hz: int, *, frame_s: float = 0.02) -> np.ndarray:
    """Power spectra of pre-emphasised Hamming frames every 10 ms, of shape (frames, bins)."""
    emphasised = np.append(samples[:1], samples[1:] - PRE_EMPHASIS * samples[:-1])
    framed = frames(emphasised.astype(np.float32), rate_hz, frame_s)
    length = framed.shape[1]
    window = np.hamming(length).astype(np.float32)
    return power_spectra(framed * window, 1 << (length - 1).bit_length())


def mfcc(
    power: np.ndarray,
    rate_hz: int,
    *,
    count: int = 16,
    filters: int = 26,
    band_hz: tuple[float, float] = (300, 3400),
) -> np.ndarray:
    """Coefficients 1 to `count` of each frame of a `spectrogram`; the level, c0, is left out."""
    from scipy.fft import dct

    bank = mel_filters(filters, 2 * (power.shape[1] - 1), rate_hz, *band_hz)
    return dct(np.log(power @ bank + POWER_FLOOR), norm="ortho")[:, 1 : count + 1]


def root_mfcc(
    power: np.ndarray, rate_hz: int, *, count: int, filters: int, band_hz: tuple[float, float]
) -> np.ndarray:
    """Coefficients 0 to `count`, with a root in place of the logarithm, so that the valleys,
    which noise fills, count for less. Each filter's mean is divided out, and the channel with it.
    """
    from scipy.fft import dct

    bank = mel_filters(filters, 2 * (power.shape[1] - 1), rate_hz, *band_hz)
    energies = power @ bank
    energies /= energies.mean(0) + POWER_FLOOR
    return dct(energies**ROOT / ROOT, norm="ortho")[:, : count + 1]


def lpcc(
    power: np.ndarray,
    rate_hz: int,
    *,
    count: int = 16,
    order: int = 14,
    band_hz: tuple[float, float] = (300, 3400),
) -> np.ndarray:
    """Cepstra 1 to `count` of an all-pole model of each frame of a `spectrogram`.

    The model is fitted to the band alone (Makhoul, 1975), so no pole is spent on a filter's edge.
    """
    hz = np.linspace(0, rate_hz / 2, power.shape[1])
    inside = power[:, (hz >= band_hz[0]) & (hz <= band_hz[1])].astype(float) + POWER_FLOOR
    angles = np.pi * (np.arange(inside.shape[1]) + 0.5) / inside.shape[1]
    lags = np.cos(np.outer(np.arange(order + 1), angles)) @ inside.T
    predictor = np.zeros((max(count, order), len(power)))
    predictor[:order] = levinson(lags)
    cepstra = np.zeros((count, len(power)))
    for n in range(count):
        weights = np.arange(1, n + 1) / (n + 1)
        cepstra[n] = predictor[n] + weights @ (cepstra[:n] * predictor[:n][::-1])
    return cepstra.T.astype(np.float32)


def levinson(lags: np.ndarray) -> np.ndarray:
    """Predictor coefficients (order, frames) from autocorrelations (order + 1, frames)."""
    predictor = np.zeros_like(lags[1:])
    error = lags[0] * (1 + 1e-9)
    for n in range(len(predictor)):
        reflection = (lags[n + 1] - (predictor[:n] * lags[n:0:-1]).sum(0)) / error
        predictor[:n] -= reflection * predictor[:n][::-1]
        predictor[n] = reflection
        error = error * (1 - reflection**2)
    return predictor


def deltas(cepstra: np.ndarray, *, reach: int = 2) -> np.ndarray:
    """Each coefficient's regression slope over `reach` frames either side."""
    offsets = np.arange(-reach, reach + 1, dtype=np.float32)
    padded = np.pad(cepstra, ((reach, reach), (0, 0)), mode="edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, len(offsets), axis=0)
    return windows @ (offsets / (offsets @ offsets))
