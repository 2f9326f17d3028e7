"""Recognising the same audio in another file, even when cut, coded again or made noisy.

Two takes of the same words share a rhythm but not a waveform, and two speakers over one noise bed
share some of a waveform but not a rhythm. The same audio shares both.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

LOW_HZ, WIDTH_HZ = 300, 640
ANALYSIS_HZ = 4000
LONGEST_S = 300
LEVEL_FRAME = WIDTH_HZ // 10
LEAST_CORRELATION = 0.6
LEAST_DEVIATIONS = 6.5


def fingerprint(samples: np.ndarray, rate_hz: int) -> np.ndarray:
    """A band that every channel passes, as `WIDTH_HZ` complex samples a second.

    Its harmonics are flattened, so that two voices at one pitch cannot line up by chance.
    """
    import soxr
    from scipy import fft
    from scipy.ndimage import uniform_filter1d

    low = soxr.resample(samples[: LONGEST_S * rate_hz], rate_hz, ANALYSIS_HZ, "LQ")
    seconds = np.pad(low, (0, -len(low) % ANALYSIS_HZ)).reshape(-1, ANALYSIS_HZ)
    spectra = fft.rfft(seconds)[:, LOW_HZ : LOW_HZ + WIDTH_HZ]
    levels = np.abs(spectra).mean(1, keepdims=True)
    flat = levels / (levels.max(initial=0) + 1e-12) * spectra
    return fft.ifft(flat / (uniform_filter1d(np.abs(spectra), 9) + 1e-12)).ravel()


def same_audio(firsts: Sequence[np.ndarray], seconds: Sequence[np.ndarray]) -> np.ndarray:
    """For each pair of fingerprints (firsts, seconds), whether they hold the same audio."""
    correlations, deviations = likeness(firsts, seconds)
    return (correlations >= LEAST_CORRELATION) & (deviations >= LEAST_DEVIATIONS)


def likeness(firsts: Sequence[np.ndarray], seconds: Sequence[np.ndarray]) -> np.ndarray:
    """At each pair's best alignment: the correlation of their levels, and how many standard errors
    that of their waveforms is from none. The shape is (2, firsts, seconds)."""
    from scipy import fft

    @lru_cache(maxsize=2 * len(firsts) + 4)
    def spectrum(index: int, size: int) -> np.ndarray:
        return fft.fft(firsts[index] if index >= 0 else seconds[~index], size)

    found = np.zeros((2, len(firsts), len(seconds)))
    for column, row in np.ndindex(len(seconds), len(firsts)):
        one, other = firsts[row], seconds[column]
        size = 1 << (len(one) + len(other)).bit_length()
        # The magnitude ignores the phase shift that a filter adds.
        products = np.abs(fft.ifft(spectrum(row, size) * spectrum(~column, size).conj()))
        at = int(products.argmax())
        one, other = (one[at:], other) if at < len(one) else (one, other[size - at :])
        overlap = min(len(one), len(other))
        one, other = np.abs(one[:overlap]) ** 2, np.abs(other[:overlap]) ** 2
        if overlap >= WIDTH_HZ // 2 and one @ other:
            found[:, row, column] = (
                _rhythm(one) @ _rhythm(other),
                products[at] / np.sqrt(one @ other),
            )
    return found


def _rhythm(power: np.ndarray) -> np.ndarray:
    frames = power[: len(power) // LEVEL_FRAME * LEVEL_FRAME].reshape(-1, LEVEL_FRAME)
    levels = np.sqrt(frames.mean(1))
    levels -= levels.mean()
    return levels / (np.linalg.norm(levels) + 1e-12)
