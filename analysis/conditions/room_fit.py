"""Reverberation and noise level by analysis by synthesis.

Population excerpts are put through the exhibits' channel with rooms and noises drawn at random.
A regression from each trial's statistics back to what was drawn is then applied to the exhibits.
It learns to ignore what differs between speakers, and its answer is what must be added to this
population, whatever reverberation and noise the population has already.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg
from scipy.spatial.distance import cdist

from analysis.conditions import noise
from analysis.conditions.filters import convolved
from analysis.conditions.recipe import Noise, Room
from analysis.conditions.room import reverberation
from analysis.conditions.spectra import spectrogram, speech_spectrum
from analysis.conditions.statistics import dynamics

ROOMS, MIXES = 96, 4
# Talkers and fluctuation. A babble's roughness is taken to fall with the root of its talkers.
NOISES = ((0, 0), (0, 0), (0, 0), (0, 2), (0, 4), (16, 0), (8, 0), (8, 2), (4, 0), (2, 0))
TALKERS = (0, 16, 12, 8, 6, 4, 3, 2)
LATE_S = 0.05
# Late reverberation weaker than this cannot be told from the population's own.
DRY_DB = -24.0
RIDGE, WIDTH, LINEAR = 0.03, 4.0, 0.3


@dataclass(frozen=True)
class Acoustics:
    room: Room | None
    snr_db: float
    talkers: int
    fluctuation_db: float
    errors: dict[str, float]


def _trials(
    probes: list[np.ndarray], density: np.ndarray, apparent_snr_db: float, rate_hz: int
) -> tuple[np.ndarray, np.ndarray]:
    """Statistics, and the late level, ln RT60, treble, SNR, roughness and fluctuation drawn."""
    rng = np.random.default_rng(0)
    length = 2 * max(map(len, probes))
    kinds = [Noise(0, (), talkers, fluctuation_db) for talkers, fluctuation_db in NOISES]
    noises = [noise.synthesised(density, kind, length, rate_hz, rng) for kind in kinds]
    statistics, truths = [], []
    for index in range(ROOMS):
        dry = probes[index % len(probes)]
        room = Room(np.exp(rng.uniform(np.log(0.15), np.log(1.8))), 0, rng.uniform(0.5, 1.1))
        wet = convolved(dry, reverberation(room, rate_hz, rng))[: len(dry)]
        for _ in range(MIXES):
            drr_db = rng.uniform(-12, 14) if rng.random() < 0.75 else rng.uniform(14, 40)
            speech = dry + wet * np.float32(10 ** (-drr_db / 20))
            snr_db = apparent_snr_db + rng.uniform(-8, 6 if rng.random() < 0.6 else 20)
            level = speech_spectrum(spectrogram(speech[::2], rate_hz // 2)).sum()
            kind, start = rng.integers(len(noises)), rng.integers(length - len(dry))
            gain = np.float32(np.sqrt(level) * 10 ** (-snr_db / 20))
            mixed = speech + gain * noises[kind][start : start + len(dry)]
            statistics.append(dynamics(spectrogram(mixed, rate_hz), rate_hz))
            late_db = max(-drr_db - 60 * LATE_S / room.rt60_s, DRY_DB - 6)
            talkers, fluctuation_db = NOISES[kind]
            of_noise = [snr_db, talkers and talkers**-0.5, fluctuation_db]
            truths.append([late_db, np.log(room.rt60_s), room.treble_ratio, *of_noise])
    return np.array(statistics), np.array(truths)


class Regression:
    """Kernel ridge regression on trials made from `probes`, which are already in the channel."""

    def __init__(
        self, probes: list[np.ndarray], density: np.ndarray, apparent_snr_db: float, rate_hz: int
    ) -> None:
        statistics, self._truths = _trials(probes, density, apparent_snr_db, rate_hz)
        self._mean = statistics.mean(axis=0)
        self._scale = (statistics.std(axis=0) + 1e-3) * np.sqrt(statistics.shape[1])
        self._trials = (statistics - self._mean) / self._scale
        inverse = linalg.inv(self._kernel(statistics) + RIDGE * np.eye(len(statistics)))
        self._weights = inverse @ (self._truths - self._truths.mean(axis=0))
        # Each trial's miss when its room, and so its probe's other mixes in it, are left out.
        rooms = np.arange(len(statistics)).reshape(ROOMS, MIXES)
        blocks = inverse[rooms[:, :, None], rooms[:, None, :]]
        self._misses = np.vstack(list(np.linalg.solve(blocks, self._weights[rooms])))

    def _kernel(self, statistics: np.ndarray) -> np.ndarray:
        rows = (statistics - self._mean) / self._scale
        distances = cdist(rows, self._trials, "sqeuclidean")
        return np.exp(-distances / WIDTH) + LINEAR * rows @ self._trials.T

    def acoustics(self, observed: np.ndarray) -> Acoustics:
        """`observed` has the dynamics of each of the exhibits' excerpts."""
        truths = self._truths
        mean = truths.mean(axis=0) + np.mean(self._kernel(observed) @ self._weights, axis=0)
        estimate = np.clip(mean, truths.min(axis=0), truths.max(axis=0))
        late_db, ln_rt60, treble_ratio, snr_db, roughness, fluctuation_db = estimate.tolist()
        alike = np.argsort(np.abs(truths[:, 0] - late_db))[: len(truths) // 3]
        late_error, rt60_error, _, snr_error, *_ = np.sqrt(np.mean(self._misses[alike] ** 2, 0))
        errors, room = {"snr_db": round(float(snr_error), 1)}, None
        if late_db > DRY_DB:
            rt60_s = round(20 * np.exp(ln_rt60)) / 20
            drr_db = round(float(np.clip(-late_db - 60 * LATE_S / rt60_s, -15, 25)))
            room = Room(rt60_s, drr_db, round(treble_ratio, 1))
            errors["rt60_s"] = round(float(rt60_s * rt60_error), 2)
            errors["drr_db"] = round(float(late_error), 1)
        talkers = min(TALKERS, key=lambda count: abs((count and count**-0.5) - roughness))
        return Acoustics(room, snr_db, talkers, round(fluctuation_db), errors)
