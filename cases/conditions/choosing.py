"""Estimating and choosing the recipe for each of a case's exhibits."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from django.db import transaction

from analysis.conditions.recipe import Recipe
from analysis.errors import Refusal
from analysis.sources import Source
from cases import access, audit, blinding, populations, samples, storage
from cases.jobs.ledger import enqueue
from cases.models.case import Case
from cases.models.conditions import LabSound, Simulation
from cases.models.corpus import Population
from cases.models.job import Job
from cases.models.recording import Recording, Sample
from cases.models.user import User

EXAMPLES = 3


@dataclass(frozen=True)
class Group:
    """Samples that share a recipe, as a comparison pools them, and its revisions, oldest first."""

    samples: list[Sample]
    revisions: list[Simulation]

    @property
    def role(self) -> str:
        return self.samples[0].recording.role

    @property
    def name(self) -> str:
        return ", ".join(sample.recording.filename for sample in self.samples)

    @property
    def newest(self) -> Simulation | None:
        return self.revisions[-1] if self.revisions else None

    @property
    def by_analyst(self) -> Recipe | None:
        newest = self.newest
        return newest.steps if newest and newest.origin == Simulation.Origin.ANALYST else None

    def recipe_for(self, population: Population) -> Recipe | None:
        """An estimate says what one population lacks, and does not carry over to another."""
        newest = self.newest
        return newest.steps if newest and newest.population_id == population.pk else self.by_analyst


def groups(case: Case) -> list[Group]:
    """Questioned first. A recipe lapses when the speech that it was chosen for is marked anew."""
    pooled: dict[tuple[bool, object], list[Sample]] = defaultdict(list)
    for sample in samples.current_samples(case):
        known = sample.recording.role == Recording.Role.KNOWN
        pooled[known, sample.speaker if known else sample.pk].append(sample)
    revisions = defaultdict(list)
    for row in case.simulations.select_related("job", "population").prefetch_related("samples"):
        revisions[_audio_of(row.samples.all())].append(row)
    ordered = sorted(pooled.items(), key=lambda item: item[0][0])
    return [Group(marked, revisions[_audio_of(marked)]) for _, marked in ordered]


def _audio_of(marked: Iterable[Sample]) -> str:
    return repr([(sample.recording_id, sample.channel, sample.offsets) for sample in marked])


def visible_groups(user: User | None, case: Case) -> list[Group]:
    hidden = blinding.hides_known(user, case)
    return [g for g in groups(case) if not (hidden and g.role == Recording.Role.KNOWN)]


def group_of(user: User | None, recording: Recording) -> Group:
    blinding.require_recording(user, recording)
    for group in groups(recording.case) if recording.case else []:
        if any(sample.recording_id == recording.pk for sample in group.samples):
            return group
    raise Refusal(f"{recording} is withdrawn or has no marked speaker. See the Recordings step.")


def open_simulation(user: User, simulation_id: int, right: access.Right = "read") -> Simulation:
    _, simulation = access.get_in_case(user, Simulation, simulation_id, right)
    for sample in simulation.samples.select_related("recording"):
        blinding.require_recording(user, sample.recording)
    return simulation


@transaction.atomic
def choose(
    actor: User | None, recording: Recording, recipe: Recipe | None = None, *, reason: str = ""
) -> Simulation:
    """Set the recipe for this recording's group, or with None have it estimated.

    Either way a worker then checks the simulation against the exhibits.
    """
    assert recording.case
    access.begin_change(actor, recording.case)
    group, population = group_of(actor, recording), populations.main_population(recording.case)
    if population is None:
        raise Refusal("A recipe is applied to a population. Define the relevant population first.")
    if recipe is not None:
        if not reason.strip():
            raise Refusal("Say why this recipe suits the exhibit. The report gives the reason.")
        allowed = {sample.recording.sha256 for sample in group.samples}
        allowed.update(LabSound.objects.values_list("sha256", flat=True))
        if any(clip.sha256 not in allowed for clip in recipe.clips):
            raise Refusal("A recipe may use only this exhibit's audio and the lab's own files.")
    before = group.newest and group.newest.steps
    origin = Simulation.Origin.ESTIMATED if recipe is None else Simulation.Origin.ANALYST
    simulation = _add(actor, group, population, recipe, origin, reason)
    verb = "asked for an estimate of" if recipe is None else "set the recipe for"
    changes = {"recipe": (before and before.describe(), recipe and recipe.describe())}
    audit.record(
        actor,
        "conditions.estimate" if recipe is None else "conditions.choose",
        f"{verb} the conditions of recording {recording.pk}",
        case=recording.case,
        changes=changes | {"why": (None, reason)} if recipe else {},
        simulation=simulation.pk,
    )
    return simulation


def _add(
    actor: User | None,
    group: Group,
    population: Population,
    recipe: Recipe | None,
    origin: str,
    reason: str = "",
) -> Simulation:
    case, noise_file = population.case, recipe and recipe.noise and recipe.noise.file
    simulation = case.simulations.create(
        population=population,
        origin=origin,
        reason=reason,
        recipe=recipe and recipe.as_json(),
        response_sha256=recipe.response.sha256 if recipe and recipe.response else "",
        noise_sha256=noise_file.sha256 if noise_file else "",
        job=enqueue(
            "conditions", "Simulate the conditions", actor=actor, queue=Job.Queue.SHORT, case=case
        ),
        created_by=actor,
    )
    simulation.samples.set(group.samples)
    return simulation


def _named(group: Group, exhibits: Sequence[Source]) -> list[str]:
    own = [replace(sample.source(), name="") for sample in group.samples]
    return [source.name for source in exhibits if replace(source, name="") in own]


def recipes_for(population: Population, exhibits: Sequence[Source]) -> dict[str, Recipe]:
    """What the Conditions step shows, by each exhibit's name, for a run's settings."""
    return {
        name: recipe
        for group in groups(population.case)
        if (recipe := group.recipe_for(population)) is not None
        for name in _named(group, exhibits)
    }


def show_used(population: Population, exhibits: Sequence[Source], used: Mapping[str, Any]) -> None:
    """Put on the Conditions step the recipes, by exhibit name, that a run estimated for itself."""
    for group in groups(population.case):
        stored = next((used[name] for name in _named(group, exhibits) if name in used), None)
        if stored and not group.revisions and (recipe := Recipe.from_json(stored)) != Recipe():
            _add(None, group, population, recipe, Simulation.Origin.ESTIMATED)


def revision(case: Case) -> list[list[Any]]:
    """The analyst's recipes, for staleness. Estimates follow from inputs that it has already."""
    return [[g.samples[0].recording_id, g.by_analyst.key] for g in groups(case) if g.by_analyst]


def example_path(simulation: Simulation, number: int) -> Path:
    """The exhibits' excerpts come first, then EXAMPLES simulated ones.

    They lie with the first exhibit, whose noise they may hold, so that disposal removes them.
    """
    first = simulation.samples.select_related("recording")[0]
    return storage.derived_folder(first.recording.sha256) / f"heard-{simulation.pk}-{number}.wav"
