"""A backup is a zip: `manifest.json`, `tables/NAME.jsonl` and `files/SHA256`.

The manifest names the migrations that the tables stood at, so that a later release loads them
into that same schema and then migrates it.
"""

from django.apps.registry import Apps
from django.db.models import Model

FORMAT = 1
MANIFEST = "manifest.json"
# The other apps hold only logins in progress, lock-outs and what `migrate` makes again.
_APPS = ("cases", "otp_totp")


def tables(apps: Apps) -> dict[str, type[Model]]:
    """By their name in the zip."""
    return {
        f"tables/{model._meta.db_table}.jsonl": model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label in _APPS
    }
