"""Formants by linear prediction, with the ceiling chosen for each speaker and each token.

The ceiling is the frequency below which five formants are expected, as in Praat. A wrong one
shows as a broad spurious formant or a jumpy track, so several are tried and the median of the
three narrowest and smoothest is kept (after Escudero et al., 2009, and Barreda, 2021).
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from analysis.audio.sound import resample
from analysis.phonetics.frames import power_spectra
from analysis.phonetics.lpc import resonances
from analysis.phonetics.pitch import STEP_S as PITCH_STEP_S
from analysis.phonetics.pitch import PitchTrack, track_pitch

RATE_HZ = 16000
FFT_SIZE = 512
BIN_HZ = RATE_HZ / FFT_SIZE
WINDOW_S = 0.025
STEP_S = 0.005
PRE_EMPHASIS_FROM_HZ = 50
CEILINGS_HZ = np.arange(4000.0, 7001, 300)
F4_BANDWIDTH_HZ = 4500
# A lone back vowel falls away above F2 as steeply as any filter.
NARROWEST_CHANNEL_HZ = 2500
KEPT = 3
SURVEY_RUNS, SURVEY_RUN_FRAMES = 60, 10


@dataclass(frozen=True)
class FormantTrack:
    """`hz` and `bandwidths_hz` are `[frames, 4]`, NaN where a formant was not found."""

    times_s: np.ndarray
    hz: np.ndarray
    bandwidths_hz: np.ndarray
    ceiling_hz: float

    @property
    def means_hz(self) -> tuple[float | None, ...]:
        """None for a formant that is missing from most frames."""
        found = [column[np.isfinite(column)] for column in self.hz.T]
        return tuple(float(hz.mean()) if 2 * len(hz) > len(self.hz) else None for hz in found)


def long_term_formants(
    samples: np.ndarray,
    rate_hz: int,
    *,
    bandwidth_hz: float | None = None,
    pitch: PitchTrack | None = None,
) -> FormantTrack:
    """F1 to F4 every 5 ms of the vocalic frames."""
    pitch = pitch or track_pitch(samples, rate_hz)
    times_s = (pitch.times_s[vocalic(pitch), None] + np.arange(0, PITCH_STEP_S, STEP_S)).ravel()
    return track_formants(samples, rate_hz, times_s, bandwidth_hz=bandwidth_hz)


def vocalic(pitch: PitchTrack, *, within_db: float = 6) -> np.ndarray:
    """Voiced frames near their syllable's peak, which leaves out most nasals and voiced stops."""
    if not pitch.voiced.any():
        return pitch.voiced
    nearby = np.lib.stride_tricks.sliding_window_view(np.pad(pitch.level_db, 10, "edge"), 21)
    return pitch.voiced & (pitch.level_db > nearby.max(axis=1) - within_db)


def track_formants(
    samples: np.ndarray,
    rate_hz: int,
    times_s: np.ndarray,
    *,
    bandwidth_hz: float | None = None,
    ceiling_hz: float | None = None,
) -> FormantTrack:
    """The formants of one speaker at `times_s`. The bandwidth is measured unless it is given."""
    analyser = Analyser.of(samples, rate_hz, bandwidth_hz)
    if not len(times_s):
        return FormantTrack(times_s, np.zeros((0, 4)), np.zeros((0, 4)), ceiling_hz or 0.0)
    ceilings_hz = [ceiling_hz] if ceiling_hz else analyser.rank_ceilings(times_s)[:KEPT]
    hz, widths_hz = consensus(analyser.analyse(times_s, ceilings_hz), axis=0)
    return FormantTrack(times_s, hz, widths_hz, float(np.median(ceilings_hz)))


