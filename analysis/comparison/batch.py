"""Many pairs that share their two conditions, with one recipe a side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from analysis.comparison.choice import choose_systems, labelled, labelled_members
from analysis.comparison.crossvalidation import ValidatedSystem
from analysis.comparison.declarations import mixed_sexes
from analysis.comparison.design import Fold, fold_of
from analysis.comparison.excerpts import Treatment, opening
from analysis.comparison.ladder import common_band_hz, duration_rung_s
from analysis.comparison.planning import Plan, Pool, pool_for, validated
from analysis.comparison.population import owners, screen
from analysis.comparison.preparation import Prepared, prepare
from analysis.comparison.recipes import Recipes
from analysis.comparison.record import provenance, validation_record
from analysis.comparison.remoteness import PROFILE, Range
from analysis.comparison.results import Provenance, Validation
from analysis.comparison.settings import Settings
from analysis.comparison.survey import SAME_AUDIO, Survey, share_audio, survey
from analysis.comparison.weighing import CHANCE, UNMEASURED
from analysis.errors import Caveat, Refusal
from analysis.runtime import Runtime
from analysis.sources import SIDES, Member, Source

# One validation stands for exhibits from this much of its duration to this much.
SHORTEST_SHARE, LONGEST_SHARE = 0.6, 2.5


@dataclass(frozen=True)
class Pair:
    """`speakers` are population speakers known to be this pair's own."""

    questioned: Source
    known: Source
    speakers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Outcome:
    """A pair that cannot be scored has a log10 LR of 0, and `flag` says why."""

    log10_lr: float = 0.0
    unbounded_log10_lr: float = 0.0
    flag: str = ""


@dataclass(frozen=True)
class Batch:
    """One outcome a pair, in order. The validation that served the most pairs comes first."""

    outcomes: list[Outcome]
    validations: list[Validation]
    caveats: list[Caveat]
    provenance: Provenance


def batch(
    pairs: Sequence[Pair], population: Sequence[Member], settings: Settings, runtime: Runtime
) -> Batch:
    """A population speaker who is named for a pair, or whose audio is in it, is left out of all
    that is fitted for that pair."""
    systems, store = choose_systems(settings, runtime)
    population = labelled_members(population, systems, runtime)
    members, _, caveats = screen(population, [], settings.case_speakers, runtime)
    sources = list(dict.fromkeys(s for pair in pairs for s in (pair.questioned, pair.known)))
    found = survey(labelled(sources, systems, runtime), runtime, stage="Finding the pairs' speech")
    surveys = dict(zip(sources, found, strict=True))
    outcomes = [
        Outcome(flag=surveys[p.questioned].problem or surveys[p.known].problem) for p in pairs
    ]
    sound = {index: pair for index, pair in enumerate(pairs) if not outcomes[index].flag}
    if not sound:
        raise Refusal(f"No pair can be scored. {outcomes[0].flag if pairs else 'List some.'}")

    sides = [{(s := getattr(p, side)): surveys[s] for p in sound.values()} for side in SIDES]
    exhibits = list(sides[0] | sides[1])
    own = dict(zip(exhibits, owners(exhibits, members, runtime), strict=True))
    recipes = Recipes(None, exhibits, population, settings, runtime)
    pools = [pool_for(s, list(sides[n].values()), members, recipes) for n, s in enumerate(SIDES)]
    band_hz = common_band_hz(pools[0].band_hz, pools[1].band_hz)

    def prepared(plan: Plan, chosen: Sequence[Source]) -> dict[Source, Prepared]:
        excerpts = [opening(surveys[s], _treatment(plan, surveys[s])) for s in chosen]
        stage = f"Measuring the {plan.pool.side} recordings"
        ready = prepare(excerpts, [*systems, PROFILE], store, runtime, stage=stage)
        return dict(zip(chosen, ready, strict=True))

    served = []
    classes = [_classes(side, pool) for side, pool in zip(sides, pools, strict=True)]
    for rungs_s in product(*classes):
        plans = [Plan(pool, rung_s, band_hz) for pool, rung_s in zip(pools, rungs_s, strict=True)]
        voices, enrolled = (prepared(plans[n], classes[n][rungs_s[n]]) for n in (0, 1))
        chosen = {n: p for n, p in sound.items() if p.questioned in voices and p.known in enrolled}
        if chosen:
            system = validated(plans[0], plans[1], systems, store, settings, runtime)
            record = validation_record(system, band_hz, [plan.condition for plan in plans])
            served.append((len(chosen), record))
            runtime.progress("Scoring the pairs", 0.0)
            for index, outcome in _weigh(system, record, chosen, voices, enrolled, own).items():
                pair = pairs[index]
                # The same audio always scores high, so only those pairs need the slow look.
                twice = outcome.log10_lr > 0 and share_audio(
                    pair.questioned, pair.known, store.cache
                )
                outcomes[index] = Outcome(flag=SAME_AUDIO) if twice else outcome

    caveats += mixed_sexes([member for member, _ in members])
    caveats += [caveat for pool in pools for caveat in pool.choice.caveats]
    caveats += [
        Caveat("damaged_file", f"{s.source.name}: {text}") for s in found for text in s.damage
    ]
    used = replace(
        settings, questioned_recipe=pools[0].choice.recipe, known_recipe=pools[1].choice.recipe
    )
    validations = [record for _, record in sorted(served, key=lambda each: -each[0])]
    return Batch(outcomes, validations, caveats, provenance(used, systems, runtime))


