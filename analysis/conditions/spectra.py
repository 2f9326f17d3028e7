"""Short-time and long-term spectra on one grid, the same at every sampling rate."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import fft
from scipy.ndimage import uniform_filter1d

FRAME_S = 0.032
HOP_S = FRAME_S / 2
TINY = 1e-14


def decibels(power: np.ndarray | float) -> np.ndarray:
    return 10 * np.log10(np.maximum(power, TINY))


def frame_length(rate_hz: int) -> int:
    return 2 * round(HOP_S * rate_hz)


def bin_hz(rate_hz: int) -> np.ndarray:
    return fft.rfftfreq(frame_length(rate_hz), 1 / rate_hz)


@cache
def _window(length: int) -> np.ndarray:
    window = np.hanning(length + 1)[:-1]
    return (window * np.sqrt(2 / length / np.sum(window**2))).astype(np.float32)


def spectrogram(samples: np.ndarray, rate_hz: int) -> np.ndarray:
    """Power, [frame, bin]; a frame's bins add up to its mean square."""
    length = frame_length(rate_hz)
    if len(samples) < length:
        samples = np.pad(samples, (0, length - len(samples)))
    frames = sliding_window_view(samples, length)[:: length // 2]
    return np.abs(fft.rfft(frames * _window(length))) ** 2


def smoothed(values: np.ndarray, frames: int) -> np.ndarray:
    return uniform_filter1d(values, frames, axis=0, mode="nearest")


def floor_spectrum(power: np.ndarray, *, with_silence: bool = False) -> np.ndarray:
    """The mean spectrum of the quietest tenth of the time.

    Frames are ranked by their mean level in decibels, in which every frequency has a say, so
    that a fricative does not pass for a pause beneath low-pitched noise. An exhibit's digital
    silence is editing or packet loss and not the noise beneath the speech, so it is left out.
    """
    sounding = power if with_silence else power[power.sum(axis=1) > 1e-11]
    if not len(sounding):
        return np.zeros(power.shape[1])
    level_db = smoothed(decibels(sounding[:, 3:124:2]).mean(axis=1), 5)
    return sounding[level_db <= np.quantile(level_db, 0.1)].mean(axis=0, dtype=float)


def speech_spectrum(power: np.ndarray) -> np.ndarray:
    """The mean spectrum, noise included, over the time within 16 dB of the loud syllables."""
    level = smoothed(power.sum(axis=1), 13)
    return power[level >= np.quantile(level, 0.95) / 40].mean(axis=0, dtype=float)


@cache
def _triangles(rate_hz: int, points_hz: tuple[float, ...]) -> np.ndarray:
    hz = bin_hz(rate_hz)
    inside = [point for point in points_hz if point < hz[-1]]
    weights = np.array([np.interp(hz, inside, row) for row in np.eye(len(inside))])
    weights /= weights.sum(axis=1, keepdims=True)
    return weights[np.minimum(np.arange(len(points_hz)), len(inside) - 1)]


def at_points(spectrum: np.ndarray, rate_hz: int, points_hz: Iterable[float]) -> np.ndarray:
    """Mean density around each point in dB; points past the top bin repeat the last one below."""
    return decibels(_triangles(rate_hz, tuple(points_hz)) @ spectrum)
