from django.db import models

from analysis.conditions.recipe import Clip, Recipe
from analysis.sources import Source
from analysis.spans import Span
from cases import storage
from cases.models.authored import Authored
from cases.models.case import Case
from cases.models.corpus import Population
from cases.models.job import Job
from cases.models.recording import Sample


class Simulation(Authored):
    """One revision of the recipe for a questioned recording, or for a suspect's known ones."""

    class Origin(models.TextChoices):
        ESTIMATED = "estimated", "Estimated from the audio"
        ANALYST = "analyst", "Set by the analyst"

    case = models.ForeignKey(Case, models.CASCADE, related_name="simulations")
    samples = models.ManyToManyField(Sample, related_name="+")
    population = models.ForeignKey(Population, models.RESTRICT, related_name="+")
    origin = models.CharField(max_length=10, choices=Origin)
    reason = models.TextField(blank=True)
    # `Recipe.as_json()`; None until an estimate has been made.
    recipe = models.JSONField(null=True)
    # The lab's files that the recipe names, so that they travel with the case's disclosure.
    response_sha256 = storage.StoredFileField(blank=True)
    noise_sha256 = storage.StoredFileField(blank=True)
    # `Estimate` as JSON, and one `Fairness` for each sample, in order.
    estimate = models.JSONField(null=True)
    checks = models.JSONField(default=list)
    job = models.ForeignKey(Job, models.RESTRICT, related_name="+")

    class Meta:
        ordering = ["id"]

    @property
    def steps(self) -> Recipe | None:
        return None if self.recipe is None else Recipe.from_json(self.recipe)

    @property
    def caveats(self) -> list[dict[str, str]]:
        return [caveat for check in self.checks for caveat in check["caveats"]]


class SavedRecipe(Authored):
    """A recipe for use in any case. It never refers to an exhibit's audio."""

    name = models.CharField(max_length=100, unique=True)
    recipe = models.JSONField()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def steps(self) -> Recipe:
        return Recipe.from_json(self.recipe)


class LabSound(Authored):
    """An impulse response or a noise that the lab has recorded."""

    class Kind(models.TextChoices):
        RESPONSE = "response", "Impulse response"
        NOISE = "noise", "Noise"

    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=100)
    sha256 = storage.StoredFileField(unique=True)
    # How much of its first channel is used.
    duration_s = models.FloatField()

    class Meta:
        ordering = ["kind", "name"]

    def __str__(self) -> str:
        return self.name

    @property
    def clip(self) -> Clip:
        return Clip(self.sha256, 0, (Span(0.0, self.duration_s),))

    def source(self) -> Source:
        return Source(storage.path(self.sha256), self.sha256, self.name)
