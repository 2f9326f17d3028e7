"""One system fitted to a population, with or without some blocks of its speakers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from analysis.cache import Arrays
from analysis.comparison.design import BLOCKS, PAIRS, Design, Fold
from analysis.comparison.preparation import Prepared, Store
from analysis.sources import Source
from analysis.systems.base import Scorer, System, Training

VERSION = 2
# However four blocks are left out, one of these is whole, so a few background models serve all.
BACKGROUND_BLOCKS: tuple[Fold, ...] = ((0, 1), (3, 4), (6, 7), (0, 2), (1, 2), (3, 5), (4, 5))
MOST_BACKGROUND_RECORDINGS = 120
LEAST_TRAINING_SPEAKERS = 4


@dataclass(frozen=True)
class Fitting:
    """NaN stands for a vector or a score that the system had too little material for."""

    system: System
    design: Design
    store: Store

    @cached_property
    def key(self) -> list[object]:
        sources = (each.prepared.excerpt.parts[0] for each in self.design.references)
        return [VERSION, self.design.key, self.store.identity(self.system, sources)]

    def cross_scores(self) -> Arrays:
        """`outer`: each trial's score. `inner`: for each of `PAIRS`, the learning trials' scores
        by models that have seen neither that pair of blocks nor the trial's speakers."""
        return self.store.cache.get(*self._entry("scores"), self._cross_scores)

    def is_cached(self) -> bool:
        return self.store.cache.has(*self._entry("scores"))

    def score(
        self,
        questioned: Sequence[Prepared],
        known: Sequence[Sequence[Prepared]],
        without: Fold = (),
        with_population: bool = False,
    ) -> np.ndarray:
        """Scores for recordings from outside the population, against sets that are pooled.

        `with_population` adds its questioned recordings as rows and its enrolments as columns.
        """
        background, vectors = self._model(self._group(without))
        rows = self._vectors(background, questioned, vectors)
        columns = np.array([self._pool(self._vectors(background, k, vectors)) for k in known])
        if self.system.rotatable:
            ends = np.cumsum([len(vectors), len(rows)])
            vectors, rows, columns = np.split(_compact(np.r_[vectors, rows, columns]), ends)
        if with_population:
            rows = np.r_[rows, vectors[: len(self.design.questioned)]]
            columns = np.r_[columns, self._enrolled(vectors)]
        return _apply(self._fit(vectors, without), rows, columns)

    def _cross_scores(self) -> Arrays:
        design = self.design
        outer = np.full(len(design.rows), np.nan, np.float32)
        inner = np.full((len(PAIRS), len(design.learning)), np.nan, np.float32)
        jobs = defaultdict(list)
        for fold, trials in design.outer_folds():
            jobs[fold].append((outer, trials, trials))
        for table, pair in zip(inner, PAIRS, strict=True):
            for fold, places in design.inner_folds(pair):
                jobs[fold].append((table, places, design.learning[places]))
        for group in sorted({self._group(fold) for fold in jobs}):
            vectors = self._model(group)[1]
            if self.system.rotatable:
                vectors = _compact(vectors)
            models = self._enrolled(vectors)
            for fold in (fold for fold in jobs if self._group(fold) == group):
                trials = np.concatenate([job[2] for job in jobs[fold]])
                rows, columns = np.unique(design.rows[trials]), np.unique(design.columns[trials])
                scores = _apply(self._fit(vectors, fold), vectors[rows], models[columns])
                for table, places, trials in jobs[fold]:
                    row = rows.searchsorted(design.rows[trials])
                    table[places] = scores[row, columns.searchsorted(design.columns[trials])]
        return {"outer": outer, "inner": inner}

    def _group(self, without: Fold) -> Fold:
        if type(self.system).background is System.background:
            return ()
        return next(group for group in BACKGROUND_BLOCKS if not set(group) & set(without))

    def _model(self, group: Fold) -> tuple[Arrays, np.ndarray]:
        """The background model of those blocks, and every reference's vector under it."""
        stored = self.store.cache.get(*self._entry(group), partial(self._build, group))
        vectors = stored.pop("population_vectors")
        return stored, vectors.astype(float)

    def _build(self, group: Fold) -> Arrays:
        everyone = [reference.prepared for reference in self.design.references]
        chosen = np.flatnonzero(np.isin(self.design.speakers % BLOCKS, group))
        chosen = chosen[:: len(chosen) // MOST_BACKGROUND_RECORDINGS + 1]
        features = [self.store.features(everyone[index], self.system) for index in chosen]
        features = [each for each in features if each]
        if group and not features:
            return {"population_vectors": np.full((len(everyone), 1), np.nan)}
        background = self.system.background(features)
        vectors = self._vectors(background, everyone).astype(np.float32)
        return {**background, "population_vectors": vectors}

    def _vectors(
        self, background: Arrays, recordings: Sequence[Prepared], like: np.ndarray | None = None
    ) -> np.ndarray:
        if like is not None and np.isnan(like).all():
            return np.full((len(recordings), 1), np.nan)
        features = (self.store.features(each, self.system) for each in recordings)
        found = [self.system.vector(background, each) if each else None for each in features]
        sizes = [len(vector) for vector in found if vector is not None]
        missing = np.full(max(sizes, default=1) if like is None else like.shape[1], np.nan)
        return np.array([missing if vector is None else vector for vector in found])

    def _enrolled(self, vectors: np.ndarray) -> np.ndarray:
        known = vectors[len(self.design.questioned) :]
        return np.array([self._pool(known[list(each)]) for each in self.design.enrolments])

    def _pool(self, vectors: np.ndarray) -> np.ndarray:
        present = vectors[_present(vectors)]
        return self.system.pool(present) if len(present) else vectors[0]

    def _fit(self, vectors: np.ndarray, without: Fold) -> Scorer | None:
        speakers = self.design.speakers
        kept = _present(vectors) & ~np.isin(speakers % BLOCKS, without)
        questioned = np.arange(len(vectors)) < len(self.design.questioned)
        on_both_sides = np.intersect1d(speakers[kept & questioned], speakers[kept & ~questioned])
        if len(on_both_sides) < LEAST_TRAINING_SPEAKERS:
            return None
        numbers = np.unique(speakers[kept], return_inverse=True)[1]
        return self.system.fit(Training(vectors[kept], numbers, questioned[kept]))

    def _entry(self, what: object) -> tuple[Source, object]:
        return self.design.home, [self.key, what]


def _present(vectors: np.ndarray) -> np.ndarray:
    return np.isfinite(vectors.sum(1))


def _apply(scorer: Scorer | None, questioned: np.ndarray, known: np.ndarray) -> np.ndarray:
    scores = np.full((len(questioned), len(known)), np.nan)
    rows, columns = _present(questioned), _present(known)
    if scorer and rows.any() and columns.any():
        scores[np.ix_(rows, columns)] = scorer(questioned[rows], known[columns])
    return scores


def _compact(vectors: np.ndarray) -> np.ndarray:
    """Long vectors turned into the space that they span. No length or angle changes, so no score
    does, and nothing is learnt from the speakers who are left out."""
    if vectors.shape[1] <= len(vectors):
        return vectors
    filled = np.nan_to_num(vectors)
    values, axes = np.linalg.eigh(filled @ filled.T)
    return np.where(_present(vectors)[:, None], axes * np.sqrt(np.maximum(values, 0)), np.nan)
