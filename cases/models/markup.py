from django.db import models

from cases.models.authored import Authored
from cases.models.job import Job
from cases.models.recording import Recording


class Markup(Authored):
    """A revision of a recording's tiers. Small edits in quick succession share one."""

    class Kind(models.TextChoices):
        SPEAKER = "speaker", "Speaker"
        EXCLUSION = "exclusion", "Left out"
        TRANSCRIPT = "transcript", "Transcript"
        NOTE = "note", "Notes"

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="markups")
    revision = models.PositiveIntegerField()
    # Rises at every save, so that a save from an older copy can be told and turned away.
    version = models.PositiveIntegerField()
    # [{"name", "kind", "items": [[start_s, end_s, text], ...]}, ...]
    tiers = models.JSONField(default=list)
    summary = models.CharField(max_length=100)
    # Something rests on this revision, so the next edit starts another.
    sealed = models.BooleanField(default=False)
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["recording_id", "revision"]
        constraints = [
            models.UniqueConstraint(fields=["recording", "revision"], name="one_markup_revision")
        ]


class SpeakerProposal(models.Model):
    """Stretches for each voice that clustering found. They count for nothing until marked."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="speaker_proposals")
    channel = models.PositiveSmallIntegerField()
    speakers = models.PositiveSmallIntegerField()
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    method = models.CharField(max_length=200, blank=True)
    # A list of [start_s, end_s] for each voice.
    turns = models.JSONField(default=list)
