"""Validation of a population by itself, with no case."""

from collections.abc import Sequence

from analysis.comparison.choice import choose_systems, labelled_members
from analysis.comparison.crossvalidation import ValidatedSystem, cross_validate
from analysis.comparison.design import Reference, lay_out
from analysis.comparison.excerpts import Treatment, opening
from analysis.comparison.ladder import DURATIONS_S, Band, band_rung_hz, common_band_hz
from analysis.comparison.population import Surveyed, require_speakers, surveyed
from analysis.comparison.preparation import prepare
from analysis.comparison.record import provenance, validation_record
from analysis.comparison.results import Condition, ValidationRun
from analysis.comparison.settings import Settings
from analysis.conditions.recipe import Recipe
from analysis.runtime import Runtime
from analysis.sources import SIDES, Member, Side


def validate(population: Sequence[Member], settings: Settings, runtime: Runtime) -> ValidationRun:
    """Every questioned recording against every known one, except within a recording session.

    A member with no condition serves on both sides, through the settings' recipes if there are
    any. No trial is dropped: one that cannot be scored has a log10 LR of 0 and a flag.
    """
    system, band_hz, conditions = validated_alone(population, settings, runtime)
    ran = [fitting.system for fitting in system.fittings]
    return ValidationRun(
        validation_record(system, band_hz, conditions), provenance(settings, ran, runtime)
    )


def validated_alone(
    population: Sequence[Member], settings: Settings, runtime: Runtime
) -> tuple[ValidatedSystem, Band, list[Condition]]:
    """The system behind `validate`, the band that both sides share, and their conditions."""
    systems, store = choose_systems(settings, runtime)
    everyone = surveyed(labelled_members(population, systems, runtime), runtime)
    require_speakers([m for m, found in everyone if not found.problem], after=" and usable speech")
    sides = {side: [e for e in everyone if e[0].condition in (side, None)] for side in SIDES}
    recipes = {side: settings.recipe_for(side) or Recipe() for side in SIDES}
    own_hz = {side: _band_hz(sides[side], recipes[side]) for side in SIDES}
    band_hz = common_band_hz(*own_hz.values())

    def treatment(member: Member, side: Side) -> Treatment:
        recipe = Recipe() if member.condition else recipes[side]
        return Treatment(DURATIONS_S[-1], band_hz, own_hz[side], recipe, seed=settings.seed)

    listed = [(side, *each) for side in SIDES for each in sides[side]]
    excerpts = [opening(found, treatment(member, side)) for side, member, found in listed]
    prepared = prepare(excerpts, systems, store, runtime, stage="Measuring the population")
    references = [
        Reference(each, member.speaker, member.session)
        for each, (_, member, _) in zip(prepared, listed, strict=True)
    ]
    count = len(sides["questioned"])
    design = lay_out(references[:count], references[count:], seed=settings.seed)
    system = cross_validate(design, systems, settings.calibration, store, runtime)
    return system, band_hz, [_condition(side, sides[side], recipes[side]) for side in SIDES]


def _band_hz(members: Sequence[Surveyed], recipe: Recipe) -> Band:
    recorded = band_rung_hz([found.band_hz for _, found in members if not found.problem])
    return band_rung_hz([recipe.passband_hz(recorded)])


def _condition(side: Side, members: Sequence[Surveyed], recipe: Recipe) -> Condition:
    if all(member.condition for member, _ in members):
        return Condition(side, "recorded", Recipe().as_json(), [], None, 1)
    origin = "none" if recipe == Recipe() else "analyst"
    return Condition(side, origin, recipe.as_json(), recipe.describe(), None, 1)
