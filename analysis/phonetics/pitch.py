"""Fundamental frequency, with the speaker's range found in two passes.

Boersma's (1993) autocorrelation method and path finder, taken on the magnitude spectrum rather
than the power, so that neither a strong first formant nor a missing fundamental decides the
octave. The second pass prefers the range that the first pass's quartiles imply (Hirst, 2011).
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy import fft

from analysis.audio.sound import resample
from analysis.phonetics.frames import inside, power_spectra
from analysis.spans import Span

RATE_HZ = 4000
STEP_S = 0.01
WINDOW_S = 0.04
LOW_VOICE_HZ, LOW_VOICE_WINDOW_S = 85, 0.06
FFT_SIZE = 320
LOWEST_HZ, HIGHEST_HZ = 50.0, 700.0
STEPS_PER_OCTAVE = 48
GRID_HZ = LOWEST_HZ * 2 ** (np.arange(-1, 184) / STEPS_PER_OCTAVE)
RINGING = int(np.searchsorted(GRID_HZ, 330))
CANDIDATES = 5
VOICING_THRESHOLD = 0.3
OCTAVE_COST = 0.06
OCTAVE_JUMP_COST = 0.8
VOICING_CHANGE_COST = 0.35
OUT_OF_RANGE_COST = 0.8
QUIET_COST_PER_DB = 0.025


@dataclass(frozen=True)
class PitchTrack:
    """One frame every 10 ms. `f0_hz` is 0 where unvoiced; `level_db` has an arbitrary zero."""

    f0_hz: np.ndarray
    level_db: np.ndarray
    floor_hz: float
    ceiling_hz: float
    window_s: float

    @property
    def times_s(self) -> np.ndarray:
        return np.arange(len(self.f0_hz)) * STEP_S

    @property
    def voiced(self) -> np.ndarray:
        return self.f0_hz > 0

    @property
    def voiced_hz(self) -> np.ndarray:
        return self.f0_hz[self.voiced]

    def within(self, spans: Iterable[Span]) -> "PitchTrack":
        """The same track, unvoiced outside `spans`."""
        return replace(self, f0_hz=np.where(inside(self.times_s, spans), self.f0_hz, 0))


def track_pitch(
    samples: np.ndarray,
    rate_hz: int,
    *,
    floor_hz: float | None = None,
    ceiling_hz: float | None = None,
) -> PitchTrack:
    """A limit that is given is strict; one that is found only makes frames beyond it costly."""
    low_hz, high_hz = floor_hz or LOWEST_HZ, ceiling_hz or HIGHEST_HZ
    samples = resample(samples, rate_hz, RATE_HZ)
    if not len(samples):
        return PitchTrack(np.zeros(0), np.zeros(0), low_hz, high_hz, WINDOW_S)
    times_s = np.arange(0, len(samples), round(STEP_S * RATE_HZ)) / RATE_HZ
    for window_s in (WINDOW_S, LOW_VOICE_WINDOW_S):
        spectra = power_spectra(samples, RATE_HZ, times_s, _window(window_s), FFT_SIZE)
        blocks = (_candidates(power, window_s) for power in spectra)
        hz, strength, level_db = (np.concatenate(part) for part in zip(*blocks, strict=True))
        strength[(hz < low_hz) | (hz > high_hz)] = -10
        f0_hz = _best_path(hz, strength, level_db)
        if f0_hz.any() and np.percentile(f0_hz[f0_hz > 0], 25) > LOW_VOICE_HZ:
            break
    if np.count_nonzero(f0_hz) >= 5:
        lower, upper = np.percentile(f0_hz[f0_hz > 0], [25, 75])
        low_hz = floor_hz or max(LOWEST_HZ, 0.72 * lower)
        high_hz = ceiling_hz or min(HIGHEST_HZ, 1.6 * upper)
        octaves_out = np.maximum(np.log2(low_hz / hz), np.log2(hz / high_hz)).clip(0)
        f0_hz = _best_path(hz, strength - OUT_OF_RANGE_COST * octaves_out, level_db)
    return PitchTrack(f0_hz, level_db, float(low_hz), float(high_hz), window_s)


@cache
def _window(window_s: float) -> np.ndarray:
    return np.hanning(round(window_s * RATE_HZ) + 2)[1:-1].astype(np.float32)


@cache
def _kernel(window_s: float) -> tuple[np.ndarray, np.ndarray]:
    """A weight a bin, and the matrix from a spectrum to its autocorrelation at each period."""
    bins_hz = fft.rfftfreq(FFT_SIZE, 1 / RATE_HZ)
    weight = bins_hz**4 / (bins_hz**4 + 60**4) / (1 + (bins_hz / 1000) ** 2)
    cosines = np.cos(2 * np.pi * bins_hz[:, None] / GRID_HZ)
    window = np.abs(fft.rfft(_window(window_s), FFT_SIZE))
    window[0] /= 2
    # Undoing all of the window's taper would turn noise at long periods into low voices.
    taper = np.maximum(window @ cosines / window.sum(), 0.35)
    return weight.astype(np.float32), (cosines / taper).astype(np.float32)


def _candidates(power: np.ndarray, window_s: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Frequencies and strengths `[frames, CANDIDATES]`, and each frame's level."""
    weight, cosines = _kernel(window_s)
    magnitude = np.sqrt(power) * weight
    correlation = magnitude @ cosines / (magnitude.sum(axis=1, keepdims=True) + 1e-20)
    inner = correlation[:, 1:-1]
    is_peak = (inner > correlation[:, :-2]) & (inner >= correlation[:, 2:])
    bonus = (OCTAVE_COST * np.log2(GRID_HZ[1:-1] / 150)).astype(np.float32)
    height = np.minimum(inner, 1)
    # A ringing first formant looks like a high voice for one period, but has faded by the third.
    third = round(np.log2(3) * STEPS_PER_OCTAVE)
    height[:, RINGING:] = np.minimum(height[:, RINGING:], inner[:, RINGING - third : -third] + 0.1)
    peaks = np.where(is_peak, height + bonus, -1)
    best = np.argpartition(peaks, -CANDIDATES, axis=1)[:, -CANDIDATES:]
    below, at, above = (np.take_along_axis(correlation, best + k, 1) for k in range(3))
    shift = np.clip(0.5 * (below - above) / np.minimum(below - 2 * at + above, -1e-9), -0.5, 0.5)
    hz = GRID_HZ[best + 1] * 2 ** (shift / STEPS_PER_OCTAVE)
    return hz, np.take_along_axis(peaks, best, 1), 10 * np.log10(power @ weight + 1e-12)


