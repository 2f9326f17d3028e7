"""Scoring utterances against a voice, with the two compensations that act on features.

Both are reconstructed from the abstract of Enzinger and Morrison (2015). The third, an offset on
the log LR, belongs to calibration.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis.closedset.pieces import Pieces
from analysis.closedset.systems import Moments, System

RIDGE = 1e-4
DISTANCE_SHARE = 0.25
EMBEDDING_SHRINKAGE = 0.8


@dataclass(frozen=True)
class Affine:
    matrix: np.ndarray
    offset: np.ndarray

    def __call__(self, moments: Moments) -> Moments:
        spread = moments.covariances
        spread = self.matrix.T @ spread @ self.matrix if spread.size else spread
        return Moments(moments.seconds, moments.means @ self.matrix + self.offset, spread)


@dataclass(frozen=True)
class Scorer:
    """`mapping` moves speech from the other distance to the disputed one, and `projection` acts
    on all speech. `typical` is a voice's usual covariance, after both."""

    system: System
    mapping: Affine | None = None
    projection: Affine | None = None
    typical: np.ndarray | float = 0.0

    def features(self, pieces: Pieces) -> Moments:
        moments, apart = pieces.moments[self.system.name], ~pieces.alike
        if self.mapping and apart.any():
            moments = Moments(*(part.copy() for part in moments))
            for part, mapped in zip(moments, self.mapping(moments.take(apart)), strict=True):
                part[apart] = mapped
        return self.projection(moments) if self.projection else moments

    def score(self, voice: Pieces, utterances: Moments) -> np.ndarray:
        """How well the voice explains each utterance, given as `features`.

        It is the mean log density of its frames, or the cosine of two embeddings.
        """
        weights = np.where(voice.alike, self.system.alike_weight, 1.0)
        mean, covariance = self.features(voice).pooled(weights)
        if not covariance.size:
            lengths = np.linalg.norm(utterances.means, axis=1) * np.linalg.norm(mean)
            return utterances.means @ mean / lengths
        covariance += self.system.shrinkage * (self.typical - covariance)
        covariance += RIDGE * np.eye(len(mean))
        precision, away = np.linalg.inv(covariance), utterances.means - mean
        scatter = utterances.covariances.reshape(len(away), -1) @ precision.ravel()
        distance = (away @ precision * away).sum(1)
        return -(np.linalg.slogdet(covariance)[1] + scatter + distance) / 2


def fit_scorer(system: System, method: str, voices: Sequence[Pieces]) -> Scorer:
    """Mapping and discriminant functions need every voice at both distances."""
    scorer = Scorer(system)
    if method in ("mapping", "cldf"):
        alike = [voice.moments[system.name].take(voice.alike) for voice in voices]
        apart = [voice.moments[system.name].take(~voice.alike) for voice in voices]
        if method == "mapping":
            scorer = Scorer(system, mapping=_mapping(alike, apart, spread=system.maps_spread))
        else:
            scorer = Scorer(system, projection=_discriminants(alike, apart))
    if not system.shrinkage:
        return scorer
    examples = [voice.take(voice.alike) for voice in voices if voice.alike.any()] or voices
    return replace(scorer, typical=_averages([scorer.features(each) for each in examples])[1])


def _averages(classes: Sequence[Moments]) -> tuple[np.ndarray, np.ndarray]:
    """Each class's mean, and the covariance within a class."""
    means, covariances = zip(*(moments.pooled() for moments in classes), strict=True)
    return np.array(means), np.mean(covariances, 0)


def _power(covariance: np.ndarray, exponent: float) -> np.ndarray:
    values, axes = np.linalg.eigh(covariance + RIDGE * np.eye(len(covariance)))
    return axes * values**exponent @ axes.T


def _mapping(alike: Sequence[Moments], apart: Sequence[Moments], *, spread: bool) -> Affine:
    (to_means, to_spread), (from_means, from_spread) = _averages(alike), _averages(apart)
    matrix = np.eye(to_means.shape[1])
    if spread:
        matrix = _power(from_spread, -0.5) @ _power(to_spread, 0.5)
    return Affine(matrix, to_means.mean(0) - from_means.mean(0) @ matrix)


def _discriminants(alike: Sequence[Moments], apart: Sequence[Moments]) -> Affine:
    """Discriminant functions over speaker-by-distance classes, less those that carry distance."""
    from scipy.linalg import eigh

    classes = [*alike, *apart]
    means, within = _averages(classes)
    if within.size:
        within += RIDGE * np.eye(len(within))
    else:
        # Embeddings have no frames, and more dimensions than their pieces can pin down.
        deviations = np.concatenate([c.means - m for c, m in zip(classes, means, strict=True)])
        within = np.cov(deviations.T)
        within += EMBEDDING_SHRINKAGE * (
            np.trace(within) / len(within) * np.eye(len(within)) - within
        )
    between, functions = eigh(np.cov(means.T, bias=True), within)
    half_step = (means[: len(alike)] - means[len(alike) :]).mean(0) @ functions / 2
    share = half_step**2 / (between + 1e-6)
    kept = functions[:, (share < DISTANCE_SHARE) & (share < share.max())]
    return Affine(kept, -means.mean(0) @ kept)
