from django.db import models


class LoginPolicy(models.Model):
    """The lab's rules for logging in: one row, or none for the defaults."""

    require_second_factor = models.BooleanField(default=False)
    idle_minutes = models.PositiveSmallIntegerField(default=30)


class Verification(models.Model):
    """One check of every stored file and of the whole audit chain."""

    at = models.DateTimeField(auto_now_add=True)
    files = models.PositiveIntegerField()
    events = models.PositiveBigIntegerField()
    head_sha256 = models.CharField(max_length=64)
    problems = models.JSONField()

    class Meta:
        ordering = ["id"]