def _best_path(hz: np.ndarray, strength: np.ndarray, level_db: np.ndarray) -> np.ndarray:
    # Frames near the noise floor are more likely a voice in the background than the speaker.
    noise_db, loud_db = np.percentile(level_db, [10, 98])
    quiet_db = max(loud_db - 22, min(noise_db + 8, loud_db - 8))
    unvoiced = VOICING_THRESHOLD + QUIET_COST_PER_DB * (quiet_db - level_db).clip(0)
    gain = np.column_stack([strength, unvoiced]).astype(np.float32)
    gain -= gain.max(axis=1, keepdims=True)
    octaves = np.log2(hz).astype(np.float32)
    step = np.full((len(hz) - 1, CANDIDATES + 1, CANDIDATES + 1), -VOICING_CHANGE_COST, np.float32)
    step[:, :-1, :-1] = -OCTAVE_JUMP_COST * np.abs(octaves[1:, :, None] - octaves[:-1, None, :])
    step[:, -1, -1] = 0
    step += gain[1:, :, None]
    total = gain[0]
    for frame in step:
        frame += total
        total = np.maximum.reduce(frame, axis=1)
    path = [int(total.argmax())]
    for came_from in step.argmax(axis=2)[::-1].tolist():
        path.append(came_from[path[-1]])
    return np.column_stack([hz, np.zeros(len(hz))])[np.arange(len(hz)), path[::-1]]