def fixed_formants(
    samples: np.ndarray, rate_hz: int, times_s: np.ndarray, bandwidth_hz: float
) -> tuple[np.ndarray, np.ndarray]:
    """Formants and their bandwidths with one pole to each 500 Hz, whoever speaks.

    For comparing two recordings: a ceiling chosen for each would differ by chance between two
    recordings of one speaker, and move every formant with it.
    """
    top_hz = float(np.clip(1.03 * bandwidth_hz, 2000, F4_BANDWIDTH_HZ))
    order, top = round(top_hz / 500), round(top_hz / BIN_HZ)
    spectra = Analyser.of(samples, rate_hz, bandwidth_hz).spectra(times_s)
    blocks = [resonances(power[:, : top + 1], order, top * BIN_HZ) for power in spectra]
    hz, widths_hz = np.concatenate([np.zeros((2, 0, order // 2)), *blocks], axis=1)
    return hz, widths_hz


@dataclass(frozen=True)
class Analyser:
    """One recording, pre-emphasised once, to be analysed under any ceiling."""

    emphasised: np.ndarray
    bandwidth_hz: float
    window_s: float = WINDOW_S

    @classmethod
    def of(cls, samples: np.ndarray, rate_hz: int, bandwidth_hz: float | None) -> "Analyser":
        bandwidth_hz = min(bandwidth_hz or _bandwidth_hz(samples, rate_hz), rate_hz / 2)
        if bandwidth_hz < NARROWEST_CHANNEL_HZ:
            bandwidth_hz = rate_hz / 2
        samples = resample(samples, rate_hz, RATE_HZ)
        emphasised = samples.copy()
        factor = np.float32(np.exp(-2 * np.pi * PRE_EMPHASIS_FROM_HZ / RATE_HZ))
        emphasised[1:] -= factor * samples[:-1]
        return cls(emphasised, bandwidth_hz)

    def spectra(self, times_s: np.ndarray) -> Iterator[np.ndarray]:
        window = np.hamming(round(self.window_s * RATE_HZ)).astype(np.float32)
        # A longer window takes a longer transform, thinned to the usual bins.
        every = -(-len(window) // FFT_SIZE)
        blocks = power_spectra(self.emphasised, RATE_HZ, times_s, window, every * FFT_SIZE)
        return (power[:, ::every] for power in blocks)

    def analyse(self, times_s: np.ndarray, ceilings_hz: list[float]) -> np.ndarray:
        """`[ceilings, 2, frames, 4]`: frequencies, then bandwidths."""
        blocks = [
            np.array([self._formants(power, ceiling_hz) for ceiling_hz in ceilings_hz])
            for power in self.spectra(times_s)
        ]
        return np.concatenate(blocks, axis=2)

    def rank_ceilings(self, times_s: np.ndarray) -> list[float]:
        """Best first, judged on short runs of frames from all over the recording."""
        length = min(SURVEY_RUN_FRAMES, len(times_s))
        firsts = np.linspace(0, len(times_s) - length, SURVEY_RUNS).astype(int)
        survey_s = times_s[np.unique(firsts[:, None] + np.arange(length))]
        costs = track_cost(self.analyse(survey_s, CEILINGS_HZ.tolist()), survey_s)
        return CEILINGS_HZ[np.argsort(costs, kind="stable")].tolist()

    def _formants(self, power: np.ndarray, ceiling_hz: float) -> np.ndarray:
        # A narrow channel gets fewer poles over less of the spectrum, at the ceiling's density:
        # poles to spare would model the edge of the band, or split a formant in two.
        reach_hz = min(1.06 * self.bandwidth_hz, RATE_HZ / 2)
        order = int(np.clip(10 * reach_hz / max(ceiling_hz, 4900), 6, 10))
        top = round(min(ceiling_hz * order / 10, max(reach_hz, 1000)) / BIN_HZ)
        found = np.array(resonances(power[:, : top + 1], order, top * BIN_HZ))
        formants = np.full((2, len(power), 4), np.nan)
        count = min(order // 2, 4 if self.bandwidth_hz >= F4_BANDWIDTH_HZ else 3)
        formants[..., :count] = found[..., :count]
        return formants


def track_cost(tracks: np.ndarray, times_s: np.ndarray) -> np.ndarray:
    """How broad, jumpy and incomplete F1 to F3 are in `[..., 2, frames, 4]`; lower is better."""
    hz, widths_hz = tracks[..., 0, :, :3], tracks[..., 1, :, :3]
    breadth = np.log(np.nan_to_num(widths_hz, nan=1000).clip(20)).mean(axis=(-2, -1))
    jumps = np.abs(np.diff(np.log(hz), axis=-2))[..., np.diff(times_s) < 0.05, :]
    if not jumps.size:
        return breadth
    return breadth + 0.5 * np.log(np.nan_to_num(jumps, nan=0.03).mean(axis=(-2, -1)) + 1e-4)


def consensus(tracks: np.ndarray, axis: int) -> np.ndarray:
    """The median over analyses; a value is missing only where most of them miss it."""
    return np.take(np.sort(tracks, axis=axis), (tracks.shape[axis] - 1) // 2, axis=axis)


def _bandwidth_hz(samples: np.ndarray, rate_hz: int) -> float:
    from analysis.audio.quality import band_edges_hz

    edges_hz = band_edges_hz(samples, rate_hz)
    return edges_hz[1] if edges_hz else rate_hz / 2
