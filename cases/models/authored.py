from django.db import models

from cases.models.user import User


class Authored(models.Model):
    """Who made a row, and when. `created_by` is empty where a command or the demo made it."""

    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True
