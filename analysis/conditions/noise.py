"""Noise of any length: made from a spectrum, or pieced together from recorded stretches."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft
from scipy.ndimage import gaussian_filter1d

from analysis.conditions.recipe import NOISE_HZ, Noise
from analysis.conditions.spectra import bin_hz, decibels, frame_length

FADE_S = 0.02
BABBLE_HZ, BABBLE_FRAMES = 16000, 1500
STEADY_SHARE = 0.01
# The range of each formant, and its bandwidth at the top of that range, in Hz.
FORMANTS = ((280, 750, 130), (900, 2300, 170), (2300, 3100, 220), (3300, 4300, 300))


def density(spectrum_db: Sequence[float], rate_hz: int) -> np.ndarray:
    """A recipe's noise spectrum as each bin's share of the power."""
    hz = bin_hz(rate_hz)
    levels_db = spectrum_db if len(spectrum_db) else -10 * np.log10(NOISE_HZ)
    power = 10 ** (np.interp(hz, NOISE_HZ, levels_db) / 10)
    return power / power.sum()


def total_db(spectrum_db: np.ndarray, rate_hz: int) -> float:
    return float(decibels(np.sum(10 ** (np.interp(bin_hz(rate_hz), NOISE_HZ, spectrum_db) / 10))))


def _drift(count: int, rng: np.random.Generator) -> np.ndarray:
    """Unit-variance values that change little from one to the next."""
    return gaussian_filter1d(rng.standard_normal(count), 2, mode="wrap") * 2.66


def _talker(frames: int, rng: np.random.Generator) -> np.ndarray:
    """The short-time spectrum of nobody's voice: pulses and hiss through wandering formants."""
    size = frame_length(BABBLE_HZ)
    hop, hz = size // 2, bin_hz(BABBLE_HZ).astype(np.float32)
    ends = np.cumsum(rng.integers(3, 11, frames // 3))
    phone = np.searchsorted(ends, np.arange(frames))
    kinds = rng.choice(3, len(ends), p=(0.58, 0.17, 0.25))
    kinds[_drift(len(ends), rng) > 1.1] = 2
    vowels, hisses = kinds[phone] == 0, kinds[phone] == 1
    levels = 10 ** (rng.normal(0, 4.5, len(ends))[phone] / 20)
    knots = np.arange(0, frames + 4, 4)
    f0_hz = rng.uniform(95, 230) * np.exp(0.14 * _drift(len(knots), rng))
    cycles = np.cumsum(np.interp(np.arange((frames + 1) * hop), knots * hop, f0_hz)) / BABBLE_HZ
    pulses = (cycles % 1 - 0.5).astype(np.float32)
    voiced = fft.rfft(sliding_window_view(pulses, size)[::hop] * _window(size))
    envelope = np.ones((frames, len(hz)), np.float32)
    for low_hz, high_hz, width_hz in FORMANTS:
        centre_hz = gaussian_filter1d(rng.uniform(low_hz, high_hz, len(ends))[phone], 1.2)
        ratio = hz / centre_hz[:, None].astype(np.float32)
        envelope /= np.hypot(1 - ratio**2, ratio * width_hz / high_hz) / (1 + ratio**2)
    voiced *= envelope / np.sqrt(np.mean(np.abs(voiced * envelope) ** 2))
    hiss = rng.standard_normal((frames, 2 * len(hz)), np.float32).view(np.complex64)
    hiss *= 0.15 * np.minimum(hz / 4000, 1) ** 2
    gates = [gaussian_filter1d(levels * gate, 0.9)[:, None] for gate in (vowels, hisses)]
    return (voiced * gates[0] + hiss * gates[1]).astype(np.complex64)


@lru_cache(maxsize=8)
def _babble(talkers: int) -> np.ndarray:
    """A loop of short-time spectra with the same mean power at every frequency."""
    rng = np.random.default_rng(talkers)
    crowd = np.sum([_talker(BABBLE_FRAMES, rng) for _ in range(talkers)], axis=0)
    return crowd / np.sqrt(gaussian_filter1d(np.mean(np.abs(crowd) ** 2, axis=0), 1) / 2)


def _window(size: int) -> np.ndarray:
    """Keeps overlapping frames' power constant, and leaks less into empty bands than a sine."""
    angles = np.pi * (np.arange(size, dtype=np.float32) + 0.5) / size
    return np.sin(np.pi / 2 * np.sin(angles) ** 2)


def synthesised(
    spectrum: np.ndarray, kind: Noise, length: int, rate_hz: int, rng: np.random.Generator
) -> np.ndarray:
    """Noise of this kind, with the power in each bin that `spectrum` gives."""
    size = frame_length(rate_hz)
    hop = size // 2
    frames, bins = length // hop + 2, len(spectrum)
    flat = rng.standard_normal((frames, 2 * bins), np.float32).view(np.complex64)
    if kind.talkers:
        crowd = _babble(int(kind.talkers))[:, :bins]
        chosen = (rng.integers(BABBLE_FRAMES) + np.arange(frames)) % BABBLE_FRAMES
        flat *= np.float32(np.sqrt(STEADY_SHARE))
        flat[:, : crowd.shape[1]] += crowd[chosen]
    if kind.fluctuation_db:
        knots = np.arange(0, frames + 12, 12)
        wander_db = kind.fluctuation_db * np.interp(
            np.arange(frames), knots, _drift(len(knots), rng)
        )
        flat *= 10 ** (wander_db[:, None] / 20).astype(np.float32)
    pieces = fft.irfft(flat * (np.sqrt(spectrum) * size / 2).astype(np.float32), size)
    pieces *= _window(size)
    samples = (pieces[1:, :hop] + pieces[:-1, hop:]).ravel()[:length]
    return samples * np.float32(np.sqrt(spectrum.sum() / (np.mean(samples**2) + 1e-30)))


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
