from django.db import models

from cases.models.authored import Authored
from cases.models.case import Case
from cases.models.corpus import Corpus, Population
from cases.models.job import Job
from cases.models.recording import Sample


class Exploration(Authored):
    """A look at a case's population or, with no case, at part of a corpus."""

    case = models.ForeignKey(Case, models.CASCADE, null=True, related_name="explorations")
    population = models.ForeignKey(Population, models.RESTRICT, null=True, related_name="+")
    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="explorations")
    criteria = models.JSONField(default=list)
    samples = models.ManyToManyField(Sample, related_name="+")
    components = models.PositiveSmallIntegerField()
    # The VPA protocol whose ratings were used, and those ratings as they stood.
    protocol = models.CharField(max_length=250, blank=True)
    ratings = models.JSONField(default=dict)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    result = models.JSONField(null=True)
    divergences = models.JSONField(default=dict)
    fusion_job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    fusions = models.JSONField(default=list)

    class Meta:
        ordering = ["-id"]
