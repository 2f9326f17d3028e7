from dataclasses import asdict
from functools import partial
from typing import Any

from analysis.comparison.settings import Settings
from analysis.errors import Refusal
from analysis.phonetics.exhibits import measure_exhibit
from analysis.phonetics.population import measure_population
from analysis.phonetics.typicality import Reference
from analysis.sources import Side, Source
from cases import audit, comparisons
from cases.acoustics import labels
from cases.conditions import library
from cases.jobs.runner import Work


def run(work: Work) -> None:
    measurement, runtime = work.job.measurement, work.runtime(with_model=False)
    marked = list(measurement.samples.select_related("recording"))
    exhibits = comparisons.exhibits_of(marked, measurement.labels)
    settings, sources = Settings.from_json(measurement.settings), exhibits.sources
    ids = {name: str(s.recording_id) for name, s in zip(exhibits.declared, marked, strict=True)}
    task = partial(measure_exhibit, declared=settings.declared, cache=runtime.cache)
    found = dict(
        zip(
            [ids[s.name] for s in sources],
            runtime.map(task, sources, stage="Measuring the exhibits"),
            strict=True,
        )
    )
    references: dict[str, Reference] = {}
    problem = ""
    if measurement.population:
        library.stock(settings.exhibit_recipes.values(), sources, runtime.cache)
        groups: list[tuple[Side, list[Source]]] = [("questioned", [s]) for s in exhibits.questioned]
        groups += [("known", own) for own in exhibits.known.values()]
        members = labels.members(measurement.population, measurement.labels)
        labelled = any(
            not voice.measures[n].withheld
            for voice, _ in found.values()
            for n in ("vowels", "filled_pauses")
        )
        try:
            references = measure_population(
                groups, members, settings, runtime, with_labels=labelled
            )
        except Refusal as refusal:
            problem = str(refusal)
    result: dict[str, Any] = {
        "voices": {pk: asdict(voice) for pk, (voice, _) in found.items()},
        "candidates": {pk: offered for pk, (_, offered) in found.items()},
        "references": {ids[name]: asdict(each) for name, each in references.items()},
        "population_problem": problem,
    }
    with work.commit():
        measurement.result = result
        measurement.save(update_fields=["result"])
        audit.record(
            None,
            "acoustics.result",
            f"stored the result of acoustic measurement {measurement.number}",
            case=measurement.case,
            measurement=measurement.pk,
            sha256=audit.content_sha256(result),
        )
