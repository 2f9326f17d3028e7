"""The three systems, and what each keeps of a piece of speech.

A piece is reduced to its length, mean and covariance, so that a voice can be modelled from any
choice of its pieces, and a turn held out, without going back to the audio.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from analysis.features.cepstra import mfcc, spectrogram
from analysis.features.embedding import embed, load_model
from analysis.systems.embedding import Embedding

RATE_HZ = 16000
LEVEL_RMS = 0.05
VERSION = 1


class Moments(NamedTuple):
    """Shaped (pieces,), (pieces, d) and (pieces, d, d); an embedding's covariance is empty."""

    seconds: np.ndarray
    means: np.ndarray
    covariances: np.ndarray

    def take(self, index: np.ndarray | slice) -> "Moments":
        return Moments(*(part[index] for part in self))

    @classmethod
    def join(cls, parts: Sequence["Moments"]) -> "Moments":
        return cls(*(np.concatenate(column) for column in zip(*parts, strict=True)))

    def pooled(self, weights: np.ndarray | float = 1.0) -> tuple[np.ndarray, np.ndarray]:
        """The mean and covariance of all the pieces' frames together."""
        shares = weights * self.seconds / np.sum(weights * self.seconds)
        mean = shares @ self.means
        covariance = np.einsum("p,pij->ij", shares, self.covariances)
        if covariance.size:
            covariance += (self.means - mean).T * shares @ (self.means - mean)
        return mean, covariance


@dataclass(frozen=True)
class Cepstra:
    frame_s: float
    filters: int
    band_hz: tuple[float, float]
    count: int


@dataclass(frozen=True)
class System:
    """`cepstra` is None for the embedding.

    Speech at the disputed distance counts `alike_weight` times in a candidate's model. A
    candidate's covariance is drawn towards the typical one by `shrinkage`. Feature mapping moves
    the mean, and with `maps_spread` also undoes the way that reverberation narrows the frames.
    """

    name: str
    title: str
    cepstra: Cepstra | None
    alike_weight: float = 1.0
    shrinkage: float = 0.0
    maps_spread: bool = False

    def key(self, model: Path | None) -> list[object]:
        """What, beside the audio, decides the moments."""
        network = (
            [load_model(model).sha256, Embedding.version] if model and not self.cepstra else []
        )
        return ["closedset", VERSION, self.name, *network]

    def measure(self, pieces: Sequence[np.ndarray], model: Path | None) -> Moments:
        """`pieces` are speech without pauses, at `RATE_HZ`. There must be at least one."""
        means, covariances = [], []
        for piece in pieces:
            levelled = piece * (LEVEL_RMS / (piece.std() + 1e-9))
            if (form := self.cepstra) is None:
                assert model
                means.append(embed(levelled, RATE_HZ, model).astype(float))
                covariances.append(np.zeros((0, 0)))
                continue
            power = spectrogram(levelled, RATE_HZ, frame_s=form.frame_s)
            frames = mfcc(
                power, RATE_HZ, count=form.count, filters=form.filters, band_hz=form.band_hz
            ).astype(float)
            means.append(frames.mean(0))
            covariances.append(np.cov(frames.T, bias=True))
        seconds = np.array([len(piece) / RATE_HZ for piece in pieces])
        return Moments(seconds, np.array(means), np.array(covariances))


PUBLISHED = System("published", "Published MFCC Gaussian", Cepstra(0.02, 26, (300, 3300), 11))
DETAILED = System(
    "detailed",
    "Detailed MFCC Gaussian",
    Cepstra(0.032, 40, (200, 3600), 22),
    alike_weight=3,
    shrinkage=0.6,
    maps_spread=True,
)
EMBEDDING = System("embedding", "Neural speaker embedding", None, alike_weight=3)
SYSTEMS = {system.name: system for system in (PUBLISHED, DETAILED, EMBEDDING)}


def available(model: Path | None) -> list[System]:
    """The published system always comes first."""
    return [system for system in SYSTEMS.values() if system.cepstra or model]
