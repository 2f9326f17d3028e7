"""Systems that need no pretrained model: GMM-UBMs on mel and linear-prediction cepstra.

A background mixture is adapted to each recording by MAP, and the adapted means are compared as
supervectors. That lets the shared back end map one condition onto the other and shrink the
directions in which a speaker varies, which frame-by-frame scoring cannot.
"""

from collections.abc import Sequence

import numpy as np

from analysis.cache import Arrays
from analysis.features.cepstra import deltas, lpcc, root_mfcc, spectrogram
from analysis.features.mixture import Mixture, fit_mixture
from analysis.systems.backends import whitened_cosine
from analysis.systems.base import RATE_HZ, Scorer, Speech, System, Training

COMPONENTS = 64
BACKGROUND_FRAMES = 40_000
ANALYSIS_HZ = 8000
# Wider than a telephone's passband: its slopes still carry some of the voice.
BAND_HZ = (100, 3800)
QUIET_SHARE = 0.15


def speech_spectra(speech: Speech) -> np.ndarray:
    import soxr

    samples = soxr.resample(speech.net, RATE_HZ, ANALYSIS_HZ)
    return spectrogram(samples / (samples.std() + 1e-9), ANALYSIS_HZ, frame_s=0.032)


class Cepstral(System):
    version = 2
    rotatable = True

    def cepstra(self, power: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def extract(self, speech: Speech) -> Arrays:
        cepstra = self.cepstra(speech.shared(speech_spectra))
        return {"frames": (cepstra - cepstra.mean(0)).astype(np.float16)}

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
        return root_mfcc(power, ANALYSIS_HZ, count=24, filters=40, band_hz=BAND_HZ)


class Dynamics(Cepstral):
    name = "dynamics"
    title = "Spectral movement GMM-UBM"
    description = (
        "The broad outline of the spectrum and how fast it changes, modelled and compared as the "
        "MFCCs are. It is too coarse to follow a high voice's harmonics, which can mislead them."
    )

    def cepstra(self, power: np.ndarray) -> np.ndarray:
        outline = root_mfcc(power, ANALYSIS_HZ, count=12, filters=24, band_hz=(60, 4000))
        return np.c_[outline, deltas(outline)]


class Lpcc(Cepstral):
    name = "lpcc"
    title = "LPCC GMM-UBM"
    description = (
        "The peaks of the spectrum, found by linear prediction, modelled and compared as the MFCCs "
        "are."
    )

    def cepstra(self, power: np.ndarray) -> np.ndarray:
        """The long-term spectrum is divided out first, so that no pole is spent on the channel."""
        from scipy.ndimage import uniform_filter1d

        # From 300 to 3,400 Hz, which every channel passes.
        levels = power[:, 10:109].sum(1)
        loud = power[levels >= np.quantile(levels, QUIET_SHARE)]
        even = loud / (uniform_filter1d(loud.mean(0), 9) + 1e-12)
        return (
            lpcc(even, ANALYSIS_HZ, count=24, order=20, band_hz=BAND_HZ) * np.arange(1, 25) ** 0.5
        )
