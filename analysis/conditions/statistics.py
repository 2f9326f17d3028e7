"""Statistics of a recording that depend much on its conditions and little on its speaker."""

from dataclasses import dataclass

import numpy as np

from analysis.conditions.spectra import (
    at_points,
    bin_hz,
    decibels,
    floor_spectrum,
    smoothed,
    speech_spectrum,
)

BAND_EDGES_HZ = (280, 600, 1100, 2000, 3400, 7000)
LAGS = (1, 2, 4, 8, 16)
SHORTEST_FRAMES = 3 * LAGS[-1]
POINTS_HZ = np.array([60, 90, 125, 160, 200, 250, 315, 400, 500, 630, 800, *range(1000, 7800, 250)])


def points_hz(rate_hz: int) -> np.ndarray:
    return POINTS_HZ[0.47 * rate_hz > POINTS_HZ]


def band_levels_db(power: np.ndarray, rate_hz: int) -> np.ndarray:
    """[band, frame], each band relative to its own loud syllables, so that no filter shows."""
    starts = np.searchsorted(bin_hz(rate_hz), [hz for hz in BAND_EDGES_HZ if hz < rate_hz / 2])
    if len(power) < SHORTEST_FRAMES:
        power = np.resize(power, (SHORTEST_FRAMES, power.shape[1]))
    levels_db = decibels(np.add.reduceat(power, starts, axis=1)[:, :-1].T)
    return np.maximum(levels_db - quantiles(levels_db, (0.95,)), -70)


def quantiles(rows: np.ndarray, shares: tuple[float, ...]) -> np.ndarray:
    """[row, share]. Several times as fast as NumPy's, which matters in hundreds of trials."""
    return np.sort(rows)[:, (np.array(shares) * (rows.shape[1] - 1)).astype(int)]


def changes_db(levels_db: np.ndarray, lag: int) -> np.ndarray:
    return levels_db[:, lag:] - levels_db[:, :-lag]


def dynamics(power: np.ndarray, rate_hz: int) -> np.ndarray:
    """How deep the valleys are, how fast sound rises and dies away, and how rough it is.

    Noise fills valleys from below and slows rises and falls alike; a room slows only the falls,
    and makes each frequency's level flicker while the speech is still loud.
    """
    levels_db = band_levels_db(power, rate_hz)
    smooth_db = smoothed(levels_db.T, 3).T
    parts = [quantiles(smooth_db, (0.02, 0.08, 0.2, 0.4, 0.7))]
    parts += [quantiles(changes_db(levels_db, lag), (0.02, 0.12, 0.88, 0.98)) for lag in LAGS]
    # Ranked by the other bands and by neighbouring frames, lest the choice itself look steady.
    overall_db = smoothed(levels_db.mean(axis=0), 9)
    order = np.argsort(overall_db[1:-2])
    tenth = len(order) // 10
    bends_db = np.abs(changes_db(changes_db(levels_db, 1), 1))
    steps_db = np.abs(changes_db(levels_db, 3))
    fine = np.abs(np.diff(np.log(power[:, 9:105] + np.float32(1e-14)), axis=0))
    fine = np.resize(fine.reshape(len(fine), 4, -1).mean(axis=2), (len(overall_db), 4)).T
    for frames in (order[:tenth], order[tenth : 3 * tenth], order[6 * tenth :]):
        parts += [values[:, frames].mean(axis=1) for values in (bends_db, steps_db)]
    parts.append(10 * quantiles(fine, (0.05, 0.25)))
    return np.concatenate([part.ravel() for part in parts])


@dataclass(frozen=True)
class Spectra:
    """Power in each bin, as shares of the whole speech power, which is `level_db`."""

    speech: np.ndarray
    floor: np.ndarray
    level_db: float

    @classmethod
    def of(cls, power: np.ndarray) -> "Spectra":
        speech = speech_spectrum(power)
        total = speech.sum() + 1e-20
        return cls(speech / total, floor_spectrum(power) / total, float(decibels(total)))

    @property
    def snr_db(self) -> float:
        return float(decibels(max(1 - self.floor.sum(), 0.1)) - decibels(self.floor.sum()))


def peaks_and_medians_db(power: np.ndarray, rate_hz: int) -> np.ndarray:
    """[2, point]. A band's peaks stand clear of noise that would swamp its mean."""
    points = points_hz(rate_hz)
    levels = at_points(
        smoothed(power, 3).T / (speech_spectrum(power).sum() + 1e-20), rate_hz, points
    )
    return quantiles(levels, (0.98, 0.4)).T


def levels_db(spectra: list[np.ndarray], rate_hz: int, hz: np.ndarray) -> np.ndarray:
    """[recording, point]."""
    return at_points(np.array(spectra).T, rate_hz, hz).T
