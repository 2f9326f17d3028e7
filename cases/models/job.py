from django.db import models
from django.utils import timezone

from cases.models.authored import Authored
from cases.models.case import Case


class Job(Authored):
    """A piece of work. This row owns its state; the broker only wakes a worker for it."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    class Queue(models.TextChoices):
        SHORT = "short"
        LONG = "long"
        BULK = "bulk"

    UNFINISHED = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=40)
    title = models.CharField(max_length=100)
    arguments = models.JSONField(default=dict)
    queue = models.CharField(max_length=5, choices=Queue)
    case = models.ForeignKey(Case, models.CASCADE, null=True, related_name="jobs")
    after = models.ForeignKey("self", models.SET_NULL, null=True, related_name="waiting")
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempt = models.PositiveIntegerField(default=0)
    # Running: when the lease ends. Queued: when the sweeper publishes it again.
    due_at = models.DateTimeField(default=timezone.now)
    stage = models.CharField(max_length=200, blank=True)
    fraction = models.FloatField(default=0)
    message = models.TextField(blank=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    @property
    def unfinished(self) -> bool:
        return self.state in self.UNFINISHED


class Worker(models.Model):
    """A worker's heartbeat on one queue."""

    name = models.CharField(max_length=200)
    queue = models.CharField(max_length=5, choices=Job.Queue)
    seen_at = models.DateTimeField()

    class Meta:
        ordering = ["name", "queue"]
        constraints = [models.UniqueConstraint(fields=["name", "queue"], name="one_heartbeat")]
