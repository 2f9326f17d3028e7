from django.db import models


class AuditEvent(models.Model):
    """One link of the hash chain. The database refuses to change or delete it.

    It names cases and users by number, not by foreign key, so that it outlives them.
    """

    id = models.PositiveBigIntegerField(primary_key=True)
    at = models.DateTimeField(db_index=True)
    actor_id = models.PositiveBigIntegerField(null=True)
    actor_name = models.CharField(max_length=200)
    case_id = models.PositiveBigIntegerField(null=True)
    action = models.CharField(max_length=50)
    sentence = models.TextField()
    facts = models.JSONField(default=dict)
    detail_sha256 = models.CharField(max_length=64, blank=True)
    previous_sha256 = models.CharField(max_length=64)
    sha256 = models.CharField(max_length=64)

    class Meta:
        ordering = ["-id"]
        indexes = [
            *(models.Index(fields=[name, "-id"]) for name in ("case_id", "actor_id", "action")),
            models.Index(fields=["actor_id", "action", "-id"]),
            models.Index(fields=["actor_id", "case_id", "at"]),
        ]


class AuditDetail(models.Model):
    """An event's before and after values. They may be personal, so the chain holds only their
    salted hash, and a case's disposal can remove them without breaking it."""

    event = models.OneToOneField(
        AuditEvent, models.DO_NOTHING, primary_key=True, related_name="detail"
    )
    salt = models.CharField(max_length=32)
    changes = models.JSONField()
