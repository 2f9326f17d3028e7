"""Populations of planted vectors, to test the statistics with no audio."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from analysis.cache import digest
from analysis.comparison.crossvalidation import cross_validate
from analysis.comparison.design import Reference, lay_out
from analysis.comparison.excerpts import Excerpt, Treatment
from analysis.comparison.ladder import FULL_BAND_HZ
from analysis.comparison.preparation import Prepared, Store
from analysis.sources import Source
from analysis.systems.backends import whitened_cosine
from analysis.systems.base import System

SIZE = 8
TREATMENT = Treatment(10, FULL_BAND_HZ, FULL_BAND_HZ)


class Planted(System):
    """Its background and its back end both depend on every recording that they are shown."""

    def __init__(self, name="voice"):
        self.name = self.title = name

    def background(self, features):
        return {"scale": np.std([each["vector"] for each in features], axis=0)}

    def vector(self, background, features):
        return np.tanh(features["vector"] / background["scale"])

    def fit(self, training):
        return whitened_cosine(training)


@dataclass(frozen=True)
class PlantedStore(Store):
    vectors: dict = field(default_factory=dict)

    def features(self, prepared, extractor):
        vector = self.vectors[prepared.key].get(extractor.name)
        return {} if vector is None or prepared.problem else {"vector": vector}


class Population:
    """The system "voice" hears the speakers through noise of `spread`; "noise" hears nothing."""

    def __init__(self, runtime, *, speakers=24, sessions=2, spread=0.6):
        self.runtime, self.spread = runtime, spread
        self.store = PlantedStore(runtime.cache, None, None)
        self.rng = np.random.default_rng(0)
        self.voices = {f"s{number}": self.rng.normal(size=SIZE) for number in range(speakers)}
        self.questioned, self.known = (
            [
                Reference(self.recording(voice), name, str(session))
                for name, voice in self.voices.items()
                for session in range(sessions)
            ]
            for _ in range(2)
        )

    def recording(self, voice, problem=""):
        vectors = {
            "voice": voice + self.spread * self.rng.normal(size=SIZE),
            "noise": self.rng.normal(size=SIZE),
        }
        key = digest([vectors["voice"].tolist(), problem])
        self.store.vectors[key] = vectors
        excerpt = Excerpt(key[:8], (Source(Path(), key, key[:8]),), (), TREATMENT)
        return Prepared(excerpt, key, 10, problem)

    def record_again(self, speaker, voice):
        for side in (self.questioned, self.known):
            for index, each in enumerate(side):
                if each.speaker == speaker:
                    side[index] = Reference(self.recording(voice), speaker, each.session)

    def validated(self, systems=("voice",), method="logistic", **options):
        design = lay_out(self.questioned, self.known, seed=0, **options)
        chosen = [Planted(name) for name in systems]
        return cross_validate(design, chosen, method, self.store, self.runtime)
