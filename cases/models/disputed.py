from django.db import models

from cases.models.authored import Authored
from cases.models.case import Case, Propositions
from cases.models.corpus import Population
from cases.models.job import Job


class DisputedRun(Authored):
    """One analysis of a disputed utterance, with all that is needed to run it again."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="disputed_runs")
    number = models.PositiveIntegerField()
    propositions = models.ForeignKey(Propositions, models.RESTRICT, related_name="+")
    population = models.ForeignKey(Population, models.RESTRICT, null=True, related_name="+")
    # Why nobody but the candidates could have spoken.
    reason = models.TextField()
    # What each tier of the mark-up stands for: `cases.disputed.marks.Use`, as JSON.
    uses = models.JSONField()
    # The stretches that those tiers held at the time, for each recording.
    marks = models.JSONField()
    job = models.OneToOneField(Job, models.RESTRICT, related_name="disputed_run")
    result = models.JSONField(null=True)
    # The result's findings alone, for lists.
    findings = models.JSONField(default=list)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["case", "number"], name="one_disputed_run_number")
        ]

    def __str__(self) -> str:
        return f"Run {self.number}"
