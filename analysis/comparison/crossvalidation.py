"""Fusing and calibrating the systems, and measuring the result on speakers that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from analysis.bounds import Bounds, elub
from analysis.cache import Arrays
from analysis.calibration import Calibration, Method
from analysis.comparison.design import LEAST_SPEAKERS, PAIRS, Design, Fold
from analysis.comparison.fusion import Fusion
from analysis.comparison.preparation import Prepared, Store
from analysis.comparison.scoring import Fitting
from analysis.comparison.survey import SAME_AUDIO, overlap
from analysis.errors import Refusal
from analysis.interval import Interval, lr_intervals, resampled_calibrations
from analysis.runtime import Runtime
from analysis.systems.base import System

VERSION = 1


@dataclass(frozen=True, eq=False)
class ValidatedSystem:
    """The fused system: its cross-validated trials, and the same procedure run on everyone.

    `outer` (trials, systems) and `inner` (pairs of blocks, learning trials, systems) are scores.
    `flags` say why a trial was not scored. `idle` systems had too little material to take part.
    """

    design: Design
    fittings: list[Fitting]
    idle: list[System]
    outer: np.ndarray
    inner: np.ndarray
    flags: list[str]
    method: Method

    @cached_property
    def log10_lr(self) -> np.ndarray:
        return self.cross_validated(range(len(self.fittings)))

    def bounds_of(self, systems: Sequence[int]) -> Bounds:
        return elub(self.cross_validated(systems), self.design.same, self.design.pairs)

    def cross_validated(self, systems: Sequence[int]) -> np.ndarray:
        """Each trial's log10 LR from those systems, by a fusion that owes nothing to its
        speakers."""
        columns = list(systems)

        def compute() -> Arrays:
            log10_lr = np.zeros(len(self.outer))
            for fold, trials in self.design.outer_folds():
                log10_lr[trials] = self.fusion(columns, fold).apply(self.outer[trials][:, columns])
            return {"log10_lr": log10_lr}

        key = [VERSION, self.method, [self.fittings[column].key for column in columns]]
        return self.fittings[0].store.cache.get(self.design.home, key, compute)["log10_lr"]

    def fusion(self, systems: Sequence[int] | None = None, without: Fold = ()) -> Fusion:
        """It learns only from scores that were themselves out of sample."""
        learning = self.design.learning
        scores = self.inner[PAIRS.index(without)] if without else self.outer[learning]
        chosen = scores if systems is None else scores[:, list(systems)]
        same, pairs = self.design.same[learning], self.design.pairs[learning]
        return Fusion.fit(chosen, same, pairs, self.method)

    def score(
        self,
        questioned: Sequence[Prepared],
        known: Sequence[Sequence[Prepared]],
        without: Fold = (),
        *,
        with_population: bool = False,
    ) -> np.ndarray:
        """Scores (questioned, known, systems), as `Fitting.score` gives them."""
        tables = [each.score(questioned, known, without, with_population) for each in self.fittings]
        return np.stack(tables, axis=-1)

    def interval(self, scores: np.ndarray) -> Interval:
        """The unbounded log10 LR of one case's scores, over resampled speakers."""
        design, fusion = self.design, self.fusion()

        def compute() -> list[dict[str, Any]]:
            trials = design.learning[np.isfinite(self.outer[design.learning]).any(1)]
            training = fusion.fill(self.outer[trials]), design.same[trials], design.pairs[trials]
            fits = resampled_calibrations(*training, method=self.method, seed=design.seed)
            return [vars(fit) for fit in fits]

        key = ["resampled", VERSION, self.method, [fitting.key for fitting in self.fittings]]
        stored = self.fittings[0].store.cache.get_json(design.home, key, compute)
        return lr_intervals([Calibration(**fit) for fit in stored], fusion.fill(scores))[0]


def cross_validate(
    design: Design, systems: Sequence[System], method: Method, store: Store, runtime: Runtime
) -> ValidatedSystem:
    fittings = [Fitting(system, design, store) for system in systems]
    new = [fitting for fitting in fittings if not fitting.is_cached()]
    runtime.map(Fitting.cross_scores, new, stage="Fitting the systems with speakers left out")
    runtime.progress("Calibrating and validating", 0.0)
    flags = _flags(design)
    flagged = np.array(flags, bool)
    needed = min(LEAST_SPEAKERS, len(np.unique(design.pairs[design.same & ~flagged])))
    working, idle, outer, inner = [], [], [], []
    for fitting in fittings:
        tables = fitting.cross_scores()
        tables["outer"][flagged] = tables["inner"][:, flagged[design.learning]] = np.nan
        if _has_enough(tables, design, needed):
            working.append(fitting)
            outer.append(tables["outer"])
            inner.append(tables["inner"])
        else:
            idle.append(fitting.system)
    if not working:
        raise Refusal(
            f"Too few reference recordings have what {', '.join(s.name for s in idle)} measures. "
            "Choose other systems, or recordings with more speech."
        )
    for trial in np.flatnonzero(np.isnan(outer).all(0) & ~flagged):
        flags[trial] = "No system found enough to measure."
    stacked = np.stack(outer, -1), np.stack(inner, -1)
    return ValidatedSystem(design, working, idle, *stacked, flags, method)


def _has_enough(tables: Arrays, design: Design, needed: int) -> bool:
    speakers = np.unique(design.pairs[design.same & np.isfinite(tables["outer"])])
    scored, same = np.isfinite(tables["inner"]), design.same[design.learning]
    in_every_fold = scored[:, same].any(1).all() and scored[:, ~same].any(1).all()
    return len(speakers) >= needed and bool(in_every_fold)


def _flags(design: Design) -> list[str]:
    def flag(questioned: Prepared, known: Prepared) -> str:
        first, second = questioned.excerpt.parts[0], known.excerpt.parts[0]
        twice = SAME_AUDIO if overlap(first, second) else ""
        return questioned.problem or known.problem or twice

    known = [design.known[members[0]].prepared for members in design.enrolments]
    return [
        flag(design.questioned[row].prepared, known[column])
        for row, column in zip(design.rows.tolist(), design.columns.tolist(), strict=True)
    ]
