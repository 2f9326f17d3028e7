from django.db import models

from cases.models.case import Case, Propositions
from cases.models.corpus import Population
from cases.models.job import Job
from cases.models.recording import Sample
from cases.models.user import User


class Comparison(models.Model):
    """One run, with all that is needed to run it again. Every run stays on record."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="comparisons")
    number = models.PositiveIntegerField()
    propositions = models.ForeignKey(Propositions, models.RESTRICT, related_name="+")
    population = models.ForeignKey(Population, models.RESTRICT, related_name="comparisons")
    samples = models.ManyToManyField(Sample, related_name="+")
    settings = models.JSONField()
    # Why the questioned recordings are taken to share a speaker; blank where they are not pooled.
    pooling_assumption = models.TextField(blank=True)
    # `cases.staleness.inputs` when the run was asked for.
    inputs = models.JSONField()
    job = models.OneToOneField(Job, models.RESTRICT, related_name="comparison")
    result = models.JSONField(null=True)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["case", "number"], name="one_run_number")]

    def __str__(self) -> str:
        return f"Run {self.number}"
