from functools import cached_property

from django.db import models

from analysis.auditory.protocols import Protocol
from cases.models.authored import Authored
from cases.models.case import Case
from cases.models.corpus import Corpus, Speaker
from cases.models.recording import Recording, Sample
from cases.models.user import User
from cases.storage import StoredFileField


class ProtocolVersion(Authored):
    """A protocol as it stood. A change is a new version, so old forms keep theirs."""

    key = models.CharField(max_length=40)
    version = models.PositiveIntegerField()
    content = models.JSONField()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["key", "version"], name="one_protocol_version")
        ]

    @cached_property
    def protocol(self) -> Protocol:
        return Protocol.from_dict(self.content)


class LabVariable(models.Model):
    """A variable that the lab added, or its own wording of a built-in one."""

    key = models.CharField(max_length=40, unique=True)
    content = models.JSONField()

    class Meta:
        ordering = ["id"]


class RatingTable(Authored):
    """An uploaded table of reference speakers' ratings or token counts."""

    class Kind(models.TextChoices):
        RATINGS = "ratings", "Voice quality ratings"
        COUNTS = "counts", "Token counts"

    class State(models.TextChoices):
        PREVIEW = "preview"
        IMPORTED = "imported"
        WITHDRAWN = "withdrawn"

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="rating_tables")
    kind = models.CharField(max_length=10, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.PREVIEW)
    filename = models.CharField(max_length=255)
    sha256 = StoredFileField()
    protocol_version = models.ForeignKey(ProtocolVersion, models.PROTECT, related_name="+")
    empty_means = models.CharField(max_length=10, blank=True)
    preview = models.JSONField(default=dict)

    class Meta:
        ordering = ["-id"]


class Assessment(models.Model):
    """A listening form: what one rater heard in one recording, of a case or of a corpus.

    An imported form has a speaker but no recording, and counts but no tokens.
    """

    class State(models.TextChoices):
        DRAFT = "draft"
        LOCKED = "locked"
        ABANDONED = "abandoned"

    case = models.ForeignKey(Case, models.CASCADE, null=True, related_name="assessments")
    recording = models.ForeignKey(Recording, models.CASCADE, null=True, related_name="assessments")
    channel = models.PositiveSmallIntegerField(default=0)
    sample = models.ForeignKey(Sample, models.RESTRICT, null=True, related_name="+")
    speaker = models.ForeignKey(Speaker, models.CASCADE, null=True, related_name="assessments")
    session = models.CharField(max_length=200, blank=True)
    table = models.ForeignKey(RatingTable, models.CASCADE, null=True, related_name="assessments")
    rater = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    rater_name = models.CharField(max_length=200)
    consensus = models.BooleanField(default=False)
    revision = models.PositiveIntegerField(default=1)
    revision_reason = models.TextField(blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    edits = models.PositiveIntegerField(default=0)

    protocol_version = models.ForeignKey(ProtocolVersion, models.PROTECT, related_name="+")
    # By setting: {"degree": a number or "unclear", "note": text, "examples": [[start_s, end_s]]}.
    ratings = models.JSONField(default=dict)
    # Variables that were listened for throughout, so that no token means none was heard.
    examined = models.JSONField(default=list)
    # The seconds of speech that tokens were counted in, if the rater counted in only a part.
    counted_s = models.FloatField(null=True)
    profile = models.JSONField(default=dict)

    # Set on locking.
    counts = models.JSONField(default=dict)
    speech_s = models.FloatField(null=True)
    blind_to_raters = models.BooleanField(default=False)
    blind_to_known = models.BooleanField(default=False)
    blind_to_result = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    locked_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        name = "Consensus" if self.consensus else self.rater_name
        return f"{name}, revision {self.revision}" if self.revision > 1 else name

    @property
    def protocol(self) -> Protocol:
        return self.protocol_version.protocol

    @property
    def locked(self) -> bool:
        return self.state == self.State.LOCKED

    @property
    def draft(self) -> bool:
        return self.state == self.State.DRAFT

    @property
    def degrees(self) -> dict[str, int]:
        given = {key: rating.get("degree") for key, rating in self.ratings.items()}
        return {key: degree for key, degree in given.items() if isinstance(degree, int)}


class Token(models.Model):
    """One heard instance of a variable."""

    assessment = models.ForeignKey(Assessment, models.CASCADE, related_name="tokens")
    variable = models.CharField(max_length=40)
    variant = models.CharField(max_length=60)
    start_s = models.FloatField()
    end_s = models.FloatField()
    word = models.CharField(max_length=100, blank=True)

    class Meta:
        ordering = ["start_s", "id"]


class FormEdit(models.Model):
    """A form's before and after values. They are kept here and not in the audit trail, where a
    manager who is also a rater could read the others' ratings."""

    assessment = models.ForeignKey(Assessment, models.CASCADE, related_name="history")
    at = models.DateTimeField(auto_now_add=True)
    what = models.CharField(max_length=200)
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]


class Reveal(models.Model):
    """Something that blinding hid is now open to this person. It cannot be closed again."""

    class What(models.TextChoices):
        KNOWN = "known", "the known recordings"
        RESULT = "result", "the automatic results"
        FORMS = "forms", "the other raters’ forms"

    case = models.ForeignKey(Case, models.CASCADE, related_name="reveals")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    what = models.CharField(max_length=10, choices=What)
    # Blank where it opened in its turn.
    reason = models.TextField(blank=True)
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["case", "user", "what"], name="one_reveal")]


class Judgement(models.Model):
    """An analyst's view of one questioned recording against one known speaker."""

    class Direction(models.TextChoices):
        SAME = "same", "Towards the same-speaker proposition"
        DIFFERENT = "different", "Towards the different-speaker proposition"
        NEITHER = "neither", "Neither way"

    case = models.ForeignKey(Case, models.CASCADE, related_name="judgements")
    questioned = models.ForeignKey(Recording, models.CASCADE, related_name="+")
    known_speaker = models.CharField(max_length=100, blank=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    revision = models.PositiveIntegerField(default=1)
    edits = models.PositiveIntegerField(default=0)
    # By feature, as "setting:nasal": {"similarity": word, "typicality": word, "note": text}.
    features = models.JSONField(default=dict)
    direction = models.CharField(max_length=10, choices=Direction, blank=True)
    similarity = models.TextField(blank=True)
    typicality = models.TextField(blank=True)
    # What it rested on when it was recorded: `cases.listening.pairs.basis`.
    basis = models.JSONField(default=dict)
    before_result = models.BooleanField(default=False)
    locked_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
