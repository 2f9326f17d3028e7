"""Bringing the population to the case, and the case down to what the population can support."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analysis.comparison.crossvalidation import ValidatedSystem, cross_validate
from analysis.comparison.design import LEAST_SPEAKERS, Reference, lay_out
from analysis.comparison.excerpts import Treatment, cuts
from analysis.comparison.ladder import (
    DURATIONS_S,
    FULL_BAND_HZ,
    Band,
    band_rung_hz,
    common_band_hz,
    duration_rung_s,
)
from analysis.comparison.population import Surveyed, paired_speakers
from analysis.comparison.preparation import Store, prepare
from analysis.comparison.recipes import MOST_CHECKED, Choice, Recipes
from analysis.comparison.remoteness import PROFILE
from analysis.comparison.results import Condition
from analysis.comparison.settings import Settings
from analysis.comparison.survey import Survey
from analysis.conditions.excerpts import evenly
from analysis.conditions.fairness import in_condition
from analysis.conditions.recipe import Recipe
from analysis.errors import Caveat
from analysis.runtime import Runtime
from analysis.sources import Side, Source
from analysis.systems.base import Extractor, System

# Short excerpts are noisy and cheap, so a recording session gives several of them.
SPEECH_A_SESSION_S, MOST_CUTS = 24, 4
MOST_SESSIONS = 6
MOST_TRIALS = 12_000


@dataclass(frozen=True)
class Pool:
    """The members that stand for one side, and the recipe for those not yet in its condition."""

    side: Side
    recorded: list[Surveyed]
    simulated: list[Surveyed]
    choice: Choice
    exhibit_band_hz: Band

    @property
    def band_hz(self) -> Band:
        members = [found.band_hz for _, found in self.recorded + self.simulated]
        return common_band_hz(self.exhibit_band_hz, band_rung_hz(members))

    def sessions(self) -> dict[tuple[str, str, bool], list[Survey]]:
        """Each speaker's recordings by recording session and by whether they need the recipe."""
        grouped = defaultdict(list)
        seen: dict[str, list[str]] = defaultdict(list)
        for simulated, members in ((False, self.recorded), (True, self.simulated)):
            for member, found in members:
                if member.session not in seen[member.speaker]:
                    seen[member.speaker].append(member.session)
                if member.session in seen[member.speaker][:MOST_SESSIONS]:
                    grouped[member.speaker, member.session, simulated].append(found)
        return grouped

    def rung_s(self, case_s: float) -> float:
        """The case's step on the ladder, or the population's if that is lower."""
        totals_s = [sum(found.net_s for found in files) for files in self.sessions().values()]
        return duration_rung_s(min(case_s, float(np.median(totals_s))))


@dataclass(frozen=True)
class Plan:
    """One side of a validation: `pooled` recordings of `net_s` each, in the shared `band_hz`."""

    pool: Pool
    net_s: float
    band_hz: Band
    pooled: int = 1

    @property
    def condition(self) -> Condition:
        recipe, origin, _ = self.pool.choice
        steps = recipe.describe() if self.pool.simulated else []
        return Condition(self.pool.side, origin, recipe.as_json(), steps, self.net_s, self.pooled)

    def for_case(self, net_s: float) -> Treatment:
        """An exhibit stays whole unless it is a step or more above what was validated."""
        own_hz = self.pool.band_hz
        limit_hz = own_hz if own_hz != self.pool.exhibit_band_hz else FULL_BAND_HZ
        kept_s = self.net_s if duration_rung_s(net_s) > self.net_s else DURATIONS_S[-1]
        return Treatment(kept_s, self.band_hz, own_hz, limit_hz=limit_hz)

    def references(
        self, extractors: Sequence[Extractor], store: Store, seed: int, runtime: Runtime
    ) -> list[Reference]:
        pool = self.pool
        as_recorded = replace(self.for_case(self.net_s), net_s=self.net_s, seed=seed)
        # With no recipe to do it, the population is still cut to the exhibit's band.
        limit_hz = pool.band_hz if pool.choice.origin == "none" else as_recorded.limit_hz
        simulated = replace(as_recorded, recipe=pool.choice.recipe, limit_hz=limit_hz)
        count = int(np.clip(SPEECH_A_SESSION_S // self.net_s, 1, MOST_CUTS))
        listed = [
            (excerpt, speaker, session)
            for (speaker, session, needs_recipe), files in pool.sessions().items()
            for excerpt in cuts(files, simulated if needs_recipe else as_recorded, count)
        ]
        stage = f"Bringing the population into the {pool.side} condition"
        prepared = prepare([each[0] for each in listed], extractors, store, runtime, stage=stage)
        return [Reference(each, *row[1:]) for each, row in zip(prepared, listed, strict=True)]


def pool_for(
    side: Side, exhibits: Sequence[Survey], members: Sequence[Surveyed], recipes: Recipes
) -> Pool:
    """Members marked as in the condition are used as they are if the exhibits bear that out.
    If not, they are set aside, or put through the recipe where there are too few others."""
    sources = [exhibit.source for exhibit in exhibits]
    recorded = [each for each in members if each[0].condition == side]
    plain = [each for each in members if each[0].condition is None]
    doubts = _doubts(side, sources, recorded, recipes.runtime)
    if doubts:
        if paired_speakers([member for member, _ in plain]) < LEAST_SPEAKERS:
            plain += recorded
        recorded = []
    choice = Choice(Recipe(), "recorded", [])
    if plain:
        choice = recipes.choose(side, sources, [member.source for member, _ in plain])
    band_hz = band_rung_hz([exhibit.band_hz for exhibit in exhibits])
    return Pool(side, recorded, plain, choice._replace(caveats=doubts + choice.caveats), band_hz)


def validated(
    questioned: Plan,
    known: Plan,
    systems: Sequence[System],
    store: Store,
    settings: Settings,
    runtime: Runtime,
) -> ValidatedSystem:
    design = lay_out(
        questioned.references([*systems, PROFILE], store, settings.seed, runtime),
        known.references([*systems, PROFILE], store, settings.seed, runtime),
        seed=settings.seed,
        pooled=known.pooled,
        most_trials=MOST_TRIALS,
    )
    return cross_validate(design, systems, settings.calibration, store, runtime)


def _doubts(
    side: Side, exhibits: Sequence[Source], recorded: Sequence[Surveyed], runtime: Runtime
) -> list[Caveat]:
    if not recorded:
        return []
    marked, checked = [member.source for member, _ in recorded], evenly(exhibits, MOST_CHECKED)
    found = [c for each in checked for c in in_condition(each, marked, runtime, side).caveats]
    return found if 2 * len(found) > len(checked) else []
