"""Reverberation and noise level by analysis by synthesis.

Population excerpts are put through the exhibits' channel with rooms and noises drawn at random.
A regression from each trial's statistics back to what was drawn is then applied to the exhibits.
It learns to ignore what differs between speakers, and its answer is what must be added to this
population, whatever reverberation and noise the population has already.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, signal
from scipy.spatial.distance import cdist

from analysis.conditions import noise
from analysis.conditions.recipe import Noise, Room
from analysis.conditions.room import reverberation
from analysis.conditions.spectra import spectrogram, speech_spectrum
from analysis.conditions.statistics import dynamics

ROOMS, MIXES = 96, 4
# Talkers and fluctuation. A babble's roughness is taken to fall with the root of its talkers.
NOISES = ((0, 0), (0, 0), (0, 0), (0, 2), (0, 4), (16, 0), (8, 0), (8, 2), (4, 0), (2, 0))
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
        wet = signal.oaconvolve(dry, reverberation(room, rate_hz, rng))[: len(dry)]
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


def _regress(
    statistics: np.ndarray, truths: np.ndarray, observed: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Kernel ridge regression: predictions for `observed`, and each trial's left-out error."""
    mean, scale = statistics.mean(axis=0), statistics.std(axis=0) + 1e-3
    scale = scale * np.sqrt(len(scale))
    trials = (statistics - mean) / scale

    def kernel(rows: np.ndarray) -> np.ndarray:
        return np.exp(-cdist(rows, trials, "sqeuclidean") / WIDTH) + LINEAR * rows @ trials.T

    inverse = linalg.inv(kernel(trials) + RIDGE * np.eye(len(trials)))
    weights = inverse @ (truths - truths.mean(axis=0))
    predicted = truths.mean(axis=0) + kernel((observed - mean) / scale) @ weights
    return predicted, weights / np.diag(inverse)[:, None]


def fit_acoustics(
    observed: np.ndarray,
    probes: list[np.ndarray],
    density: np.ndarray,
    apparent_snr_db: float,
    rate_hz: int,
) -> Acoustics:
    """`observed` has the dynamics of each excerpt, and `probes` are already in the channel."""
    statistics, truths = _trials(probes, density, apparent_snr_db, rate_hz)
    predicted, misses = _regress(statistics, truths, observed)
    estimate = np.clip(predicted.mean(axis=0), truths.min(axis=0), truths.max(axis=0))
    late_db, ln_rt60, treble_ratio, snr_db, roughness, fluctuation_db = estimate.tolist()
    alike = np.argsort(np.abs(truths[:, 0] - late_db))[: len(truths) // 3]
    late_error, rt60_error, _, snr_error, *_ = np.sqrt(np.mean(misses[alike] ** 2, axis=0)).tolist()
    errors, room = {"snr_db": round(snr_error, 1)}, None
    if late_db > DRY_DB:
        rt60_s = round(20 * np.exp(ln_rt60)) / 20
        drr_db = round(float(np.clip(-late_db - 60 * LATE_S / rt60_s, -15, 25)))
        room = Room(rt60_s, drr_db, round(treble_ratio, 1))
        errors |= {"rt60_s": round(rt60_s * rt60_error, 2), "drr_db": round(late_error, 1)}
    talkers = min((0, 16, 12, 8, 6, 4, 3, 2), key=lambda n: abs((n and n**-0.5) - roughness))
    return Acoustics(room, snr_db, talkers, round(fluctuation_db), errors)
