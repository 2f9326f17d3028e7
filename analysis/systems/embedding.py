"""The neural speaker embedding, with a back end adapted to the population and both conditions."""

from analysis.cache import Arrays
from analysis.features.embedding import embed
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
    needs_model = True

    def extract(self, speech: Speech) -> Arrays:
        assert speech.speaker_model
        return {"vector": embed(speech.net, RATE_HZ, speech.speaker_model)}

    def fit(self, training: Training) -> Scorer:
        return whitened_cosine(training)
