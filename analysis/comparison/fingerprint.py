"""Recognising the same audio in another file, even when cut, coded again or made noisy.

Two takes of the same words share a rhythm but not a waveform, so the waveform is what is compared.
"""

import numpy as np

RATE_HZ = 2400
BAND_HZ = (300, 1100)
LONGEST_S = 300
SHORTEST_OVERLAP_S = 1.0
LEAST_CORRELATION = 0.2
LEAST_DEVIATIONS = 16


def fingerprint(samples: np.ndarray, rate_hz: int) -> np.ndarray:
    """The band that every channel passes, its harmonics flattened so that they cannot line up
    by chance."""
    import soxr
    from scipy import fft
    from scipy.ndimage import uniform_filter1d

    low = soxr.resample(samples[: LONGEST_S * rate_hz], rate_hz, RATE_HZ, "LQ")
    size = RATE_HZ
    blocks = np.pad(low, (0, -len(low) % size)).reshape(-1, size)
    spectra = fft.rfft(blocks)
    spectra /= uniform_filter1d(np.abs(spectra), 9) + 1e-9
    spectra[:, : BAND_HZ[0]] = spectra[:, BAND_HZ[1] :] = 0
    # Each second keeps its level, so that a noise bed shared by two recordings counts for little.
    flat = (fft.irfft(spectra) * blocks.std(1, keepdims=True)).ravel()[: len(low)]
    return np.round(127 * flat / (np.abs(flat).max(initial=0) + 1e-12)).astype(np.int8)


def likeness(first: np.ndarray, second: np.ndarray) -> tuple[float, float]:
    """At the best alignment of two fingerprints: their correlation where they overlap, and how
    many standard errors that is from none."""
    from scipy import fft

    one, other = first.astype(np.float32), second.astype(np.float32)
    shortest = round(SHORTEST_OVERLAP_S * RATE_HZ)
    if min(len(one), len(other)) < shortest:
        return 0.0, 0.0
    size = fft.next_fast_len(len(one) + len(other), real=True)
    # The analytic signal's magnitude ignores the phase shift that a filter adds.
    products = 2 * np.abs(fft.ifft(fft.rfft(one, size) * fft.rfft(other, size).conj(), size))
    lag = int(products.argmax())
    peak, lag = products[lag], lag if lag < len(one) else lag - size
    one, other = one[max(lag, 0) :], other[max(-lag, 0) :]
    overlap = min(len(one), len(other))
    if overlap < shortest:
        return 0.0, 0.0
    one, other = one[:overlap] ** 2, other[:overlap] ** 2
    correlation = peak / (np.sqrt(one.sum() * other.sum()) + 1e-9)
    return float(correlation), float(peak / (np.sqrt(one @ other) + 1e-9))


def same_audio(first: np.ndarray, second: np.ndarray) -> bool:
    correlation, deviations = likeness(first, second)
    return correlation >= LEAST_CORRELATION and deviations >= LEAST_DEVIATIONS
