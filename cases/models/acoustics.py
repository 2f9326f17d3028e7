from django.db import models

from cases.models.authored import Authored
from cases.models.case import Case
from cases.models.corpus import Population
from cases.models.job import Job
from cases.models.recording import Recording, Sample
from cases.storage import StoredFileField


class Measurement(Authored):
    """One run of the acoustic measures on a case's exhibits, and on its population if any."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="measurements")
    number = models.PositiveIntegerField()
    population = models.ForeignKey(Population, models.RESTRICT, null=True, related_name="+")
    samples = models.ManyToManyField(Sample, related_name="+")
    settings = models.JSONField()
    # `cases.staleness.inputs` and `cases.acoustics.labels.freeze` when it was asked for.
    inputs = models.JSONField()
    labels = models.JSONField()
    job = models.OneToOneField(Job, models.RESTRICT, related_name="measurement")
    # By recording: "voices", "references", and "candidates" for the listening forms. Where the
    # population could not be measured, "population_problem" says why.
    result = models.JSONField(default=dict)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["case", "number"], name="one_measurement_number")
        ]

    def __str__(self) -> str:
        return f"Acoustic measurement {self.number}"


class TokenReview(Authored):
    """A decision on the token at those times. The newest holds, and the others stay on record."""

    class State(models.TextChoices):
        MEASURED = "measured", "Restored"
        REMEASURED = "remeasured", "Measured again"
        CORRECTED = "corrected", "Corrected"
        REJECTED = "rejected", "Rejected"

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="token_reviews")
    channel = models.PositiveSmallIntegerField()
    start_s = models.FloatField()
    end_s = models.FloatField()
    state = models.CharField(max_length=10, choices=State)
    ceiling_hz = models.FloatField()
    window_ms = models.FloatField()
    track_hz = models.JSONField()
    reason = models.TextField()

    class Meta:
        ordering = ["id"]


class PopulationTable(Authored):
    """Measurements that the lab already had. They are used only once the preview is confirmed."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="population_tables")
    name = models.CharField(max_length=200)
    origin = models.TextField()
    criteria = models.JSONField(default=list)
    filename = models.CharField(max_length=255)
    sha256 = StoredFileField()
    job = models.OneToOneField(Job, models.RESTRICT, related_name="population_table")
    # `analysis.phonetics.imported.Imported` as JSON.
    result = models.JSONField(default=dict)
    in_use = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name
