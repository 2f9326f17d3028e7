"""Marks that codecs leave in decoded samples, by which a plain WAV file gives away its past.

Speech codecs work in frames of a fixed length, so some property of their output repeats at
exactly that period, which nothing in a voice does. Transform codecs set many coefficients to
zero, and the zeros reappear when the same transform is taken at the same offset.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft

# The alias-reduction coefficients of MPEG audio layer III (ISO/IEC 11172-3, table B.9).
BUTTERFLIES = np.array([-0.6, -0.535, -0.33, -0.185, -0.095, -0.041, -0.0142, -0.0037])


def companding_law(samples: np.ndarray) -> str | None:
    """G.711 has 256 levels, crowded near zero, and only its µ-law has zero among them."""
    levels = np.unique(samples)
    if not 48 <= len(levels) <= 257:
        return None
    steps = np.diff(levels)
    if np.quantile(steps, 0.8) < 3 * np.quantile(steps, 0.1):
        return None
    zeros, least = np.sum(samples == 0), np.sum(samples == levels[levels > 0].min(initial=np.inf))
    return "mulaw" if zeros > least / 8 else "alaw"


def residual(samples: np.ndarray) -> np.ndarray:
    """The excitation of 8 kHz speech: what tenth-order linear prediction leaves."""
    frames = sliding_window_view(np.pad(np.convolve(samples, [1, -0.7])[:-1], 88), 256)[::80]
    lags = fft.irfft(np.abs(fft.rfft(frames * np.hamming(256), 512)) ** 2)[:, :11]
    lags[:, 0] = lags[:, 0] * 1.0001 + 1e-12
    toeplitz = np.abs(np.arange(10)[:, None] - np.arange(10))
    predictors = np.linalg.solve(lags[:, toeplitz], lags[:, 1:, None])[..., 0]
    past = sliding_window_view(frames[:, 78:168], 11, axis=1)
    return (past[..., 10] - np.einsum("fnk,fk->fn", past[..., 9::-1], predictors)).ravel()


def periodicity(values: np.ndarray, period: int, harmonic: int = 1) -> float:
    """Power at exactly this period over that nearby; exponential with mean 1 by chance."""
    cycles = len(values) // period
    power = np.abs(fft.rfft(values[: cycles * period] - values.mean())) ** 2
    line = cycles * harmonic
    return float(np.log(2) * power[line] / (np.median(power[line - 25 : line + 25]) + 1e-20))


def _running(values: np.ndarray, width: int) -> np.ndarray:
    sums = np.cumsum(values)
    return sums[width:] - sums[:-width]


def pulse_grid(excitation: np.ndarray, subframe: int, spacing: int) -> float:
    """Evidence that each subframe has pulses only on every `spacing`-th sample."""
    energy = excitation**2
    turning = energy * np.exp(2j * np.pi * np.arange(len(energy)) / spacing)
    on_grid = np.abs(_running(turning, subframe)) / (_running(energy, subframe) + 1e-12)
    return periodicity(on_grid, subframe)


def gain_steps(excitation: np.ndarray) -> float:
    """Evidence that the excitation's gain jumps every 5 ms."""
    level = np.log(_running(excitation**2, 20) + 1e-12)
    return periodicity(np.abs(level[20:] - level[:-20]), 40)


def envelope_steps(samples: np.ndarray) -> float:
    """Evidence that the spectrum of 8 kHz speech jumps every 20 ms."""
    frames = sliding_window_view(samples, 128)[::8] * np.hanning(128).astype(np.float32)
    levels = np.log(np.abs(fft.rfft(frames))[:, 5:53] + 1e-5)
    return periodicity(np.abs(levels[8:] - levels[:-8]).mean(axis=1), 20)


def _mdct(frames: np.ndarray) -> np.ndarray:
    a, b, c, d = np.split(frames, 4, axis=-1)
    return fft.dct(np.concatenate([-c[..., ::-1] - d, a - b[..., ::-1]], axis=-1), 4)


def _dip(levels: np.ndarray) -> tuple[float, float]:
    """How far one offset's mean log magnitude is below its neighbours', in spreads and nepers."""
    dips = (np.roll(levels, 3) + np.roll(levels, -3)) / 2 - levels
    return float(dips.max() / (1.48 * np.median(np.abs(dips)) + 1e-9)), float(dips.max())


def _zeros(samples: np.ndarray, window: np.ndarray, share: float) -> tuple[float, float]:
    """Over the lowest `share` of the spectrum."""
    hop = len(window) // 2
    frames = sliding_window_view(samples[: 6 * 1024 + len(window) - 1], len(window))
    lines = _mdct(frames * window.astype(np.float32))[:, hop // 64 : int(hop * share)]
    return _dip(np.log(np.abs(lines) + 1e-6).mean(axis=1).reshape(-1, hop).mean(axis=0))


def aac_zeros(samples: np.ndarray, share: float) -> tuple[float, float]:
    """With either of AAC's long windows."""
    rising = np.cumsum(np.kaiser(1025, 4 * np.pi))
    kaiser_bessel = np.sqrt(np.r_[rising[:-1], rising[-2::-1]] / rising[-1])
    windows = (kaiser_bessel, _sine(2048))
    return max(_zeros(samples, window, share) for window in windows)


def wma_zeros(samples: np.ndarray, share: float) -> tuple[float, float]:
    """With the block that WMA uses up to 16 kHz. At 22 kHz it passes for AAC."""
    return _zeros(samples, _sine(1024), share)


def mp3_zeros(samples: np.ndarray, share: float) -> tuple[float, float]:
    """Through layer III's hybrid filter bank, with a close stand-in for its prototype filter."""
    taps = np.arange(512)
    prototype = 0.01778 * np.sinc(0.01778 * (taps - 256)) * np.r_[0, np.kaiser(511, 10.5)]
    bank = prototype * np.cos((2 * np.arange(32)[:, None] + 1) * (taps - 16) * np.pi / 64)
    granules = 12
    history = sliding_window_view(samples[: (granules + 2) * 576 + 511], 512)[:, ::-1]
    subbands = (np.ascontiguousarray(history) @ bank.T.astype(np.float32)).reshape(-1, 32, 32)
    blocks = sliding_window_view(subbands, 36, axis=0)[: granules * 18] * _sine(36)
    blocks[:, :, 1::2, 1::2] *= -1
    lines = _mdct(blocks)
    below, above = lines[..., :-1, :9:-1].copy(), lines[..., 1:, :8].copy()
    lines[..., :-1, :9:-1] = (below + BUTTERFLIES * above) / np.hypot(1, BUTTERFLIES)
    lines[..., 1:, :8] = (above - BUTTERFLIES * below) / np.hypot(1, BUTTERFLIES)
    levels = np.log(np.abs(lines[:, :, 1 : max(3, int(32 * share))]) + 1e-7)
    return _dip(levels.reshape(granules, 576, -1).mean(axis=(0, 2)))


def _sine(length: int) -> np.ndarray:
    return np.sin(np.pi * (np.arange(length) + 0.5) / length).astype(np.float32)
