"""Audit events for logging in and out."""

from typing import Any

from django.contrib.auth.signals import user_logged_in, user_logged_out, user_login_failed
from django.dispatch import receiver

from cases import audit
from cases.models.user import User


@receiver(user_logged_in)
def _logged_in(user: User, **_: Any) -> None:
    audit.record(user, "login", "logged in")


@receiver(user_logged_out)
def _logged_out(user: User | None, **_: Any) -> None:
    if user:
        audit.record(user, "login.end", "logged out")


@receiver(user_login_failed)
def _login_failed(credentials: dict[str, str], **_: Any) -> None:
    # An unknown name is not recorded: people type their password there by mistake.
    user = User.objects.filter(username=credentials.get("username")).first()
    account = f"the account {user.username}" if user else "an unknown account"
    audit.record(None, "login.fail", f"refused a login to {account}")
