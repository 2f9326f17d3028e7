"""One channel of samples in memory."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import soxr

from analysis.spans import Span


@dataclass(frozen=True, eq=False)
class Sound:
    """`samples` are float32 with full scale at 1. `damage` says what was wrong with the file."""

    samples: np.ndarray
    rate_hz: int
    damage: tuple[str, ...] = ()

    @property
    def duration_s(self) -> float:
        return len(self.samples) / self.rate_hz


def resample(samples: np.ndarray, from_hz: int, to_hz: int) -> np.ndarray:
    samples = np.asarray(samples, np.float32)
    return samples if from_hz == to_hz else soxr.resample(samples, from_hz, to_hz)


def keep(samples: np.ndarray, rate_hz: int, spans: Iterable[Span]) -> np.ndarray:
    """The samples within the spans, joined."""
    parts = [samples[max(0, round(a * rate_hz)) : max(0, round(b * rate_hz))] for a, b in spans]
    return np.concatenate([samples[:0], *parts])
