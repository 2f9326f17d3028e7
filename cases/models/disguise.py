from django.db import models

from cases.models.authored import Authored
from cases.models.case import Case
from cases.models.corpus import Corpus
from cases.models.job import Job
from cases.models.recording import Sample
from cases.storage import StoredFileField


class DisguisedCopy(Authored):
    """A sample with its voice changed, and how recognisable that leaves it among a corpus."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="disguised_copies")
    sample = models.ForeignKey(Sample, models.RESTRICT, related_name="+")
    settings = models.JSONField()
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    sha256 = StoredFileField(blank=True)
    caveats = models.JSONField(default=list)
    corpus = models.ForeignKey(Corpus, models.PROTECT, null=True, related_name="+")
    criteria = models.JSONField(default=list)
    # Another recording of the same speaker, to recognise them from.
    other = models.ForeignKey(Sample, models.RESTRICT, null=True, related_name="+")
    recognition_job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    recognition = models.JSONField(null=True)

    class Meta:
        ordering = ["-id"]
