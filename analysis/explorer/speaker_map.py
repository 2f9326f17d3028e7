"""Speakers on a plane by classical scaling (Torgerson, 1952), with their clusters and outliers."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

MAX_CLUSTERS = 8
MIN_CLUSTER = 3
OUTLIER_Z = 3.5
NEIGHBOURS = 3


@dataclass(frozen=True)
class Point:
    """`remoteness` is a robust z score of the distance to the nearest few speakers.

    It is taken before flattening, which hides most of what makes a voice unusual.
    """

    name: str
    x: float
    y: float
    cluster: int
    remoteness: float
    outlier: bool
    nearest: tuple[str, ...]


@dataclass(frozen=True)
class Cluster:
    number: int
    speakers: int
    centre: tuple[float, float]
    covariance: list[list[float]]


@dataclass(frozen=True)
class SpeakerMap:
    """`shown` is the share of the spread between speakers that the plane keeps.

    `aic` is for 1, 2, ... clusters. `visitors` were placed afterwards and moved nothing.
    """

    measure: str
    speakers: tuple[Point, ...]
    visitors: tuple[Point, ...]
    clusters: tuple[Cluster, ...]
    aic: tuple[float, ...]
    shown: float


def squared_distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    first, second = first.astype(float), second.astype(float)
    lengths = (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1)
    return np.maximum(lengths - 2 * first @ second.T, 0)


def speaker_map(
    measure: str, names: list[str], divergences: np.ndarray, visitors: Mapping[str, np.ndarray]
) -> SpeakerMap:
    """`divergences` act as squared distances; each visitor has a row of them to the speakers."""
    count = len(names)
    rows = np.vstack([divergences, *visitors.values()])
    places, shown = _scale(rows)
    labels, clusters, aic = _cluster(places, count)
    distances = np.sqrt(rows)
    distances[range(count), range(count)] = np.inf
    nearest = distances.argsort(axis=1, kind="stable")[:, :NEIGHBOURS]
    gaps = np.log(np.take_along_axis(distances, nearest, axis=1).mean(axis=1) + 1e-9)
    usual = np.median(gaps[:count])
    remoteness = (gaps - usual) / max(1.4826 * np.median(np.abs(gaps[:count] - usual)), 1e-3)
    points = tuple(
        Point(
            name,
            float(places[row, 0]),
            float(places[row, 1]),
            int(labels[row]),
            float(remoteness[row]),
            bool(remoteness[row] > OUTLIER_Z or clusters[labels[row] - 1].speakers < MIN_CLUSTER),
            tuple(names[other] for other in nearest[row]),
        )
        for row, name in enumerate([*names, *visitors])
    )
    return SpeakerMap(measure, points[:count], points[count:], clusters, aic, shown)


def _scale(rows: np.ndarray) -> tuple[np.ndarray, float]:
    """Rows past the square part are added by Gower's (1968) formula."""
    count = rows.shape[1]
    products = -0.5 * (rows - rows[:count].mean(axis=0))
    products -= products.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(products[:count])
    values, axes = values.clip(1e-12), vectors[:, :-3:-1]
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])
    return products @ axes / np.sqrt(values[:-3:-1]), float(values[-2:].sum() / values.sum())


def _cluster(
    places: np.ndarray, count: int
) -> tuple[np.ndarray, tuple[Cluster, ...], tuple[float, ...]]:
    """AIC has its small-sample correction (Hurvich and Tsai, 1989), and no cluster may be a sliver.

    Without these it prefers the most clusters on offer, each drawn through two or three points.
    """
    from sklearn.mixture import GaussianMixture

    fitted = places[:count]
    floor = 0.1 * fitted.var(axis=0).min() + 1e-9
    most = int(np.clip(count // 10, 1, MAX_CLUSTERS))
    mixtures = [
        GaussianMixture(size, reg_covar=floor, n_init=3, random_state=0).fit(fitted)
        for size in range(1, most + 1)
    ]
    parameters = 6 * np.arange(1, most + 1) - 1
    aic = np.array([mixture.aic(fitted) for mixture in mixtures])
    aic += 2 * parameters * (parameters + 1) / np.maximum(count - parameters - 1, 1)
    best = mixtures[int(aic.argmin())]
    found = best.predict(places)
    sizes = np.bincount(found[:count], minlength=best.n_components)
    order = np.argsort(-sizes, kind="stable")
    clusters = tuple(
        Cluster(
            number,
            int(sizes[index]),
            (float(best.means_[index, 0]), float(best.means_[index, 1])),
            best.covariances_[index].tolist(),
        )
        for number, index in enumerate(order, 1)
    )
    return order.argsort()[found] + 1, clusters, tuple(aic.tolist())
