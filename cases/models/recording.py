from pathlib import Path

from django.db import models

from analysis.sources import Source
from analysis.spans import Span
from cases import storage
from cases.models.authored import Authored
from cases.models.case import Case
from cases.models.job import Job
from cases.models.user import User


class Recording(models.Model):
    """An original file, byte for byte, with its custody. A corpus's recordings have no case."""

    class Role(models.TextChoices):
        QUESTIONED = "questioned"
        KNOWN = "known"
        REFERENCE = "reference"

    case = models.ForeignKey(Case, models.CASCADE, null=True, related_name="recordings")
    role = models.CharField(max_length=10, choices=Role)
    filename = models.CharField(max_length=255)
    sha256 = storage.StoredFileField()
    size_bytes = models.PositiveBigIntegerField()
    supplied_by = models.CharField(max_length=200, blank=True)
    uploaded_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    uploaded_at = models.DateTimeField(auto_now_add=True)
    # Why it is no longer used. A withdrawn recording stays on record.
    withdrawn = models.TextField(blank=True)
    # One sheet a channel, each `analysis.audio.triage.Triage` as JSON.
    triage = models.JSONField(default=list)
    triage_job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["case", "role", "sha256"], name="one_copy_a_role")
        ]

    def __str__(self) -> str:
        return self.filename

    @property
    def path(self) -> Path:
        return storage.path(self.sha256)

    def source(self, channel: int | None = None, spans: tuple[Span, ...] = ()) -> Source:
        return Source(self.path, self.sha256, self.filename, channel, spans)


class Sample(Authored):
    """One revision of the speaker's stretches on one channel of a recording."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="samples")
    revision = models.PositiveIntegerField()
    channel = models.PositiveSmallIntegerField()
    rate_hz = models.PositiveIntegerField()
    # [start, end) pairs in samples at `rate_hz`; none means the whole recording.
    offsets = models.JSONField(default=list)
    # Known samples with one label are pooled; each label gets its own LR.
    speaker = models.CharField(max_length=100, blank=True)
    # What the analyst declares of the speech, by the names in `cases.samples.FACTS`.
    facts = models.JSONField(default=dict)

    class Meta:
        ordering = ["recording_id", "revision"]
        constraints = [
            models.UniqueConstraint(fields=["recording", "revision"], name="one_sample_revision")
        ]

    @property
    def spans(self) -> tuple[Span, ...]:
        return tuple(Span(start / self.rate_hz, end / self.rate_hz) for start, end in self.offsets)

    def source(self) -> Source:
        return self.recording.source(self.channel, self.spans)
