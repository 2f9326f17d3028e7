"""The outline of a waveform at any zoom, in which no peak is ever lost."""

from dataclasses import dataclass

import numpy as np

from analysis.audio.working_copy import PEAK_STEP, WorkingCopy
from analysis.spans import Span


@dataclass(frozen=True)
class Waveform:
    """Equal columns from `start_s` to `end_s`. Where each is one sample, `low` equals `high`."""

    start_s: float
    end_s: float
    low: list[float]
    high: list[float]


def waveform(copy: WorkingCopy, span: Span, columns: int) -> Waveform:
    first, last = copy.offsets(span)
    first = min(first, len(copy.stored) - 1)
    last = max(last, first + 1)
    if last - first >= 8 * PEAK_STEP * columns:
        low, high = copy.peaks[first // PEAK_STEP : -(-last // PEAK_STEP)].T
    else:
        low = high = copy.at(slice(first, last))
    starts = np.linspace(0, len(low), min(columns, len(low)), endpoint=False).astype(int)
    low, high = np.minimum.reduceat(low, starts), np.maximum.reduceat(high, starts)
    values = (np.round(side.astype(float), 6).tolist() for side in (low, high))
    return Waveform(first / copy.rate_hz, last / copy.rate_hz, *values)
