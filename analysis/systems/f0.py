"""Fundamental frequency as a system: where the voice lies, and how fast it moves."""

from typing import TYPE_CHECKING

import numpy as np

from analysis.cache import Arrays
from analysis.systems.backends import whitened_cosine
from analysis.systems.base import RATE_HZ, Scorer, Speech, System, Training

if TYPE_CHECKING:
    from analysis.phonetics.pitch import PitchTrack

MIN_VOICED_FRAMES = 20
OCTAVES = np.arange(5.8, 9.3, 1 / 6)
MOVEMENTS = np.linspace(-3.5, 3.5, 9)


def pitch_of(speech: Speech) -> "PitchTrack":
    """For `Speech.shared`. Frames outside the detected speech are unvoiced."""
    from analysis.phonetics.pitch import track_pitch

    return track_pitch(speech.samples, RATE_HZ).within(speech.spans)


class F0(System):
    name = "f0"
    version = 2
    title = "Fundamental frequency"
    description = (
        "The pitch of the voice: how much of the time it spends at each height, and how quickly it "
        "rises and falls."
    )

    def extract(self, speech: Speech) -> Arrays:
        pitch = speech.shared(pitch_of)
        octaves = np.log2(np.where(pitch.voiced, pitch.f0_hz, np.nan))
        changes = octaves[3:] - octaves[:-3]
        changes = changes[np.isfinite(changes)]
        if len(changes) < MIN_VOICED_FRAMES:
            return {}
        height = _root_density(octaves[pitch.voiced], OCTAVES, 0.1)
        movement = _root_density(np.arcsinh(changes / 0.015), MOVEMENTS, 0.6)
        return {"vector": np.r_[height, movement].astype(np.float32)}

    def fit(self, training: Training) -> Scorer:
        return whitened_cosine(training, shrinkage=0.4)


def _root_density(values: np.ndarray, grid: np.ndarray, width: float) -> np.ndarray:
    """Distances between square roots are Hellinger's, which stray octave errors barely move."""
    density = np.exp(-0.5 * ((values[:, None] - grid) / width) ** 2).sum(axis=0)
    return np.sqrt(density / density.sum())
