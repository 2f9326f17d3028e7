"""Where a recording holds speech."""

import numpy as np

from analysis.audio import silero
from analysis.audio.sound import keep, resample
from analysis.spans import Span, merge

__all__ = ["detect_speech", "keep"]


def detect_speech(samples: np.ndarray, rate_hz: int) -> list[Span]:
    if not np.any(samples):
        return []
    wide = resample(samples, rate_hz, silero.RATE_HZ)
    probability = silero.speech_probability(wide * (0.1 / (wide.std() + 1e-9)))
    edges = np.flatnonzero(np.diff(np.r_[0, probability > 0.25, 0])).reshape(-1, 2) * 0.032
    end_s = len(samples) / rate_hz
    spans = [Span(max(0.0, a - 0.05), min(end_s, b + 0.03)) for a, b in edges.tolist()]
    return merge(spans, gap_s=0.15)
