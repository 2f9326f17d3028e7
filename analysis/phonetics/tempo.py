"""Tempo and pauses from the sound alone, by syllable nuclei (after de Jong and Wempe, 2009)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d, uniform_filter1d
from scipy.signal import find_peaks

from analysis.audio.sound import resample
from analysis.phonetics.frames import inside, power_spectra, runs
from analysis.phonetics.pitch import STEP_S, PitchTrack
from analysis.phonetics.results import Values
from analysis.phonetics.rhythm import npvi, phrases
from analysis.spans import Span, total_s

RATE_HZ = 8000
BAND_EDGES_HZ = np.array([300, 600, 1000, 1500, 2200, 3400])
MIN_INTERVALS = 8
MIN_DIP_DB = 1.8
USUAL_AGILITY = 0.62
NAMES = ("articulation_rate_per_s", "speaking_rate_per_s", "syllable_npvi", "voiced_percent")


@dataclass(frozen=True)
class Timing:
    """`phrases` are the runs of speech between pauses, and `intervals_s` lie between the nuclei
    of each. `pauses_s` never span a cut, where time is missing."""

    phrases: list[Span]
    pauses_s: list[float]
    intervals_s: list[np.ndarray]
    voiced_s: float
    agility: float

    @property
    def elapsed_s(self) -> float:
        return total_s(self.phrases) + sum(self.pauses_s)

    @property
    def tempo(self) -> Values:
        intervals_s = np.sort(np.concatenate([np.zeros(0), *self.intervals_s]))
        if len(intervals_s) < MIN_INTERVALS:
            return dict.fromkeys(NAMES)
        # A count would miss the syllables that fast speech runs together. Those make the longest
        # intervals, which are left out; the factor allows for the long syllables that go too.
        # Perfectly regular syllables, as in a drill, need no such allowance.
        allowance = 0.87 * np.clip(self.agility / USUAL_AGILITY, 0.75, 1.3) ** 0.45
        irregularity = min(1.0, intervals_s.std() / intervals_s.mean() / 0.3)
        rate = allowance**irregularity / intervals_s[: round(0.8 * len(intervals_s))].mean()
        talking_s = total_s(self.phrases)
        values = (
            rate,
            rate * talking_s / self.elapsed_s,
            npvi(self.intervals_s),
            100 * self.voiced_s / talking_s,
        )
        return dict(zip(NAMES, values, strict=True))

    @property
    def pauses(self) -> Values:
        if self.elapsed_s < 3:
            return dict.fromkeys(("rate_per_min", "mean_s", "median_s"))
        return {
            "rate_per_min": 60 * len(self.pauses_s) / self.elapsed_s,
            "mean_s": float(np.mean(self.pauses_s)) if self.pauses_s else None,
            "median_s": float(np.median(self.pauses_s)) if self.pauses_s else None,
        }


def timing(
    samples: np.ndarray,
    rate_hz: int,
    pitch: PitchTrack,
    speech: Sequence[Span],
    stretches: Sequence[Span],
) -> Timing:
    """`stretches` are the pieces that `samples` were joined from."""
    detected = inside(pitch.times_s, speech)
    if not detected.any():
        return Timing([], [], [], 0.0, USUAL_AGILITY)
    power = _band_powers(samples, rate_hz, pitch.times_s)
    level_db = 10 * np.log10(power.sum(axis=1))
    loud_db, quiet_db = np.percentile(level_db[detected], 95), np.percentile(level_db, 5)
    sounding = detected & (level_db > max(loud_db - 38, min(quiet_db + 4, loud_db - 15)))
    sounds = [Span(a, b) for a, b in (runs(sounding) * STEP_S).tolist()]
    found, pauses_s = phrases(sounds, stretches)

    # Adding amplitudes rather than powers lets the weaker, higher formants mark a vowel too.
    sonority_db = 20 * np.log10(np.sqrt(power).sum(axis=1))
    sonority_db += 6 * uniform_filter1d(pitch.voiced.astype(float), 3)
    sonority_db = gaussian_filter1d(sonority_db, 1.25)
    least_db = np.percentile(sonority_db[detected], 90) - 28
    peaks, _ = find_peaks(sonority_db, height=least_db, prominence=MIN_DIP_DB, distance=6)
    nuclei_s = peaks[uniform_filter1d(pitch.voiced.astype(float), 5)[peaks] > 0.3] * STEP_S
    bounds = np.searchsorted(nuclei_s, np.reshape(found, (-1, 2)))
    intervals_s = [np.diff(nuclei_s[first:last]) for first, last in bounds]
    talking = inside(pitch.times_s, found)
    voiced_s = STEP_S * float((pitch.voiced & talking).sum())
    return Timing(found, pauses_s, intervals_s, voiced_s, _agility(power, talking))


def _agility(power: np.ndarray, talking: np.ndarray) -> float:
    """How far the spectrum's shape moves in 40 ms, as a share of how far it moves in 250 ms.

    It rises with the tempo even where no dip parts two syllables (Morgan and Fosler-Lussier, 1998,
    likewise combine a count of peaks with a spectral measure).
    """
    if np.count_nonzero(talking[25:] & talking[:-25]) < 25:
        return USUAL_AGILITY
    shape = np.log(power + 0.003 * np.percentile(power[talking], 90, axis=0))
    shape -= shape.mean(axis=1, keepdims=True)
    near, far = (np.abs(shape[n:] - shape[:-n])[talking[n:] & talking[:-n]].mean() for n in (4, 25))
    return float(near / (far + 1e-9))


def _band_powers(samples: np.ndarray, rate_hz: int, times_s: np.ndarray) -> np.ndarray:
    window = np.hamming(200).astype(np.float32)
    edges = np.ceil(BAND_EDGES_HZ * 256 / RATE_HZ).astype(int)
    spectra = power_spectra(resample(samples, rate_hz, RATE_HZ), RATE_HZ, times_s, window, 256)
    return np.vstack([np.add.reduceat(block, edges, axis=1)[:, :-1] for block in spectra]) + 1e-12
