from django.db import models

from cases.models.authored import Authored
from cases.models.case import Case
from cases.models.corpus import Corpus
from cases.models.job import Job
from cases.models.recording import Sample


class Search(Authored):
    """The speakers of a corpus, ranked against one of a case's samples."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="searches")
    sample = models.ForeignKey(Sample, models.RESTRICT, related_name="+")
    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="+")
    criteria = models.JSONField(default=list)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    result = models.JSONField(null=True)

    class Meta:
        ordering = ["-id"]


class LabelCheck(models.Model):
    """A search of a corpus against itself, for duplicate and mislabelled speakers."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="label_checks")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    result = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
