"""Bandwidth, signal-to-noise ratio and clipping, from an array or block by block."""

from collections.abc import Sequence

import numpy as np

from analysis.audio.sound import keep
from analysis.spans import Span

FRAME_S = 0.032
SILENT_POWER = 1e-12
CLIFF_DB = 22  # no voice falls this far within a third of an octave and stays down
FLOOR_DB = 65
LEAST_PAUSE_FRAMES = 8


class Meter:
    """Gathers a long-term spectrum, a power for each frame, and the flat tops of the waveform."""

    def __init__(self, rate_hz: int) -> None:
        self.rate_hz, self.frame = rate_hz, round(FRAME_S * rate_hz)
        self._window = np.kaiser(self.frame, 10).astype(np.float32)
        self._spectrum = np.zeros(self.frame // 2 + 1)
        self._powers = [np.zeros(0, np.float32)]
        self._rest = np.zeros(0, np.float32)
        self._peaks: list[tuple[float, int]] = []
        self._samples = self._at_full_scale = 0

    def add(self, samples: np.ndarray) -> "Meter":
        joined = np.concatenate([self._rest, samples], dtype=np.float32)
        whole = len(joined) - len(joined) % self.frame
        frames, self._rest = joined[:whole].reshape(-1, self.frame), joined[whole:]
        frames = frames - frames.mean(axis=1, keepdims=True)
        self._powers.append(np.square(frames).mean(axis=1))
        self._spectrum += np.square(np.abs(np.fft.rfft(frames * self._window))).sum(axis=0)
        self._samples += len(samples)
        if len(samples):
            self._add_peaks(samples)
        return self

    def _add_peaks(self, samples: np.ndarray) -> None:
        for signed in (samples, -samples):
            tops = np.flatnonzero(signed == (peak := float(signed.max())))
            self._peaks.append((peak, len(tops) if (np.diff(tops) == 1).sum() >= 2 else 0))
            self._at_full_scale += int((signed >= 0.99).sum())

    def clipped_fraction(self) -> float:
        """Flat tops at any level, since clipped audio is often turned down; or samples at full
        scale, since a codec or a resampler ruffles flat tops."""
        highest = max((peak for peak, _ in self._peaks), default=0.0)
        if highest < 0.005:
            return 0.0  # a few steps of quantisation are flat without being clipped
        flat = sum(tops for peak, tops in self._peaks if peak >= 0.97 * highest)
        return max(flat, self._at_full_scale if highest < 2 else 0) / self._samples

    def band_edges_hz(self) -> tuple[float, float] | None:
        """Where the long-term spectrum falls away at each end; None for silence."""
        if np.concatenate(self._powers).max(initial=0) < SILENT_POWER:
            return None
        hz = np.fft.rfftfreq(self.frame, 1 / self.rate_hz)
        level = 10 * np.log10(self._spectrum + self._spectrum.max() * 1e-14)
        top = _top_of_band(level, hz)
        shoulder = np.median(level[int(0.6 * top) : int(0.85 * top) + 1])
        high = np.flatnonzero(level[: top + 1] >= shoulder - 12)[-1]
        first = min(2, high)
        low = first + np.flatnonzero(level[first:] >= level[first:].max() - 15)[0]
        return round(float(hz[min(low, high)]), -1), min(round(float(hz[high]), -1), float(hz[-1]))

    def snr_db(self, speech: Sequence[Span]) -> float | None:
        """The power of speech over that of the pauses (or, without any, of the quietest frames)."""
        powers = np.concatenate(self._powers)
        spoken = np.zeros(len(powers), bool)
        for span in speech:
            first, last = (round(time_s * self.rate_hz / self.frame) for time_s in span)
            spoken[first:last] = True
        # Muted pauses say nothing of the noise under the speech.
        live = powers > max(SILENT_POWER, powers.max(initial=0) * 1e-9)
        if not (spoken & live).any():
            return None
        pauses, quietest = powers[~spoken & live], np.percentile(powers[spoken & live], 10)
        enough = len(pauses) >= LEAST_PAUSE_FRAMES and np.median(pauses) > quietest / 1000
        noise = float(np.median(pauses) if enough else quietest)
        return round(10 * float(np.log10(max(float(powers[spoken].mean()) / noise - 1, 0.1))), 1)


def _top_of_band(level: np.ndarray, hz: np.ndarray) -> int:
    """The first cliff, above which lies only a later stage's noise, or else the spectrum's end."""
    smooth = np.median(np.lib.stride_tricks.sliding_window_view(np.pad(level, 4, "edge"), 9), 1)
    highest_above = np.maximum.accumulate(smooth[::-1])[::-1]
    end = int(np.flatnonzero(highest_above >= highest_above[0] - FLOOR_DB)[-1])
    for index in range(int(np.searchsorted(hz, 1500)), end):
        if np.median(level[int(0.7 * index) : int(0.85 * index)]) - highest_above[index] > CLIFF_DB:
            return index
    return end


def band_edges_hz(
    samples: np.ndarray, rate_hz: int, speech: Sequence[Span] | None = None
) -> tuple[float, float] | None:
    return Meter(rate_hz).add(keep(samples, rate_hz, speech) if speech else samples).band_edges_hz()


def snr_db(samples: np.ndarray, rate_hz: int, speech: Sequence[Span]) -> float | None:
    return Meter(rate_hz).add(samples).snr_db(speech)
