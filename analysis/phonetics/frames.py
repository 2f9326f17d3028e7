"""Short-time power spectra at chosen moments, a block at a time so that memory stays flat."""

from collections.abc import Iterator

import numpy as np
import soxr
from scipy import fft

BLOCK_FRAMES = 1000


def at_rate(samples: np.ndarray, rate_hz: float, new_rate_hz: float) -> np.ndarray:
    samples = np.asarray(samples, np.float32)
    if rate_hz == new_rate_hz or not len(samples):
        return samples
    return soxr.resample(samples, rate_hz, new_rate_hz)


def power_spectra(
    samples: np.ndarray, rate_hz: float, times_s: np.ndarray, window: np.ndarray, size: int
) -> Iterator[np.ndarray]:
    """Blocks `[frames, bins]` of windows centred on `times_s`, silent past the ends."""
    width = len(window)
    padded = np.pad(samples, (width // 2, width))
    frames = np.lib.stride_tricks.sliding_window_view(padded, width)
    starts = np.clip(np.rint(times_s * rate_hz).astype(int), 0, len(frames) - 1)
    for first in range(0, len(starts), BLOCK_FRAMES):
        block = frames[starts[first : first + BLOCK_FRAMES]]
        block -= block.mean(axis=1, keepdims=True)
        block *= window
        yield np.abs(fft.rfft(block, size)) ** 2


def runs(mask: np.ndarray) -> np.ndarray:
    """`[runs, 2]`: the first index of each run of True, and the index after its last."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
