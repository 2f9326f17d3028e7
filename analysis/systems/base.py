"""The interface of a comparison system. Calibration, validation and caching are written once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np

from analysis.cache import Arrays, FeatureCache
from analysis.sources import Source
from analysis.spans import Span, merge

RATE_HZ = 16000
MARGIN_S = 0.3
Measure = TypeVar("Measure")

Scorer = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Questioned vectors (q, d) and known vectors (k, d) to scores (q, k): higher is more alike."""


@dataclass(frozen=True)
class Speech:
    """One speaker's audio, in its side's condition and cut to its duration.

    `samples` are at `RATE_HZ`, pauses included, and `spans` are the speech in them. `band_hz` is
    the band that both sides of the comparison have, and `own_band_hz` this side's. `source.spans`
    say where in the file the samples came from. `cores` may be used on this recording alone.
    """

    samples: np.ndarray
    spans: tuple[Span, ...]
    band_hz: tuple[float, float]
    own_band_hz: tuple[float, float]
    source: Source
    speaker_model: Path | None = None
    cache: FeatureCache | None = None
    cores: int = 1

    @cached_property
    def net(self) -> np.ndarray:
        """The speech joined, with a margin for the weak sounds that noise hides from a detector."""
        wide = merge(Span(max(a - MARGIN_S, 0), b + MARGIN_S) for a, b in self.spans)
        return np.concatenate(
            [self.samples[round(a * RATE_HZ) : round(b * RATE_HZ)] for a, b in wide]
        )

    def shared(self, measure: Callable[["Speech"], Measure]) -> Measure:
        """`measure(self)`, computed once for all the systems that ask for it."""
        done = self.__dict__.setdefault("_measures", {})
        if measure not in done:
            done[measure] = measure(self)
        return done[measure]


@dataclass(frozen=True)
class Training:
    """The vectors (n, d) that a system may learn from, each one's speaker as a number from 0,
    and whether it is in the questioned condition."""

    vectors: np.ndarray
    speakers: np.ndarray
    questioned: np.ndarray


class Extractor:
    """Raise `version` whenever a method's result changes, since results are cached under it."""

    name: str
    version = 1
    needs_model = False
    needs_labels = False

    def extract(self, speech: Speech) -> Arrays:
        """What one recording gives by itself; empty if it has too little to measure."""
        raise NotImplementedError


class System(Extractor):
    """Features from audio, a vector from features, and a scorer fitted on a population.

    `rotatable` says that scores depend only on the vectors' lengths and angles, which lets
    validation work in fewer dimensions.
    """

    title: str
    description: str
    default = True
    rotatable = False

    def background(self, features: Sequence[Arrays]) -> Arrays:
        """A costly model, such as a mixture, fitted a few times on part of the population."""
        return {}

    def vector(self, background: Arrays, features: Arrays) -> np.ndarray:
        """One recording as a vector, always of the same length."""
        return features["vector"]

    def pool(self, vectors: np.ndarray) -> np.ndarray:
        """One vector for several recordings of a speaker."""
        return vectors.mean(0)

    def fit(self, training: Training) -> Scorer:
        """Called about a hundred times in a validation, so it should take milliseconds."""
        raise NotImplementedError