def _classes(exhibits: Mapping[Source, Survey], pool: Pool) -> dict[float, list[Source]]:
    """The exhibits by the step of the ladder at which they are validated."""
    longest_s = pool.rung_s(np.inf)
    left = {source: min(each.net_s, longest_s) for source, each in exhibits.items()}
    classes: dict[float, list[Source]] = {}
    while left:
        rung_s = duration_rung_s(sorted(left.values())[len(left) // 2])
        near = [s for s, net_s in left.items() if SHORTEST_SHARE <= net_s / rung_s <= LONGEST_SHARE]
        classes[rung_s] = near
        left = {source: left[source] for source in left.keys() - near}
    return classes


def _treatment(plan: Plan, exhibit: Survey) -> Treatment:
    """Each exhibit is cut only as it would be in a case of its own."""
    return replace(plan, net_s=plan.pool.rung_s(exhibit.net_s)).for_case(exhibit.net_s)


def _weigh(
    system: ValidatedSystem,
    validation: Validation,
    pairs: Mapping[int, Pair],
    voices: Mapping[Source, Prepared],
    enrolled: Mapping[Source, Prepared],
    own: Mapping[Source, Sequence[Member]],
) -> dict[int, Outcome]:
    if not validation.better_than_chance:
        return dict.fromkeys(pairs, Outcome(flag=CHANCE.text))
    outcomes, folds, reach = {}, dict[Fold, list[int]](), Range(system)
    for index, pair in pairs.items():
        speakers = {*pair.speakers, *(m.speaker for m in (*own[pair.questioned], *own[pair.known]))}
        blocks = sorted(system.design.blocks_of(speakers))
        if len(blocks) > 2:
            outcomes[index] = Outcome(flag="More than two population speakers are in this pair.")
        elif reason := reach.objection(voices[pair.questioned], [enrolled[pair.known]]):
            outcomes[index] = Outcome(flag=reason.text)
        else:
            folds.setdefault(fold_of(blocks[0], blocks[-1]) if blocks else (), []).append(index)
    for fold, indices in folds.items():
        rows, columns = (
            {source: n for n, source in enumerate({getattr(pairs[i], side): 0 for i in indices})}
            for side in SIDES
        )
        table = system.score([voices[s] for s in rows], [[enrolled[s]] for s in columns], fold)
        scores = np.array(
            [table[rows[pairs[i].questioned], columns[pairs[i].known]] for i in indices]
        )
        log10_lrs = system.fusion(without=fold).apply(scores).tolist()
        for index, log10_lr, missing in zip(
            indices, log10_lrs, np.isnan(scores).all(1), strict=True
        ):
            pair, flag = pairs[index], UNMEASURED.text if missing else ""
            share = reach.bound_share(voices[pair.questioned], [enrolled[pair.known]])
            bounded = validation.bounds.lowered(share).clip(log10_lr)
            outcomes[index] = Outcome(bounded, log10_lr, flag)
    return outcomes
