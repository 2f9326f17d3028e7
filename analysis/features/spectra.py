"""Short-time frames, their power spectra and mel filters."""

from functools import cache

import numpy as np

FRAMES_PER_S = 100


def frames(samples: np.ndarray, rate_hz: int, length_s: float) -> np.ndarray:
    """A view of shape (frames, samples), one every 10 ms; empty when the sound is too short."""
    length = round(length_s * rate_hz)
    if len(samples) < length:
        return np.empty((0, length), samples.dtype)
    return np.lib.stride_tricks.sliding_window_view(samples, length)[:: rate_hz // FRAMES_PER_S]


def power_spectra(windowed: np.ndarray, fft_size: int) -> np.ndarray:
    from scipy.fft import rfft

    spectra = rfft(windowed, fft_size)
    return spectra.real**2 + spectra.imag**2


def mel(hz: np.ndarray | float) -> np.ndarray:
    return 1127 * np.log1p(np.asarray(hz) / 700)


@cache
def mel_filters(
    count: int, fft_size: int, rate_hz: int, low_hz: float, high_hz: float
) -> np.ndarray:
    """Triangles on the mel scale, as Kaldi draws them, of shape (FFT bins, filters)."""
    edges, step = np.linspace(mel(low_hz), mel(high_hz), count + 2, retstep=True)
    bins = mel(np.fft.rfftfreq(fft_size, 1 / rate_hz))
    return np.maximum(0, 1 - np.abs(bins[:, None] - edges[1:-1]) / step).astype(np.float32)


def band_pass(samples: np.ndarray, rate_hz: int, band_hz: tuple[float, float]) -> np.ndarray:
    """A channel of that band: a gentle low edge, and nothing a little above the high edge."""
    from scipy import fft

    size = fft.next_fast_len(len(samples) + rate_hz // 10, real=True)
    hz = fft.rfftfreq(size, 1 / rate_hz).astype(np.float32)
    low, high = (hz / band_hz[0]) ** 4, hz / band_hz[1]
    gain = low / np.sqrt(1 + low**2) * np.clip((1.12 - high) / 0.12, 0, 1) ** 2
    return fft.irfft(fft.rfft(samples, size) * gain, size)[: len(samples)]
