"""How far two measures agree on who sounds like whom, by Mantel's (1967) test."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from analysis.explorer.correlations import MIN_SPEAKERS, Measures, columns, unit_ranks
from analysis.explorer.speaker_map import NEIGHBOURS

PERMUTATIONS = 999


@dataclass(frozen=True)
class Agreement:
    """`shared_neighbours` is the share of each speaker's nearest few that both measures name."""

    first: str
    second: str
    speakers: int
    rho: float
    p: float
    shared_neighbours: float
    shared_by_chance: float


def agreements(distances: Mapping[str, np.ndarray]) -> list[Agreement]:
    """Each matrix has the same speakers; one whom a measure lacks has NaN on its diagonal."""
    found = []
    for first, second in combinations(distances, 2):
        both = np.isfinite(distances[first].diagonal() + distances[second].diagonal())
        one, other = (distances[name][np.ix_(both, both)] for name in (first, second))
        count = len(one)
        pairs = np.triu_indices(count, 1)
        if count >= MIN_SPEAKERS and np.ptp(one[pairs]) > 0 and np.ptp(other[pairs]) > 0:
            shared = float((_neighbours(one) * _neighbours(other)).sum() / (count * NEIGHBOURS))
            chance = NEIGHBOURS / (count - 1)
            found.append(Agreement(first, second, count, *_mantel(one, other), shared, chance))
    return found


def profile_distances(measures: Measures, names: list[str], *, standardise: bool) -> np.ndarray:
    """Mean squared differences over the values that every measured speaker has."""
    table = np.array(list(columns(measures, names).values())).reshape(-1, len(names)).T
    measured = np.isfinite(table).any(axis=1)
    table = table[:, np.isfinite(table[measured]).all(axis=0)]
    if not table.size:
        return np.full((len(names), len(names)), np.nan)
    if standardise:
        table = table / table[measured].std(axis=0).clip(1e-9)
    return np.array([((table - row) ** 2).mean(axis=1) for row in table])


def _mantel(one: np.ndarray, other: np.ndarray) -> tuple[float, float]:
    """Pairs that share a speaker are not independent, so speakers are permuted, not pairs."""
    from scipy.spatial.distance import squareform

    pairs = np.triu_indices(len(one), 1)
    first, second = (
        squareform(unit_ranks(matrix[pairs])).astype(np.float32) for matrix in (one, other)
    )
    random = np.random.default_rng(0)
    rho = float(np.vdot(first, second)) / 2
    orders = (random.permutation(len(one)) for _ in range(PERMUTATIONS))
    as_large = sum(np.vdot(first[order][:, order], second) / 2 > rho - 1e-6 for order in orders)
    return rho, float((1 + as_large) / (1 + PERMUTATIONS))


def _neighbours(distances: np.ndarray) -> np.ndarray:
    """How far each speaker is among another's nearest. Ties, common in ratings, share a place."""
    apart = distances + np.diag(np.full(len(distances), np.inf))
    edge = np.sort(apart, axis=1)[:, [NEIGHBOURS - 1]]
    inside, tied = apart < edge, apart == edge
    left = NEIGHBOURS - inside.sum(axis=1, keepdims=True)
    return inside + tied * left / tied.sum(axis=1, keepdims=True)
