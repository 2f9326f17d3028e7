from argparse import ArgumentParser
from typing import Any

from django.urls import reverse

from analysis.errors import Refusal
from cases import accounts, second_factor
from cases.management.base import LabCommand
from cases.models.user import User


class Command(LabCommand):
    help = "Void an account's password and second factor, for when no manager can log in."
    needs_database = True

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def run(self, **options: Any) -> dict[str, Any]:
        user = User.objects.filter(username=options["username"], is_active=True).first()
        if user is None:
            raise Refusal(f"There is no active account {options['username']}. Check the name.")
        accounts.reset_password(None, user)
        second_factor.remove(None, user)
        return {"path": reverse("choose_password", args=[user.pk, accounts.password_token(user)])}

    def describe(self, result: dict[str, Any]) -> str:
        return f"Open this path on the site, once, to choose a new password: {result['path']}"
