from django.db import models

from cases.models.authored import Authored
from cases.models.case import Case, Propositions
from cases.models.corpus import Population
from cases.models.job import Job
from cases.models.recording import Sample
from cases.storage import StoredFileField


class Comparison(Authored):
    """One run, with all that is needed to run it again. Every run stays on record."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="comparisons")
    number = models.PositiveIntegerField()
    propositions = models.ForeignKey(Propositions, models.RESTRICT, related_name="+")
    population = models.ForeignKey(Population, models.RESTRICT, related_name="comparisons")
    samples = models.ManyToManyField(Sample, related_name="+")
    settings = models.JSONField()
    # `cases.staleness.inputs` when the run was asked for.
    inputs = models.JSONField()
    # The labels, token reviews and counts that its systems used: `cases.acoustics.labels.freeze`.
    labels = models.JSONField(default=dict)
    job = models.OneToOneField(Job, models.RESTRICT, related_name="comparison")
    # `analysis.comparison.results.Comparison` as JSON, and its headlines.
    result = models.JSONField(null=True)
    summary = models.JSONField(default=list)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["case", "number"], name="one_run_number")]

    def __str__(self) -> str:
        return f"Run {self.number}"


class ImportedValidation(Authored):
    """Another system's scores, validated as ours are."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="imported_validations")
    name = models.CharField(max_length=200)
    filename = models.CharField(max_length=255)
    sha256 = StoredFileField()
    job = models.OneToOneField(Job, models.RESTRICT, related_name="imported_validation")
    # `analysis.comparison.results.Validation` as JSON.
    result = models.JSONField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name
