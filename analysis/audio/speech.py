"""Where a recording holds speech: the Silero model, steadied for casework audio.

Alone, the model depends on the level and the sample rate, and in telephone noise it can settle
into hearing nothing for many seconds. So it hears only the band that every recording has, with
quiet talkers raised, and starts afresh every few seconds. Where it passes over much that is
loud, it is asked again about other renderings of the same audio.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view

from analysis.audio import silero
from analysis.audio.sound import keep, resample
from analysis.spans import Span, merge

__all__ = ["VERSION", "SpeechDetector", "detect_speech", "keep"]

VERSION = 3  # for cache keys
RATE_HZ = 8000
FRAME = 256
FRAME_S = FRAME / RATE_HZ
# In frames:
CHUNK = 1000  # level and noise are judged over this much at a time
RESTART = 125
LEAD_IN = 12
BRIDGE = 41  # the gain holds through pauses shorter than this
NEARBY = 189

LOUD_RMS = 0.1
SILENT_RMS = 2e-5  # below one step of 16-bit audio
SURE = 0.5
PAD_S = 0.03
GAP_S = 0.15
SHORTEST_S = 0.15


class SpeechDetector:
    """Takes blocks of any size, and gives the same stretches however the audio was divided."""

    def __init__(self, rate_hz: int) -> None:
        self._rate_hz, self._samples = rate_hz, 0
        self._resampler = soxr.ResampleStream(rate_hz, RATE_HZ, 1)
        self._waiting = np.zeros(0, np.float32)
        self._lead_in = 0
        self._judged = [np.zeros((2, 0))]

    def add(self, samples: np.ndarray) -> "SpeechDetector":
        self._samples += len(samples)
        self._take(self._resampler.resample_chunk(np.ascontiguousarray(samples, np.float32)))
        return self

    def finish(self) -> list[Span]:
        self._take(self._resampler.resample_chunk(np.zeros(0, np.float32), last=True))
        if len(self._waiting) >= FRAME:
            self._judge(len(self._waiting) // FRAME)
        probability, excess_db = np.concatenate(self._judged, axis=1)
        return _stretches(probability, excess_db, self._samples / self._rate_hz)

    def _take(self, narrow: np.ndarray) -> None:
        self._waiting = np.concatenate([self._waiting, narrow])
        while len(self._waiting) >= 1.5 * CHUNK * FRAME:  # so that the last chunk is never short
            self._judge(self._lead_in + CHUNK)

    def _judge(self, frames: int) -> None:
        self._judged.append(_evidence(self._waiting[: frames * FRAME])[:, self._lead_in :])
        self._waiting, self._lead_in = self._waiting[(frames - LEAD_IN) * FRAME :], LEAD_IN


def detect_speech(samples: np.ndarray, rate_hz: int) -> list[Span]:
    """Sorted, disjoint stretches; none in silence, tones or noise."""
    return SpeechDetector(rate_hz).add(samples).finish()


def _around(values: np.ndarray, width: int) -> np.ndarray:
    return sliding_window_view(np.pad(values, width // 2, "edge"), width)


def _evidence(narrow: np.ndarray) -> np.ndarray:
    """For each frame, the probability of speech and the level above the noise in decibels."""
    narrow = narrow - narrow.mean()
    rms = narrow.reshape(-1, FRAME).std(axis=1)
    if rms.max() < SILENT_RMS:
        return np.zeros((2, len(rms)))
    live = rms > rms.max() * 1e-4
    noise, loud = np.percentile(rms[live], [10, 95])
    excess_db = 10 * np.log10(_around(rms**2, 3).mean(axis=1) / noise**2 + 1e-9)
    envelope = _around(_around(rms, BRIDGE).max(axis=1), BRIDGE).min(axis=1)
    envelope = np.minimum(np.maximum(envelope, max(5 * noise, loud / 40)), loud)
    gain = LOUD_RMS / np.exp(_around(np.log(envelope), 5).mean(axis=1))
    centres = (np.arange(len(rms)) + 0.5) * FRAME
    levelled = narrow * np.interp(np.arange(len(narrow)), centres, gain)
    wide = resample(levelled, RATE_HZ, silero.RATE_HZ).reshape(-1, silero.FRAME)
    probability = np.zeros(len(rms))
    for start in range(0, len(rms), RESTART):
        part, lead_in = slice(start, start + RESTART), min(start, LEAD_IN)
        if live[part].any():
            heard = wide[start - lead_in : part.stop].ravel()
            probability[part] = _listen(heard, lead_in, excess_db[part] > 4)
    return np.stack([probability * live, excess_db])


def _listen(wide: np.ndarray, lead_in: int, is_loud: np.ndarray) -> np.ndarray:
    probability = np.zeros(len(is_loud))
    for rendering in _renderings(wide):
        probability = np.maximum(probability, silero.speech_probability(rendering)[lead_in:])
        if (is_loud & (probability < SURE)).sum() <= max(4, 0.25 * is_loud.sum()):
            break
        if _is_tonal(wide.reshape(-1, silero.FRAME)[lead_in:][is_loud]):
            break  # asked often enough, the model would take dialling for speech
    return probability


def _is_tonal(frames: np.ndarray) -> bool:
    """Whether a few narrow lines hold nearly all the power, even with the treble raised."""
    power = np.abs(np.fft.rfft(np.diff(frames) * np.hanning(silero.FRAME - 1))) ** 2
    spectrum = np.sort(power, axis=1)
    return bool(spectrum[:, -10:].sum() > 0.95 * spectrum.sum())


def _renderings(wide: np.ndarray) -> Iterator[np.ndarray]:
    """The model mistrusts an empty upper band, and the lack of bass in a telephone's."""
    hiss = _hiss()[: len(wide)]
    yield wide + hiss
    bassy = np.convolve(wide, 0.9 ** np.arange(32, dtype=np.float32))[: len(wide)]
    yield bassy * (wide.std() / (bassy.std() + 1e-9)) + 2 * hiss
    yield (wide.reshape(-1, 2) * (1.15, 0.85)).ravel()  # a faint mirror image in the upper band


@cache
def _hiss() -> np.ndarray:
    count = (RESTART + LEAD_IN) * silero.FRAME
    return np.random.default_rng(0).standard_normal(count, np.float32) * 0.015 * LOUD_RMS


def _stretches(probability: np.ndarray, excess_db: np.ndarray, duration_s: float) -> list[Span]:
    """The louder a frame, the less it takes to join a run; but the model must be sure nearby."""
    if not len(probability):
        return []
    needed = np.interp(excess_db, [0, 3, 7], [SURE, 0.35, 0.12])
    edges = np.flatnonzero(np.diff(np.r_[False, probability >= needed, False])).reshape(-1, 2)
    sure = probability >= SURE
    likely = (probability >= 0.25) & (excess_db > 7) & (_around(sure, NEARBY).sum(axis=1) >= 3)
    runs = [
        Span(first * FRAME_S - PAD_S, last * FRAME_S + PAD_S)
        for first, last in edges.tolist()
        if sure[first:last].sum() >= 2 or likely[first:last].sum() >= 4
    ]
    return [
        Span(round(max(0.0, run.start_s), 3), min(duration_s, round(run.end_s, 3)))
        for run in merge(runs, gap_s=GAP_S)
        if run.duration_s >= SHORTEST_S
    ]
