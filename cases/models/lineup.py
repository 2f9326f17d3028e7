from django.db import models
from django.utils import timezone

from cases.models.authored import Authored
from cases.models.case import Case
from cases.models.corpus import Corpus
from cases.models.job import Job
from cases.models.recording import Recording, Sample
from cases.storage import StoredFileField


class Lineup(Authored):
    """A voice line-up as it was asked for, with the foils that were proposed."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="lineups")
    number = models.PositiveIntegerField()
    suspect = models.ForeignKey(Sample, models.RESTRICT, related_name="+")
    description = models.TextField()
    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="+")
    criteria = models.JSONField(default=list)
    foil_count = models.PositiveSmallIntegerField()
    seconds = models.PositiveSmallIntegerField()
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    proposal = models.JSONField(null=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["case", "number"], name="one_lineup_number")]

    def __str__(self) -> str:
        return f"Line-up {self.number}"


class LineupCut(Authored):
    """One set of samples. Cutting again makes a new set, which needs its own fairness test."""

    lineup = models.ForeignKey(Lineup, models.CASCADE, related_name="cuts")
    number = models.PositiveIntegerField()
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    result = models.JSONField(null=True)

    class Meta:
        ordering = ["id"]


class LineupVoice(models.Model):
    """Number 0 is the suspect. No number ever reaches a listener."""

    cut = models.ForeignKey(LineupCut, models.CASCADE, related_name="voices")
    number = models.PositiveSmallIntegerField()
    speaker = models.CharField(max_length=200, blank=True)
    recording = models.ForeignKey(Recording, models.RESTRICT, related_name="+")
    channel = models.PositiveSmallIntegerField(null=True)
    from_s = models.FloatField(default=0)
    sha256 = StoredFileField(blank=True)

    class Meta:
        ordering = ["cut_id", "number"]

    def __str__(self) -> str:
        return f"Foil {self.number}" if self.number else "Suspect"


class Sitting(Authored):
    """One listener's single-use link, and what they did with it."""

    undisclosed = ("token_sha256", "browser_sha256")

    cut = models.ForeignKey(LineupCut, models.CASCADE, related_name="sittings")
    mock = models.BooleanField()
    witness = models.CharField(max_length=200, blank=True)
    # The fairness test as it stood when a witness's link was made, and why it went ahead anyway.
    fairness = models.TextField(blank=True)
    reason = models.TextField(blank=True)
    instructions = models.JSONField()
    token_sha256 = models.CharField(max_length=64, db_index=True)
    browser_sha256 = models.CharField(max_length=64, blank=True)
    # The voices' numbers, in the order that this listener hears them.
    order = models.JSONField()
    # [place from 1, ISO time] for each time that a voice was played to its end.
    plays = models.JSONField(default=list)
    # A place from 1. None, once answered, means "not present".
    choice = models.PositiveSmallIntegerField(null=True)
    confidence = models.PositiveSmallIntegerField(null=True)
    remarks = models.TextField(blank=True)
    withdrawn = models.TextField(blank=True)
    expires_at = models.DateTimeField()
    begun_at = models.DateTimeField(null=True)
    answered_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]

    @property
    def state(self) -> str:
        if self.answered_at:
            return "answered"
        if self.withdrawn:
            return "withdrawn"
        if self.expires_at < timezone.now():
            return "expired"
        return "begun" if self.begun_at else "waiting"

    @property
    def live(self) -> bool:
        return self.state in ("waiting", "begun")

    @property
    def heard(self) -> int:
        """How many voices have been heard to their end; they are first heard in order."""
        return max((place for place, _ in self.plays), default=0)

    @property
    def chosen_voice(self) -> int | None:
        return None if self.choice is None else self.order[self.choice - 1]
