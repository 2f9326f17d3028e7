"""The neural speaker embedding, with a back end adapted to the population and both conditions."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from analysis.cache import Arrays
from analysis.features.embedding import embed
from analysis.features.spectra import band_pass
from analysis.systems.backends import whitened_cosine
from analysis.systems.base import RATE_HZ, Scorer, Speech, System, Training


class Embedding(System):
    name = "embedding"
    title = "Neural speaker embedding"
    description = (
        "A pretrained neural network turns each recording into a vector. Two vectors are compared "
        "by their angle, after allowing for both conditions and for how the population's speakers "
        "vary from one occasion to another."
    )
    version = 3
    needs_model = True

    def extract(self, speech: Speech) -> Arrays:
        """The side with the wider band is also heard through the other's. Its own band holds
        more of the voice, and the shared one is what the other side sounds like."""
        assert speech.speaker_model
        views = [speech.net]
        if speech.own_band_hz[1] > speech.band_hz[1]:
            views.append(band_pass(speech.net, RATE_HZ, speech.band_hz))
        work = partial(embed, rate_hz=RATE_HZ, folder=speech.speaker_model, kept=speech.cache)
        with ThreadPoolExecutor(speech.cores) as pool:
            return {"views": np.array(list(pool.map(work, views)))}

    def vector(self, background: Arrays, features: Arrays) -> np.ndarray:
        return features["views"].mean(0)

    def fit(self, training: Training) -> Scorer:
        return whitened_cosine(training, total=0.4)
