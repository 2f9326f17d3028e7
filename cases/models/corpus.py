from typing import cast

from django.db import models

from analysis.sources import Member, Side
from cases.models.authored import Authored
from cases.models.case import Case
from cases.models.job import Job
from cases.models.recording import Recording
from cases.storage import StoredFileField


class Corpus(Authored):
    """Reference recordings, open to all staff. It has entries only once it is ready."""

    class State(models.TextChoices):
        CHECKING = "checking"
        PREVIEW = "preview"
        IMPORTING = "importing"
        READY = "ready"

    name = models.CharField(max_length=200)
    licence = models.TextField("licence or consent")
    synthetic = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.CHECKING)
    archive_sha256 = StoredFileField(blank=True)
    preview = models.JSONField(default=dict)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name


class Speaker(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="speakers")
    code = models.CharField(max_length=200)

    class Meta:
        ordering = ["code"]
        constraints = [models.UniqueConstraint(fields=["corpus", "code"], name="one_speaker_code")]

    def __str__(self) -> str:
        return self.code


class CorpusEntry(models.Model):
    """A recording's row in its corpus: who, on what occasion, and free metadata."""

    speaker = models.ForeignKey(Speaker, models.CASCADE, related_name="entries")
    recording = models.OneToOneField(Recording, models.CASCADE, related_name="entry")
    session = models.CharField(max_length=200)
    channel = models.PositiveSmallIntegerField(null=True)
    condition = models.CharField(max_length=10, blank=True)
    metadata = models.JSONField(default=dict)

    class Meta:
        ordering = ["id"]

    def member(self) -> Member:
        condition = cast("Side | None", self.condition or None)
        source = self.recording.source(self.channel)
        return Member(source, self.speaker.code, self.session, condition, self.metadata)


class Population(Authored):
    """A case's relevant population, frozen: a change is a new population."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="populations")
    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="populations")
    name = models.CharField(max_length=200)
    # Conditions on the metadata, as `--where` takes them.
    criteria = models.JSONField(default=list)
    rationale = models.TextField()
    excluded_speakers = models.JSONField(default=list)
    exclusion_reason = models.TextField(blank=True)
    entries = models.ManyToManyField(CorpusEntry, related_name="+")
    speaker_count = models.PositiveIntegerField()
    recording_count = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def members(self) -> list[Member]:
        return [entry.member() for entry in self.entries.select_related("speaker", "recording")]
