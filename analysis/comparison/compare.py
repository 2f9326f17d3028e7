"""The main job: questioned recordings against suspects, each pair with a validated, bounded LR."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from analysis.comparison.choice import choose_systems, labelled, labelled_members
from analysis.comparison.crossvalidation import ValidatedSystem
from analysis.comparison.declarations import mixed_sexes, not_validated_for, wrong_population
from analysis.comparison.excerpts import joined, opening
from analysis.comparison.exhibits import (
    check_exhibits,
    distinct,
    exhibit_caveats,
    material,
    poolable,
)
from analysis.comparison.ladder import common_band_hz
from analysis.comparison.planning import Plan, Pool, pool_for, validated
from analysis.comparison.population import screen
from analysis.comparison.preparation import prepare
from analysis.comparison.recipes import Recipes
from analysis.comparison.record import provenance, validation_record
from analysis.comparison.remoteness import PROFILE
from analysis.comparison.results import Comparison, Finding, Validation
from analysis.comparison.settings import Declared, Settings
from analysis.comparison.survey import Survey, survey
from analysis.comparison.weighing import weigh
from analysis.conditions.recipe import Recipe
from analysis.errors import Caveat, Refusal
from analysis.runtime import Runtime
from analysis.sources import Member, Side, Source


def compare(
    questioned: Sequence[Source],
    known: Mapping[str, Sequence[Source]],
    population: Sequence[Member],
    settings: Settings,
    runtime: Runtime,
) -> Comparison:
    """`known` gives each suspect's recordings, which are pooled into one model.

    Input that cannot be used is refused. Where the input is sound but an LR would mislead, the
    finding has none and says why.
    """
    if not questioned or not known or not all(known.values()):
        raise Refusal("A comparison needs a questioned and a known recording. Add what is missing.")
    sources = [*questioned, *(source for each in known.values() for source in each)]
    systems, _ = choose_systems(settings, runtime)
    found = survey(labelled(sources, systems, runtime), runtime, stage="Finding the case's speech")
    voices, rest = found[: len(questioned)], iter(found[len(questioned) :])
    suspects = {name: [next(rest) for _ in each] for name, each in known.items()}
    check_exhibits(voices, list(suspects.values()), runtime.cache)
    groups = [voices] if settings.pooling_assumption else [[voice] for voice in voices]
    for pooled in (*groups, *suspects.values()):
        distinct(pooled, runtime.cache)

    case = _Case(sources, labelled_members(population, systems, runtime), settings, runtime)
    # The order in which suspects were listed must not decide whose conditions are estimated.
    in_order = sorted(suspects, key=lambda name: min(s.source.sha256 for s in suspects[name]))
    findings = [
        finding
        for group in groups
        for finding in _ranked([case.examine(group, name, suspects[name]) for name in in_order])
    ]
    record = provenance(replace(settings, exhibit_recipes=case.used), systems, runtime)
    caveats = [*case.caveats, *mixed_sexes(case.members), *_run_caveats(settings, groups, known)]
    if not runtime.speaker_model:
        caveats.append(Caveat("no_speaker_model", record.model_note))
    return Comparison(findings, case.validations, caveats, case.excluded, record)


class _Case:
    """The screened population, and the systems validated on it so far."""

    def __init__(
        self,
        exhibits: Sequence[Source],
        population: Sequence[Member],
        settings: Settings,
        runtime: Runtime,
    ) -> None:
        self.settings, self.runtime = settings, runtime
        self.systems, self.store = choose_systems(settings, runtime)
        self.population, self.excluded, self.caveats = screen(
            population, exhibits, settings.case_speakers, runtime
        )
        self.members = [member for member, _ in self.population]
        self.recipes = Recipes(exhibits[0], exhibits, population, settings, runtime)
        self.used: dict[str, Recipe] = {}
        self.validations: list[Validation] = []
        self._pools: dict[tuple[str, ...], Pool] = {}
        self._numbers: dict[str, int] = {}

    def examine(self, questioned: list[Survey], suspect: str, known: list[Survey]) -> Finding:
        names = [[each.source.name for each in side] for side in (questioned, known)]
        declared = [{n: self.settings.declared.get(n, Declared()) for n in side} for side in names]
        finding = Finding(names[0], suspect, names[1], None, [], [], [])
        if reason := wrong_population(declared[0], self.members):
            return replace(finding, no_lr=reason)

        kept, questioned_s = poolable(known, self.members), sum(each.net_s for each in questioned)
        pools = self._pool("questioned", questioned), self._pool("known", kept)
        band_hz = common_band_hz(pools[0].band_hz, pools[1].band_hz)
        plans = (
            Plan(pools[0], pools[0].rung_s(questioned_s), band_hz),
            Plan(pools[1], pools[1].rung_s(kept[-1].net_s), band_hz, len(kept)),
        )
        system = validated(*plans, self.systems, self.store, self.settings, self.runtime)
        number = self._record(system, plans)

        excerpts = [joined(questioned, plans[0].for_case(questioned_s))]
        excerpts += [opening(each, plans[1].for_case(each.net_s)) for each in kept]
        voice, *enrolled = prepare(
            excerpts, [*self.systems, PROFILE], self.store, self.runtime, stage="Scoring the case"
        )
        used_s = {each.excerpt.name: each.net_s for each in enrolled}
        materials = [
            material(q, q.net_s * voice.net_s / questioned_s, plans[0]) for q in questioned
        ]
        materials += [material(k, used_s.get(k.source.name, 0), plans[1]) for k in known]
        caveats = [
            *exhibit_caveats([*questioned, *known], materials),
            *(caveat for pool in pools for caveat in pool.choice.caveats),
            *not_validated_for(declared[0] | declared[1], self.members),
        ]
        finding = replace(finding, validation=number, material=materials, caveats=caveats)
        return weigh(finding, system, self.validations[number], voice, enrolled)

    def _pool(self, side: Side, exhibits: list[Survey]) -> Pool:
        names = tuple(each.source.name for each in exhibits)
        if names not in self._pools:
            self._pools[names] = pool_for(side, exhibits, self.population, self.recipes)
            self.used |= dict.fromkeys(names, self._pools[names].choice.recipe)
        return self._pools[names]

    def _record(self, system: ValidatedSystem, plans: tuple[Plan, Plan]) -> int:
        if system.design.key not in self._numbers:
            self._numbers[system.design.key] = len(self.validations)
            conditions = [plan.condition for plan in plans]
            self.validations.append(validation_record(system, plans[0].band_hz, conditions))
        return self._numbers[system.design.key]


def _ranked(findings: Sequence[Finding]) -> list[Finding]:
    """Strongest first; suspects capped at one bound keep the order of their unbounded LRs.

    Those too stop at the validation's most extreme trial, beyond which raw scores decide.
    """

    def strength(each: Finding) -> tuple[float | None, ...]:
        return each.log10_lr, each.unbounded_log10_lr, sum(s.score or 0 for s in each.systems)

    weighed = sorted((each for each in findings if each.no_lr is None), key=strength, reverse=True)
    ranked = [replace(finding, rank=rank) for rank, finding in enumerate(weighed, 1)]
    return ranked + [finding for finding in findings if finding.no_lr]


def _run_caveats(
    settings: Settings, groups: Sequence[Sequence[Survey]], known: Mapping[str, Sequence[Source]]
) -> list[Caveat]:
    caveats = []
    if len(groups[0]) > 1:
        text = (
            "The questioned recordings were pooled on the assumption that they share a speaker: "
            + settings.pooling_assumption
        )
        caveats.append(Caveat("questioned_pooled", text))
    if len(groups) > 1:
        text = "Each questioned recording has its own likelihood ratio. Never multiply them."
        caveats.append(Caveat("several_questioned", text))
    if len(known) > 1:
        text = (
            "Each suspect is weighed against the population, not against the other suspects. The "
            "first in rank need not be the speaker."
        )
        caveats.append(Caveat("several_suspects", text))
    return caveats
