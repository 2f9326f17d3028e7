"""Sounds whose right answers are known."""

import numpy as np
from scipy import signal

RATE_HZ = 16000
MAN_HZ = (500, 1500, 2500, 3500, 4500, 5500, 6500)


def vowel(f0_hz=120, formants_hz=MAN_HZ, seconds=0.5):
    times_s = np.arange(round(seconds * RATE_HZ)) / RATE_HZ
    harmonics = np.arange(1, int(7800 / f0_hz))
    samples = (np.cos(2 * np.pi * f0_hz * harmonics * times_s[:, None]) / harmonics).sum(axis=1)
    for hz in formants_hz:
        pole = np.exp((-np.pi * (50 + hz / 30) + 2j * np.pi * hz) / RATE_HZ)
        samples = signal.lfilter([1], [1, -2 * pole.real, abs(pole) ** 2], samples)
    return (0.1 * samples / samples.std()).astype(np.float32)


def telephone(samples):
    band = signal.butter(10, (300, 3400), "bandpass", fs=RATE_HZ, output="sos")
    return signal.sosfilt(band, samples).astype(np.float32)


def syllables(per_s, count):
    one = vowel(seconds=1 / per_s)
    return np.tile(one * np.hanning(len(one)), count).astype(np.float32)


def hush(seconds):
    return np.random.default_rng(0).normal(0, 1e-4, round(seconds * RATE_HZ)).astype(np.float32)
