"""Long-term formants and their bandwidths in a GMM-UBM (Becker, Jessen and Grigoras, 2008)."""

from collections.abc import Sequence

import numpy as np

from analysis.cache import Arrays
from analysis.features.mixture import Mixture, fit_mixture
from analysis.systems.backends import whitened_cosine
from analysis.systems.base import RATE_HZ, Scorer, Speech, System, Training
from analysis.systems.f0 import pitch_of

COMPONENTS = 16
MIN_FRAMES = 20
BACKGROUND_FRAMES = 20_000


class LongTermFormants(System):
    name = "ltfd"
    version = 2
    title = "Long-term formants"
    description = (
        "The resonances of the vocal tract, gathered over all the vowels. A mixture model of the "
        "population is adapted to each recording, and the two adapted models are compared."
    )

    def extract(self, speech: Speech) -> Arrays:
        from analysis.phonetics.formants import fixed_formants, vocalic

        pitch = speech.shared(pitch_of)
        times_s = pitch.times_s[vocalic(pitch, within_db=12)]
        hz, widths_hz = fixed_formants(speech.samples, RATE_HZ, times_s, speech.band_hz[1])
        frames = np.log(np.c_[hz / 1000, widths_hz.clip(5) / 200])
        frames = frames[np.isfinite(frames).all(axis=1)]
        return {"frames": frames.astype(np.float16)} if len(frames) >= MIN_FRAMES else {}

    def background(self, features: Sequence[Arrays]) -> Arrays:
        frames = np.vstack([part["frames"] for part in features]).astype(np.float32)
        return fit_mixture(frames[:: 1 + len(frames) // BACKGROUND_FRAMES], COMPONENTS)._asdict()

    def vector(self, background: Arrays, features: Arrays) -> np.ndarray:
        return Mixture(**background).supervector(features["frames"].astype(np.float32))

    def fit(self, training: Training) -> Scorer:
        return whitened_cosine(training, shrinkage=0.5)
