from django.db import models

from cases.models.user import User


class ApiToken(models.Model):
    """An API token, of which only the hash is kept."""

    class Scope(models.TextChoices):
        UPLOAD = "upload", "Upload: open cases, and send and list recordings"
        READ = "read", "Read: all that the account can see, changing nothing"
        FULL = "full", "Full: all that the account can do"

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    sha256 = models.CharField(max_length=64, unique=True)
    label = models.CharField(max_length=100)
    scope = models.CharField(max_length=6, choices=Scope)
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ["-id"]
