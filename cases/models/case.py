from datetime import date

from django.db import models
from django.utils import timezone

from cases.models.authored import Authored
from cases.models.user import User


class Case(Authored):
    class State(models.TextChoices):
        OPEN = "open"
        CLOSED = "closed"
        DISPOSED = "disposed"

    class Kind(models.TextChoices):
        COMPARISON = "comparison", "Questioned against known speaker"
        DISPUTED = "disputed", "Disputed utterance among known speakers"

    reference = models.CharField(max_length=100, db_index=True)
    title = models.CharField(max_length=200, blank=True)
    kind = models.CharField(max_length=12, choices=Kind, default=Kind.COMPARISON)
    instructions = models.TextField("instructions and facts supplied", blank=True)
    due_on = models.DateField(null=True, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN, db_index=True)
    blind_order = models.BooleanField(default=False, db_index=True)
    legal_hold = models.BooleanField(default=False)
    synthetic = models.BooleanField(default=False)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.reference

    @property
    def overdue(self) -> bool:
        return self.state == self.State.OPEN and (self.due_on or date.max) < timezone.localdate()


class Assignment(models.Model):
    class Role(models.TextChoices):
        ANALYST = "analyst"
        REVIEWER = "reviewer"
        CLIENT = "client", "Upload client"

    case = models.ForeignKey(Case, models.CASCADE, related_name="assignments")
    user = models.ForeignKey(User, models.PROTECT, related_name="assignments")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["case", "user"], name="one_role_a_case")]


class Propositions(Authored):
    """One version of the two competing propositions. A change is a new version."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="propositions")
    version = models.PositiveIntegerField()
    same_speaker = models.TextField()
    different_speaker = models.TextField()

    class Meta:
        ordering = ["version"]
        constraints = [models.UniqueConstraint(fields=["case", "version"], name="one_version")]
