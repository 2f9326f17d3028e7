from django.db import models

from cases.storage import StoredFileField


class Lab(models.Model):
    """What the lab puts on its reports. There is one row, once a manager has saved it."""

    name = models.CharField(max_length=200, blank=True)
    address = models.TextField(blank=True)
    logo_sha256 = StoredFileField(blank=True)
    declarations = models.TextField(blank=True)
    # `analysis.verbal.Scale` as JSON.
    scale = models.JSONField()
