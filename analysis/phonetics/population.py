"""The population measured as the exhibits are: in each one's condition, at its duration."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from analysis.cache import Arrays
from analysis.comparison.declarations import mixed_sexes, wrong_population
from analysis.comparison.planning import Plan, pool_for
from analysis.comparison.population import screen
from analysis.comparison.preparation import Store
from analysis.comparison.recipes import Recipes
from analysis.comparison.settings import Declared, Settings
from analysis.comparison.survey import survey
from analysis.errors import Caveat
from analysis.phonetics import voice
from analysis.phonetics.annotation import annotated
from analysis.phonetics.results import number
from analysis.phonetics.typicality import Reference, flat_values
from analysis.runtime import Runtime
from analysis.sources import Member, Side, Source
from analysis.systems.base import RATE_HZ, Extractor, Speech


class Acoustics(Extractor):
    name = "acoustics"
    version = voice.VERSION
    needs_labels = True

    def extract(self, speech: Speech) -> Arrays:
        source = speech.source
        found = voice.measure_voice(
            speech.samples, RATE_HZ, speech.spans, spans=source.spans, tiers=source.tiers
        )
        curves = {name: c for m in found.measures.values() for name, c in m.curves.items()}
        values = np.frombuffer(json.dumps(flat_values(found)).encode(), np.uint8)
        return {
            "values": values,
            **{name: np.array(curve, np.float32) for name, curve in curves.items()},
        }


def measure_population(
    groups: Sequence[tuple[Side, Sequence[Source]]],
    population: Sequence[Member],
    settings: Settings,
    runtime: Runtime,
    *,
    with_labels: bool,
) -> dict[str, Reference]:
    """By exhibit's name. Each group shares a condition, and the questioned ones come first.

    An exhibit without speech gets none. Aligning the population is slow, so it is done only
    `with_labels`, when the exhibits have tokens to set beside its own.
    """
    exhibits = [source for _, sources in groups for source in sources]
    sources = [member.source for member in population]
    if with_labels:
        work = partial(annotated, cache=runtime.cache)
        sources = runtime.map(work, sources, stage="Aligning the population's transcripts")
    members = [
        replace(member, source=source if with_labels else replace(source, tiers=()))
        for member, source in zip(population, sources, strict=True)
    ]
    screened, _, caveats = screen(members, exhibits, settings.case_speakers, runtime)
    members = [member for member, _ in screened]
    recipes = Recipes(exhibits[0], exhibits, population, settings, runtime)
    references = {}
    for side, own in groups:
        found = survey(own, runtime, stage="Finding the case's speech")
        if not (found := [each for each in found if not each.problem]):
            continue
        pool = pool_for(side, found, screened, recipes)
        for exhibit in found:
            name = exhibit.source.name
            unlike = _unlike(name, settings.declared, members)
            plan = Plan(pool, pool.rung_s(exhibit.net_s), pool.band_hz)
            every = (*unlike, *mixed_sexes(members), *pool.choice.caveats, *caveats)
            references[name] = replace(_measured(plan, runtime), caveats=every)
    return references


def _measured(plan: Plan, runtime: Runtime) -> Reference:
    extractor, store = Acoustics(), Store(runtime.cache, None, None)
    listed = plan.references([extractor], store, 0, runtime)
    done = [(row, found) for row in listed if (found := store.features(row.prepared, extractor))]
    values = [json.loads(found.pop("values").tobytes()) for _, found in done]
    curves = {
        name: np.mean([found[name] for _, found in done if name in found], axis=0)
        for name in sorted({name for _, found in done for name in found})
    }
    steps = "; ".join(step.rstrip(".") for step in plan.condition.steps) or "as recorded"
    return Reference(
        description=f"{plan.net_s:g} s of speech a recording. Condition: {steps}.",
        speakers=[row.speaker for row, _ in done],
        sessions=[row.session for row, _ in done],
        values={key: [row.get(key) for row in values] for key in sorted(set().union(*values))},
        curves={name: [number(v) or 0.0 for v in curve] for name, curve in curves.items()},
    )


def _unlike(name: str, declared: Mapping[str, Declared], members: Sequence[Member]) -> list[Caveat]:
    facts, caveats = declared.get(name, Declared()), []
    if wrong := wrong_population({name: facts}, members):
        text = (
            f"The sex or language declared for {name} is not the population's, so its percentiles "
            "do not show how common the voice is among people like its speaker."
        )
        caveats.append(Caveat(wrong.code, text))
    styles = {member.metadata.get("style", "").lower() for member in members} - {""}
    if facts.style and styles and facts.style.lower() not in styles:
        text = (
            f"The speaking style of {name} is {facts.style} and the population's is "
            f"{', '.join(sorted(styles))}. Pitch, tempo and pauses change with style."
        )
        caveats.append(Caveat("style_differs", text))
    return caveats
