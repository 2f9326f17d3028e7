"""Short-time power spectra at chosen moments, a block at a time so that memory stays flat."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy import fft

from analysis.spans import Span, merge

BLOCK_FRAMES = 1000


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


def inside(times_s: np.ndarray, spans: Iterable[Span]) -> np.ndarray:
    return np.searchsorted(np.ravel(merge(spans)), times_s, side="right") % 2 == 1
