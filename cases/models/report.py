from typing import Any

from django.db import models

from cases.models.authored import Authored
from cases.models.case import Case
from cases.models.job import Job
from cases.models.user import User
from cases.storage import StoredFileField


class Opinion(models.Model):
    """The analyst's own part of a case's report. Every new version takes it in."""

    class Basis(models.TextChoices):
        COMPUTED = "computed", "The computed likelihood ratio"
        JUDGEMENT = "judgement", "My expert judgement, on the verbal scale"
        UNSUITABLE = "unsuitable", "The material is unsuitable for comparison"

    class Favours(models.TextChoices):
        FIRST = "first", "The first proposition"
        SECOND = "second", "The second proposition"
        NEITHER = "neither", "Neither: inconclusive"

    case = models.OneToOneField(Case, models.CASCADE, related_name="opinion")
    revision = models.PositiveIntegerField(default=0)
    basis = models.CharField(max_length=10, choices=Basis, default=Basis.COMPUTED)
    favours = models.CharField(max_length=7, choices=Favours, blank=True)
    strength = models.CharField(max_length=200, blank=True)
    # The run that the conclusion rests on; none means the first that is not stale.
    run_number = models.PositiveIntegerField(null=True, blank=True)
    run_reason = models.TextField(blank=True)
    listening = models.TextField(blank=True)
    similarity = models.TextField(blank=True)
    typicality = models.TextField(blank=True)
    disagreement = models.TextField(blank=True)
    discussion = models.TextField(blank=True)
    limitations = models.TextField(blank=True)
    unsuitable = models.TextField(blank=True)
    amendment = models.TextField(blank=True)
    writers = models.ManyToManyField(User, related_name="+")


class ReportVersion(models.Model):
    """One drafting of the report. Its document is written once; a change is a new version."""

    class State(models.TextChoices):
        DRAFT = "draft", "Draft"
        IN_REVIEW = "in_review", "In review"
        CHANGES_REQUESTED = "changes_requested", "Changes requested"
        APPROVED = "approved", "Approved"
        ISSUED = "issued", "Issued"

    case = models.ForeignKey(Case, models.CASCADE, related_name="report_versions")
    number = models.PositiveIntegerField()
    state = models.CharField(max_length=20, choices=State, default=State.DRAFT)
    job = models.OneToOneField(Job, models.RESTRICT, related_name="+")
    # `cases.reports.frozen` gives its form. Null until the job has written it.
    document: Any = models.JSONField(null=True)
    # A hash of each part, by which a later change to the case shows as staleness.
    fingerprints = models.JSONField(default=dict)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    issued_at = models.DateTimeField(null=True)
    audit_head_id = models.PositiveBigIntegerField(null=True)
    audit_head_sha256 = models.CharField(max_length=64, blank=True)
    pdf_sha256 = StoredFileField(blank=True)
    docx_sha256 = StoredFileField(blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["case", "number"], name="one_report_number")]

    def __str__(self) -> str:
        return f"Version {self.number}"


class ReportImage(models.Model):
    """A figure or the logo, as a version shows it."""

    version = models.ForeignKey(ReportVersion, models.CASCADE, related_name="images")
    sha256 = StoredFileField()


class Review(models.Model):
    """A second expert's decision on a version."""

    version = models.ForeignKey(ReportVersion, models.CASCADE, related_name="reviews")
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    approved = models.BooleanField()
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]


class ReportComment(models.Model):
    """A remark on one section. It stays beside that section in later versions."""

    version = models.ForeignKey(ReportVersion, models.CASCADE, related_name="comments")
    section = models.CharField(max_length=40)
    text = models.TextField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]


class Bundle(Authored):
    """One export of a case for disclosure."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="bundles")
    with_population = models.BooleanField()
    job = models.OneToOneField(Job, models.RESTRICT, related_name="+")
    sha256 = StoredFileField(blank=True)
    size_bytes = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["-id"]
