"""Spectral moments of fricatives and nasals (Forrest et al., 1988)."""

from collections.abc import Sequence

import numpy as np

from analysis.phonetics.frames import power_spectra
from analysis.phonetics.segments import Segment

WINDOW_S = 0.025
FFT_SIZE = 512
MIN_DURATION_S = 0.04
POSITIONS = np.array([0.35, 0.5, 0.65])
NAMES = ("centre_hz", "spread_hz", "skewness", "kurtosis")


def spectral_moments(
    samples: np.ndarray, rate_hz: int, phones: Sequence[Segment], band_hz: tuple[float, float]
) -> np.ndarray:
    """`[phones, 4]`, from the mean of three power spectra about the middle of each phone."""
    times_s = np.concatenate([p.start_s + POSITIONS * p.span.duration_s for p in phones])
    window = np.hamming(round(WINDOW_S * rate_hz)).astype(np.float32)
    power = np.vstack(list(power_spectra(samples, rate_hz, times_s, window, FFT_SIZE)))
    hz = np.fft.rfftfreq(FFT_SIZE, 1 / rate_hz)
    in_band = (hz >= band_hz[0]) & (hz <= band_hz[1])
    hz, power = hz[in_band], power[:, in_band].astype(float) + 1e-20
    weights = power.reshape(len(phones), len(POSITIONS), -1).mean(axis=1)
    weights /= weights.sum(axis=1, keepdims=True)
    centre = weights @ hz
    second, third, fourth = ((weights * (hz - centre[:, None]) ** k).sum(1) for k in (2, 3, 4))
    return np.c_[centre, np.sqrt(second), third / second**1.5, fourth / second**2 - 3]
