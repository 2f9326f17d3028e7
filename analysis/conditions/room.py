"""Impulse responses after Polack's model: a direct sound, then exponentially decaying noise."""

import numpy as np
from scipy import fft

from analysis.conditions.recipe import Room

DECAY_HZ = np.array([500, 1400, 4000, 8000])


def reverberation(room: Room, rate_hz: int, rng: np.random.Generator) -> np.ndarray:
    """All that follows the direct sound, with unit energy around 500 Hz."""
    length = fft.next_fast_len(int(rate_hz * (0.02 + room.rt60_s)), real=True)
    time_s = np.arange(length) / rate_hz
    # Reflections arrive singly at first, and ever more densely.
    density = np.clip((time_s / rng.uniform(0.03, 0.08)) ** 2, 0.01, 1)
    arrivals = (rng.random(length) < density) * (time_s > rng.uniform(0.002, 0.008))
    noise = rng.standard_normal(length) * arrivals / np.sqrt(density)
    rt60s_s = room.rt60_s * room.treble_ratio ** (np.log(DECAY_HZ / 500) / np.log(8))
    decays = noise * 10 ** (-3 * time_s / rt60s_s[:, None])
    hz = fft.rfftfreq(length, 1 / rate_hz)
    shares = np.array([np.interp(hz, DECAY_HZ, row) for row in np.eye(len(DECAY_HZ))])
    tail = fft.irfft((fft.rfft(decays) * shares).sum(axis=0), length)
    return (tail / np.linalg.norm(decays[0])).astype(np.float32)


def impulse_response(room: Room, rate_hz: int, rng: np.random.Generator) -> np.ndarray:
    response = reverberation(room, rate_hz, rng) * np.float32(10 ** (-room.drr_db / 20))
    response[0] += 1
    return response


def from_direct_sound(measured: np.ndarray, rate_hz: int) -> tuple[np.ndarray, int]:
    """A measured response without its time of flight, and the index of its direct sound."""
    direct = int(np.argmax(np.abs(measured) >= 0.5 * np.abs(measured).max()))
    start = max(0, direct - rate_hz // 200)
    return measured[start:], direct - start
