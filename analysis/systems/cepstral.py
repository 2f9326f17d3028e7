"""Systems that need no pretrained model: GMM-UBMs on mel and linear-prediction cepstra.

A background mixture is adapted to each recording by MAP, and the adapted means are compared as
supervectors. That lets the shared back end map one condition onto the other and shrink the
directions in which a speaker varies, which frame-by-frame scoring cannot.
"""

from collections.abc import Sequence

import numpy as np

from analysis.cache import Arrays
from analysis.features.cepstra import deltas, lpcc, mfcc, spectrogram
from analysis.features.mixture import Mixture, fit_mixture
from analysis.systems.backends import whitened_cosine
from analysis.systems.base import RATE_HZ, Scorer, Speech, System, Training

COMPONENTS = 64
BACKGROUND_FRAMES = 40_000
ANALYSIS_HZ = 8000


def speech_spectra(speech: Speech) -> np.ndarray:
    import soxr

    return spectrogram(soxr.resample(speech.net, RATE_HZ, ANALYSIS_HZ), ANALYSIS_HZ, frame_s=0.032)


class Cepstral(System):
    rotatable = True

    def cepstra(self, power: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def extract(self, speech: Speech) -> Arrays:
        cepstra = self.cepstra(speech.shared(speech_spectra))
        frames = np.c_[cepstra - cepstra.mean(0), deltas(cepstra)]
        return {"frames": frames.astype(np.float16)}

    def background(self, features: Sequence[Arrays]) -> Arrays:
        frames = np.vstack([each["frames"] for each in features]).astype(np.float32)
        return fit_mixture(frames[:: 1 + len(frames) // BACKGROUND_FRAMES], COMPONENTS)._asdict()

    def vector(self, background: Arrays, features: Arrays) -> np.ndarray:
        return Mixture(**background).supervector(features["frames"].astype(np.float32))

    def fit(self, training: Training) -> Scorer:
        return whitened_cosine(training)


class Mfcc(Cepstral):
    name = "mfcc"
    title = "MFCC GMM-UBM"
    description = (
        "The shape of the spectrum, a hundred times a second, on a scale like the ear's. A mixture "
        "model of the population is adapted to each recording, and the adapted models are compared."
    )

    def cepstra(self, power: np.ndarray) -> np.ndarray:
        return mfcc(power, ANALYSIS_HZ, count=24, filters=40, band_hz=(100, 3800))


class Lpcc(Cepstral):
    name = "lpcc"
    title = "LPCC GMM-UBM"
    description = (
        "The peaks of the spectrum, found by linear prediction, modelled and compared as the MFCCs "
        "are."
    )

    def cepstra(self, power: np.ndarray) -> np.ndarray:
        return lpcc(power, ANALYSIS_HZ, count=20, order=18, band_hz=(100, 3800))
