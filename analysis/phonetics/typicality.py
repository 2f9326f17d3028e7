"""Where a value lies in a population, and how two values' difference compares with its pairs'."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Any

import numpy as np

from analysis.errors import Caveat
from analysis.phonetics.results import Values, Voice

LEAST_SPEAKERS = 10
SHARES = (0.05, 0.25, 0.5, 0.75, 0.95)
MOST_ROWS_PAIRED = 1000


def flat_values(voice: Voice) -> Values:
    """Keyed as "f0.median_hz"."""
    return {f"{n}.{key}": v for n, m in voice.measures.items() for key, v in m.values.items()}


@dataclass(frozen=True)
class Reference:
    """A population's values, one a recording, by flat key, and its mean densities.

    `normals` are the mean and SD of quantities that are known only from published statistics.
    """

    description: str
    speakers: list[str] = field(default_factory=list)
    sessions: list[str] = field(default_factory=list)
    values: dict[str, list[float | None]] = field(default_factory=dict)
    normals: dict[str, list[float]] = field(default_factory=dict)
    curves: dict[str, list[float]] = field(default_factory=dict)
    caveats: tuple[Caveat, ...] = ()

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Reference":
        return cls(**{**data, "caveats": tuple(Caveat(**each) for each in data["caveats"])})

    def column(self, key: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The values that there are, with their speakers and sessions; none below the minimum."""
        values = np.array(self.values.get(key, [None] * len(self.speakers)), float)
        speakers, kept = np.array(self.speakers, str), np.isfinite(values)
        kept &= len(set(speakers[kept])) >= LEAST_SPEAKERS
        return values[kept], speakers[kept], np.array(self.sessions, str)[kept]

    def percentile(self, key: str, value: float | None) -> float | None:
        """Each speaker weighs the same, however many recordings they have."""
        if value is None:
            return None
        if key in self.normals:
            return 100 * NormalDist(*self.normals[key]).cdf(value)
        values, speakers, _ = self.column(key)
        below = (values < value) + 0.5 * (values == value)
        return 100 * float(np.average(below, weights=_weights(speakers))) if len(values) else None

    def quantiles(self, key: str) -> list[float] | None:
        """At `SHARES`."""
        if key in self.normals:
            return [NormalDist(*self.normals[key]).inv_cdf(share) for share in SHARES]
        values, speakers, _ = self.column(key)
        if not len(values):
            return None
        return np.quantile(
            values, SHARES, weights=_weights(speakers), method="inverted_cdf"
        ).tolist()


def pairs_as_far_apart(
    key: str, difference: float, questioned: Reference, known: Reference
) -> tuple[float, float] | None:
    """The shares of same-speaker and of different-speaker pairs that differ as much or more.

    A pair has one recording in each condition, from two sessions. The usual difference between
    one speaker's two conditions is the channel's, so it is taken off first.
    """
    left, right = (
        [part[:: 1 + len(part) // MOST_ROWS_PAIRED] for part in side.column(key)]
        for side in (questioned, known)
    )
    differences = left[0][:, None] - right[0]
    one_speaker = left[1][:, None] == right[1]
    same = one_speaker & (left[2][:, None] != right[2])
    if len(set(left[1][same.any(axis=1)])) < LEAST_SPEAKERS:
        return None
    shift = np.median(differences[same])
    beyond = np.abs(differences - shift) >= abs(difference - shift) - 1e-9
    return float(beyond[same].mean()), float(beyond[~one_speaker].mean())


def _weights(speakers: np.ndarray) -> np.ndarray:
    _, index, counts = np.unique(speakers, return_inverse=True, return_counts=True)
    return 1 / counts[index]
